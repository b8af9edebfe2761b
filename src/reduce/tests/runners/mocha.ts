/** Mocha's spec, dot, list, min and progress reporters, which all close alike. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, indentOf, isBlank, reachBack, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import {
  chainOf,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readCounts,
  readSeconds,
  type Sighting,
} from "../report.ts";
import { findSummary, namesInTree } from "../sections.ts";
import { readJavaScriptError } from "../traces/javascript.ts";
import { countWarnings } from "../warnings.ts";

const PASSING = /^ {2}\d+ passing \([\d.]+m?[smh]\)$/;
const COUNT = /^ {2}\d+ (?:pending|failing)$/;
const PASSED = /^ {2,}[✔✓√] \S/;
const FAILED = /^ {2,}(\d+)\) /;
const RESULT = anyOf(PASSED, FAILED, /^ {2,}- \S/);
const DOTS = /^ *[.!,․]+$/;
const ASKS_FOR_PRINTS = /\s(?:-[gf]|--f?grep)(?![\w-])/;
const ENTRY = /^ {2}(\d+)\) (.*)$/;
const CRASH = /^ Exception during run: /;

const WORDS = { passing: "passed", failing: "failed", pending: "pending" };

/** The title takes a line for each level, and its last ends with a colon. */
function readFailure(block: readonly Line[]): Failure {
  const titleEnd = Math.min(seek(block, 0, /:$/), 12, block.length - 1) + 1;
  const levels = textsOf(block.slice(0, titleEnd)).map((text) => text.trim());
  const name = levels.join(" › ").replace(/^\d+\) |:$/g, "");
  const scope = levels.length > 1 ? name.split(" › ")[0] : undefined;
  return newFailure(name, block, { ...chainOf(readJavaScriptError(textsOf(block.slice(titleEnd)))), scope });
}

/** The lines of the summary. A background job may print between the counts, which a blank line closes. */
function findCounts(lines: readonly Line[], summary: number): Line[] {
  const closing = lines.slice(summary, seek(lines, summary, isBlank, Math.min(lines.length, summary + 10)));
  return closing.slice(
    0,
    Math.max(
      0,
      closing.findLastIndex(({ text }) => COUNT.test(text)),
    ) + 1,
  );
}

/** The last failure ends with its stack. What follows unindented, or after a gap, is another command's. */
function endOfLastFailure(block: readonly Line[]): number {
  const stack = seek(block, 0, /^\s+at /);
  // A message may hold two blank lines, but Mocha closes with three.
  const isGap = (index: number) =>
    (index > stack ? [0, 1] : [0, 1, 2]).every((ahead) => isBlank(textAt(block, index + ahead)));
  return seek(block, 0, (text, index) => (index > stack && /^\S/.test(text)) || isGap(index));
}

/** The numbered failures that follow the summary, and the index after them. */
function readFailures(lines: readonly Line[], from: number): { failures: Failure[]; end: number } {
  const listed = lines.slice(from, seek(lines, from, PASSING));
  let next = 1;
  const [, ...blocks] = splitAt(listed, (text) => Number(ENTRY.exec(text)?.[1]) === next && next++ > 0);
  const last = blocks.at(-1);
  const outside = last ? last.splice(endOfLastFailure(last)) : listed;
  return { failures: blocks.map(readFailure), end: from + listed.length - outside.length };
}

/** A test's result follows what it printed. Mocha indents its own lines, so a print starts at the first that is not. */
function readPrints(progress: readonly Line[], report: Report): void {
  const parts = splitAt(progress, (_, index) => RESULT.test(textAt(progress, index - 1)));
  for (const part of parts) {
    const result = part.at(-1)?.text ?? "";
    const isTitle = ({ text }: Line) => isBlank(text) || (indentOf(text) >= 2 && indentOf(text) < indentOf(result));
    const body = RESULT.test(result)
      ? part.slice(0, part.slice(0, -1).findLastIndex((line) => !isTitle(line)) + 1)
      : part;
    const printed = body.slice(seek(body, 0, /^ ?\S/)).filter(({ text }) => !isBlank(text) && !DOTS.test(text));
    const failure = report.failures[Number(FAILED.exec(result)?.[1]) - 1];
    if (failure) failure.output = textsOf(printed);
    else append(report.stray, printed);
  }
}

/** Without a summary, the results that were seen give the counts. Mocha names a test only once it has ended. */
function readUnfinished(progress: readonly Line[], report: Report): void {
  const failed = progress.filter(({ text }) => FAILED.test(text));
  report.counts = { passed: progress.filter(({ text }) => PASSED.test(text)).length, failed: failed.length };
  report.running = namesInTree(progress, /^ {2,}(?:[✔✓√-]|\d+\)) (.*)/, RESULT)
    .slice(-1)
    .map((name) => `the test after ${name}`);
  append(report.stray, failed);
}

function read(sighting: Sighting): Report | undefined {
  const { lines, at, floor, command, isAlone } = sighting;
  if (CRASH.test(textAt(lines, at))) {
    return { ...newReport("mocha", at, at + 1), sawFailure: true, stoppedEarly: true, isSignOnly: true };
  }
  const summary = findSummary(sighting, PASSING, /^ {2,4}[✔✓√] \S/);
  if (summary === lines.length && !/mocha/.test(command)) return undefined;
  const start = isAlone ? floor : reachBack(lines, Math.min(at, summary), floor, anyOf(/^$|^ {2}/, DOTS));
  const closing = findCounts(lines, summary);
  const report = newReport("mocha", start, summary + closing.length);
  const progress = lines.slice(start, summary);
  report.hasSummary = summary < lines.length;
  if (report.hasSummary) {
    report.counts = readCounts(
      textsOf(closing)
        .filter((text, index) => index === 0 || COUNT.test(text))
        .join(),
      WORDS,
    );
    report.durationSeconds = readSeconds(textAt(lines, summary).split("(")[1] ?? "");
    if (report.counts.failed) Object.assign(report, readFailures(lines, report.end));
  } else readUnfinished(progress, report);
  readPrints(progress, report);
  report.skipped = namesInTree(progress, /^ {2,}- (.*)/, RESULT);
  report.counts.warning = countWarnings(progress);
  report.showsOutput = ASKS_FOR_PRINTS.test(command);
  report.stoppedEarly =
    /\s(?:-b|--bail)\b/.test(command) || report.failures.some(({ name }) => name.includes('" hook'));
  return report;
}

export const mocha: Runner = { signature: anyOf(PASSING, PASSED, CRASH), read };
