/** Reads the tracebacks that Python itself prints. */

import { dedent, isBlank } from "../../scan.ts";
import type { Frame, Trace } from "../report.ts";

export const CHAIN_LINK = /^(?:The above exception was the direct cause|During handling of the above exception)/;

/** A comma follows the line number in a traceback, and none does in a fault handler's dump. */
const FRAME = /^\s*File "(.+)", line (\d+)(?:,? in (.+))?$/;
const OPENING = /^(?:Exception Group )?Traceback \(most recent call last\):$/;
const POINTER = /^\s*[~^]+\s*$|^\s*\[Previous line repeated|^\s*\.\.\.<\d+ lines>\.\.\.$/;
const GROUP_RULE = /^\s*\+[-+]+(?: (?:\d+|\.\.\.) -+)?$/;
/** difflib's line that points at the characters which differ in the line above. */
const GUIDE = /^\s*\? [-+^ \t]*$/;

export function readPythonFrame(text: string): (Frame & { symbol?: string }) | undefined {
  const [, file, line, symbol] = FRAME.exec(text) ?? [];
  return file === undefined ? undefined : { file, line: Number(line), symbol };
}

/** pytest drops line endings from a diff, so a guide under two equal lines is all that shows that they differ. */
function dropGuides(message: readonly string[]): string[] {
  const signed = (sign: string) =>
    message.flatMap((text) => (text.trimStart().startsWith(sign) ? [text.trimStart().slice(1)] : []));
  const [removed, added] = [new Set(signed("-")), new Set(signed("+"))];
  return message.flatMap((text, index) => {
    if (!GUIDE.test(text)) return [text];
    const above = message[index - 1] ?? "";
    const value = above.trimStart().slice(1);
    const isPastEnd = text.search(/[-+^]/) >= above.length;
    return isPastEnd && removed.has(value) && added.has(value) ? [`${text} (the line ending)`] : [];
  });
}

/** `- a`, `+ b` lines repeat a comparison whose first line already shows both values whole. */
export function dropEchoedDiff(message: readonly string[]): string[] {
  const [first = "", ...rest] = dropGuides(message);
  const changes = rest.filter((text) => /^\s*[-+] /.test(text));
  const isOneLine = !first.includes("\\n");
  const isEcho =
    isOneLine && changes.length === 2 && changes.every((text) => first.includes(text.trimStart().slice(2)));
  return [first, ...(isEcho ? rest.filter((text) => !changes.includes(text)) : rest)];
}

/** `Expected:` and `Got:` say nothing without the values under them, so each takes its value onto its line. */
export function joinDoctestValues(texts: readonly string[]): string[] {
  const joined: string[] = [];
  let isValue = false;
  for (const text of texts) {
    const isUnder: boolean = isValue && text.startsWith("    ");
    if (isUnder && joined.at(-1)?.endsWith(":")) joined[joined.length - 1] += ` ${text.trim()}`;
    else joined.push(text);
    isValue = isUnder || /^(?:Expected|Got):$/.test(text);
  }
  return joined;
}

/** A trace for each failed example in a report of the doctest module. */
export function readDoctests(texts: readonly string[]): Trace[] {
  const heads = texts.flatMap((_, index) => (texts[index + 1] === "Failed example:" ? [index] : []));
  return heads.map((head, index) => {
    const example = texts.slice(head + 2, heads[index + 1]);
    const outcome = example.slice(
      Math.max(
        0,
        example.findIndex((text) => /^\S/.test(text)),
      ),
    );
    const place = readPythonFrame(texts[head] ?? "");
    const frames = place ? [{ ...place, source: example[0] }] : [];
    if (outcome[0] !== "Exception raised:") return { frames, message: joinDoctestValues(outcome) };
    const [raised] = readTraceback(dedent(outcome.slice(1)));
    return { frames: [...frames, ...(raised?.frames ?? [])], message: raised?.message ?? outcome };
  });
}

/** One traceback: its frames, each with its source under it, then the message. */
function readOne(texts: readonly string[]): Trace {
  const trace: Trace = { frames: [], message: [] };
  let isInFrames = true;
  for (const text of texts) {
    const frame = isInFrames ? readPythonFrame(text) : undefined;
    const quoted = isInFrames && /^\s/.test(text) ? trace.frames.at(-1) : undefined;
    if (OPENING.test(text)) isInFrames = true;
    else if (frame) trace.frames.push(frame);
    else if (!quoted) {
      isInFrames = false;
      trace.message.push(text);
    } else if (!POINTER.test(text)) quoted.source ??= text;
  }
  return { ...trace, message: dropEchoedDiff(trace.message) };
}

/** The tracebacks in `texts`, which a line that links them or a group's rule separates. */
function readSeries(texts: readonly string[], isGroup: boolean): Trace[] {
  const parts: string[][] = [[]];
  for (const raw of texts) {
    const text = isGroup ? raw.replace(/^\s*[|+](?: |$)/, "") : raw;
    const part = parts.at(-1) ?? [];
    if (GROUP_RULE.test(raw) || CHAIN_LINK.test(text)) parts.push([]);
    else if (part.length > 0 || !isBlank(text)) part.push(text);
  }
  return parts.filter((part) => part.length > 0).map(readOne);
}

/** The error that was raised last comes first, then its causes, then the members of an exception group. */
export function readTraceback(texts: readonly string[]): Trace[] {
  const members = texts.findIndex((text) => GROUP_RULE.test(text));
  if (members === -1) return readSeries(texts, false).reverse();
  return [...readSeries(texts.slice(0, members), true).reverse(), ...readSeries(texts.slice(members), true)];
}
