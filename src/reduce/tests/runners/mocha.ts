/** Mocha's spec, dot, list, min and progress reporters, which all close alike. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, reachBack, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import {
  chainOf,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readCounts,
  type Sighting,
} from "../report.ts";
import { readJavaScriptError } from "../traces/javascript.ts";

const PASSING = /^ {2}\d+ passing \([\d.]+m?[smh]\)$/;
const COUNT = /^ {2}\d+ (?:pending|failing)$/;
const PASSED = /^ {2,}[✔✓√] \S/;
const ENTRY = /^ {2}(\d+)\) (.*)$/;
const CRASH = /^ Exception during run: /;

const WORDS = { passing: "passed", failing: "failed", pending: "pending" };

/** The title takes a line for each level, and its last ends with a colon. */
function readFailure(block: readonly Line[]): Failure {
  const titleEnd = Math.min(seek(block, 0, /:$/), 12, block.length - 1) + 1;
  const levels = textsOf(block.slice(0, titleEnd)).map((text) => text.trim());
  const name = levels.join(" › ").replace(/^\d+\) |:$/g, "");
  return newFailure(name, block, chainOf(readJavaScriptError(textsOf(block.slice(titleEnd)))));
}

function read({ lines, at, floor, command, isAlone }: Sighting): Report | undefined {
  if (CRASH.test(textAt(lines, at))) {
    return { ...newReport("mocha", at, at + 1), sawFailure: true, stoppedEarly: true, isSignOnly: true };
  }
  const summary = seek(lines, at, PASSING);
  if (summary === lines.length && !/mocha/.test(command)) return undefined;
  // A background job may print between the counts, which a blank line closes.
  const closing = textsOf(lines.slice(summary, seek(lines, summary, isBlank, Math.min(lines.length, summary + 10))));
  const countsEnd = Math.min(
    lines.length,
    summary +
      Math.max(
        0,
        closing.findLastIndex((text) => COUNT.test(text)),
      ) +
      1,
  );
  const tallies = closing.filter((text, index) => index === 0 || COUNT.test(text));
  const counts = summary < lines.length ? readCounts(tallies.join(), WORDS) : {};

  let next = 1;
  const listed = counts.failed ? lines.slice(countsEnd, seek(lines, countsEnd, PASSING)) : [];
  const [, ...blocks] = splitAt(listed, (text) => Number(ENTRY.exec(text)?.[1]) === next && next++ > 0);
  // The last failure ends with its stack. What follows unindented, or after a gap, is another command's.
  const last = blocks.at(-1) ?? [];
  const stack = seek(last, 0, /^\s+at /);
  const isOutside = (text: string, index: number) =>
    (index > stack && /^\S/.test(text)) || (isBlank(text) && isBlank(textAt(last, index + 1)) && isEnd(index));
  // A message may hold two blank lines, but Mocha closes with three.
  const isEnd = (index: number) => index > stack || isBlank(textAt(last, index + 2));
  const outside = last.splice(seek(last, 0, isOutside));
  const start = isAlone ? floor : reachBack(lines, Math.min(at, summary), floor, /^$|^ {2}|^[.!,․]+$/);
  const report = newReport("mocha", start, blocks.length > 0 ? countsEnd + listed.length - outside.length : countsEnd);
  Object.assign(report, { counts, hasSummary: summary < lines.length, failures: blocks.map(readFailure) });
  report.stoppedEarly =
    /\s(?:-b|--bail)\b/.test(command) || report.failures.some(({ name }) => name.includes('" hook'));

  const progress = lines.slice(start, summary);
  const unfinished = report.hasSummary ? [] : progress.filter(({ text }) => /^ {2,}\d+\) /.test(text));
  report.sawFailure = unfinished.length > 0;
  append(report.stray, [
    ...unfinished,
    ...progress.filter(({ text }) => /^ ?\S/.test(text) && !/^[.!,․]+$/.test(text)),
  ]);
  return report;
}

export const mocha: Runner = { signature: anyOf(PASSING, PASSED, CRASH), read };
