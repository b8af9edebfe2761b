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

/** The indexes of lines in a code frame. A message's own table of numbered rows points at none of them. */
function findCodeFrames(texts: readonly string[]): Set<number> {
  const framed = new Set<number>();
  for (let at = 0, end = 0; at < texts.length; at = end + 1) {
    for (end = at; CODE_LINE.test(texts[end] ?? "") || /^\s*\|/.test(texts[end] ?? ""); ) end++;
    const isPointed = texts.slice(at, end).some((text) => /^\s*(?:>|\| *\^)/.test(text.replaceAll("\t", " ")));
    for (let index = at; isPointed && index < end; index++) framed.add(index);
  }
  return framed;
}

function readOne(texts: readonly string[]): Trace {
  const frames: Frame[] = [];
  const sources = new Map<number, string>();
  let message: string[] = [];
  let [isPastMessage, isEchoing] = [false, false];
  const framed = findCodeFrames(texts);
  for (const [index, text] of texts.entries()) {
    const [, file, line] = FRAME.exec(text) ?? [];
    const [, codeLine, code = ""] = (framed.has(index) && CODE_LINE.exec(text)) || [];
    if (file) frames.unshift({ file: decodePath(file, text.includes("file://")), line: Number(line) });
    else if (codeLine && !sources.has(Number(codeLine))) sources.set(Number(codeLine), code);
    isPastMessage ||= file !== undefined;
    isEchoing ||= isPastMessage && /^\s*generatedMessage: true/.test(text);
    const isDropped = ADVICE.test(text) || PLACELESS_FRAME.test(text) || (isPastMessage && ECHOED_PROPERTY.test(text));
    if (!file && !codeLine && !isDropped && !isEchoing) message.push(text);
  }
  const shown = frames.findLast((frame) => !frame.file.includes("node_modules") && sources.has(frame.line ?? 0));
  if (shown) shown.source = sources.get(shown.line ?? 0);

  // Runners add a diff of their own to the one in Node's message.
  const second = message.findIndex((text) => RUNNER_LEGEND.test(text));
  if (message.slice(0, Math.max(0, second)).some((text) => NODE_LEGEND.test(text))) message = message.slice(0, second);
  message = message.filter((text) => !isBlank(text));
  const [first = "", ...rest] = message;
  const opening = first.replace(/ \/\/ (?:Object\.is|deep) equality$| \[(?:ERR_ASSERTION|Error)\](?=:)/, "");
  return { frames, message: message.length > 0 ? dedent([opening, ...rest]) : [] };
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
