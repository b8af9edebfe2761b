/** Reads a JavaScript error as Node, Jest, Vitest and Mocha print it: message, code frame, stack and causes. */
import { anyOf, dedent, isBlank } from "../../scan.ts";
import type { Frame, Trace } from "../report.ts";

const FRAME = /^\s*(?:at (?:[^(]*\()?|❯ (?:[^\s/]+ (?!\S+ ))?)(?:async )?(?:file:\/\/)?(.+?):(\d+):\d+\)?(?: \{)?$/;
const PLACELESS_FRAME =
  /^\s*at .*(?:<anonymous>|\(index \d+\)|\(native\))\)?(?: \{)?$|^\s*\.\.\. \d+ lines matching cause/;
const CODE_LINE = /^\s*(?:> *)?(\d+) ?\|(?: (.*))?$/;
const CAUSE = /^\s*(?:Cause:$|Caused by: |\[cause\]: )/;
const ADVICE = anyOf(
  /^\s*(?:\| *\^|Add a timeout value to this test|If this is a long-running test, pass|Snapshot name: |Difference:$)/,
  /^\s*(?:This error originated in|The latest test that might've|- (?:The error was thrown|If the error occurred))/,
  /^\s*(?:⎯+(?:\[\d+\/\d+\]⎯)?$|Serialized Error: .*(?:operator|showDiff|diff|requireStack): |› \d+ snapshots? )/,
);
/** What Node prints of an assertion error after its stack. The message has said it. */
const ECHOED_PROPERTY =
  /^\s*(?:generatedMessage|operator|diff|showDiff|requireStack): |^\s*code: '(?:ERR_ASSERTION|MODULE_NOT_FOUND)'|^\s*[}\]],?$/;
const NODE_LEGEND = /^\s*\+ actual - expected/;
const RUNNER_LEGEND = /^\s*(?:\+ expected - actual|- Expected)$/;

function decodePath(file: string, isUrl: boolean): string {
  if (!isUrl) return file;
  // A file URL has a slash before a drive letter, and escapes that a path does not.
  return (
    new URLSearchParams(`p=${file.replace(/^\/(?=[A-Z]:)/, "").replace(/[&+]/g, encodeURIComponent)}`).get("p") ?? file
  );
}

/** The lines of code frames, by index. A message's own table of numbered rows has no pointer, so it is none. */
function findCodeFrames(texts: readonly string[]): Map<number, { line: number; code: string }> {
  const framed = new Map<number, { line: number; code: string }>();
  for (let at = 0, end = 0; at < texts.length; at = end + 1) {
    for (end = at; CODE_LINE.test(texts[end] ?? "") || /^\s*\|/.test(texts[end] ?? ""); ) end++;
    const rows = texts.slice(at, end);
    if (!rows.some((text) => /^\s*(?:>|\|\s*\^)/.test(text))) continue;
    for (const [offset, text] of rows.entries()) {
      const [, line, code = ""] = CODE_LINE.exec(text) ?? [];
      if (line) framed.set(at + offset, { line: Number(line), code });
    }
  }
  return framed;
}

/** The stack, outermost frame first. The deepest frame that a code frame shows gets its source. */
function readFrames(texts: readonly string[], code: readonly { line: number; code: string }[]): Frame[] {
  const frames = texts.toReversed().flatMap((text): Frame[] => {
    const [, file, line] = FRAME.exec(text) ?? [];
    return file ? [{ file: decodePath(file, text.includes("file://")), line: Number(line) }] : [];
  });
  const sources = new Map(code.toReversed().map((each) => [each.line, each.code]));
  const shown = frames.findLast((frame) => !frame.file.includes("node_modules") && sources.has(frame.line ?? 0));
  if (shown) shown.source = sources.get(shown.line ?? 0);
  return frames;
}

/** What precedes the stack, and those of the error's properties after it that say something new. */
function readMessage(texts: readonly string[]): string[] {
  const stack = texts.findIndex((text) => FRAME.test(text));
  const after = stack === -1 ? [] : texts.slice(stack);
  const echo = after.findIndex((text) => /^\s*generatedMessage: true/.test(text));
  const properties = after.slice(0, echo === -1 ? undefined : echo).filter((text) => !ECHOED_PROPERTY.test(text));
  const message = [...texts.slice(0, texts.length - after.length), ...properties].filter(
    (text) => !isBlank(text) && !FRAME.test(text) && !ADVICE.test(text) && !PLACELESS_FRAME.test(text),
  );
  // Runners add a diff of their own to the one in Node's message.
  const second = message.findIndex((text) => RUNNER_LEGEND.test(text));
  const hasBoth = message.slice(0, Math.max(0, second)).some((text) => NODE_LEGEND.test(text));
  const [first, ...rest] = hasBoth ? message.slice(0, second) : message;
  const opening = first?.replace(/ \/\/ (?:Object\.is|deep) equality$| \[(?:ERR_ASSERTION|Error)\](?=:)/, "");
  return opening === undefined ? [] : dedent([opening, ...rest]);
}

function readOne(texts: readonly string[]): Trace {
  const framed = findCodeFrames(texts);
  return {
    frames: readFrames(texts, [...framed.values()]),
    message: readMessage(texts.filter((_, index) => !framed.has(index))),
  };
}

/** The error, then its causes. */
export function readJavaScriptError(texts: readonly string[]): Trace[] {
  const parts: string[][] = [[]];
  for (const text of texts) {
    if (CAUSE.test(text)) parts.push([]);
    parts.at(-1)?.push(text.replace(CAUSE, ""));
  }
  const [error = { frames: [], message: [] }, ...causes] = parts.map(readOne);
  // Jest reports a timeout twice, and only the cause says which test it was.
  const isEcho = causes[0] && causes[0].message.join().trim() === error.message.join().trim();
  return isEcho ? causes : [error, ...causes];
}
