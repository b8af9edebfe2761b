/** Reads the tracebacks that Python itself prints. */

import { dedent, isBlank } from "../../scan.ts";
import type { Frame, Trace } from "../report.ts";

export const CHAIN_LINK = /^(?:The above exception was the direct cause|During handling of the above exception)/;

/** A comma follows the line number in a traceback, and none does in a fault handler's dump. */
const FRAME = /^\s*File "(.+)", line (\d+)(?:,? in (.+))?$/;
const OPENING = /^(?:Exception Group )?Traceback \(most recent call last\):$/;
const POINTER = /^\s*[~^]+\s*$|^\s*\[Previous line repeated|^\s*\.\.\.<\d+ lines>\.\.\.$/;
const GROUP_RULE = /^\s*\+[-+]+(?: (?:\d+|\.\.\.) -+)?$/;

export function readPythonFrame(text: string): (Frame & { symbol?: string }) | undefined {
  const [, file, line, symbol] = FRAME.exec(text) ?? [];
  return file === undefined ? undefined : { file, line: Number(line), symbol };
}

/** `- a`, `+ b` lines repeat a comparison whose first line already shows both values whole. */
export function dropEchoedDiff(message: readonly string[]): string[] {
  const [first = "", ...rest] = message.filter((text) => !/^\s*\? [-+^ \t]*$/.test(text));
  const changes = rest.filter((text) => /^\s*[-+] /.test(text));
  const isEcho = changes.length === 2 && changes.every((text) => first.includes(text.trimStart().slice(2)));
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

/** The error that was raised last comes first, then its causes, then the members of an exception group. */
export function readTraceback(texts: readonly string[]): Trace[] {
  const chain: Trace[] = [];
  const members: Trace[] = [];
  let list = chain;
  let trace: Trace | undefined;
  let isInFrames = false;
  const isGroup = texts.some((text) => GROUP_RULE.test(text));
  for (const raw of texts) {
    const text = isGroup ? raw.replace(/^\s*[|+](?: |$)/, "") : raw;
    if (GROUP_RULE.test(raw)) list = members;
    if (GROUP_RULE.test(raw) || CHAIN_LINK.test(text)) {
      trace = undefined;
      continue;
    }
    if (!trace && isBlank(text)) continue;
    if (!trace) {
      trace = { frames: [], message: [] };
      list.push(trace);
      isInFrames = true;
    }
    const frame = isInFrames ? readPythonFrame(text) : undefined;
    const last = trace.frames.at(-1);
    if (OPENING.test(text)) isInFrames = true;
    else if (frame) trace.frames.push(frame);
    else if (isInFrames && last && /^\s/.test(text)) last.source ??= POINTER.test(text) ? undefined : text;
    else {
      isInFrames = false;
      trace.message.push(text);
    }
  }
  return [...chain.reverse(), ...members].map((each) => ({ ...each, message: dropEchoedDiff(each.message) }));
}
