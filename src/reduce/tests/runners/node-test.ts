/** node:test's spec and dot reporters. Its TAP reporter is read by `tap.ts`. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, indentOf, isBlank, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import { chainOf, type Failure, newFailure, newReport, type Report, type Runner, type Sighting } from "../report.ts";
import { readJavaScriptError } from "../traces/javascript.ts";

const RESULT = /^ *([✔✖﹣⚠▶]) (.+?)(?: \([\d.]+ms\)( # .*)?)?$/;
const COUNT = /^[ℹ#] (tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) +([\d.]+)$/;
const LIST = /^(?:✖ failing tests|Failed tests):$/;
const PLACE = /^test at (.+):(\d+):\d+$/;
const DOTS = /^[.X]+$/;

const WORDS: Record<string, string> = {
  pass: "passed",
  fail: "failed",
  cancelled: "cancelled",
  skipped: "skipped",
  todo: "todo",
};

/** Reads the closing counts and the coverage report, which both reporters print behind a mark of their own. */
export function readNodeSummary(lines: readonly Line[], report: Report): void {
  for (const line of lines) {
    const [, word = "", count] = COUNT.exec(line.text) ?? [];
    if (word in WORDS) report.counts[WORDS[word] ?? word] = Number(count);
    else if (/^[ℹ#] Error: /.test(line.text)) report.problems.push(line);
    else if (line.text.includes("|")) report.requested.push({ ...line, text: line.text.slice(2) });
  }
  report.hasSummary = report.counts.passed !== undefined && report.counts.failed !== undefined;
  report.sawFailure ||= Boolean(report.counts.cancelled);
}

/** A file that crashed is reported as a test that just "failed". What it printed before says why. */
export function explainCrash(failure: Failure, printed: readonly string[]): Failure {
  const crash = printed.findLastIndex((text) => /^\w*(?:Error|Exception)\b/.test(text));
  const texts = printed.slice(crash === -1 ? -10 : crash).filter((text) => !/^Node\.js v\d/.test(text));
  // A syntax error's place is above its message.
  const place = printed
    .slice(Math.max(0, crash - 5), Math.max(0, crash))
    .filter((text) => /^(?:file:|\/|\w:).*:\d+$/.test(text));
  const trace = chainOf(readJavaScriptError([...texts, ...place.map((text) => `at ${text}:0`)]));
  return { ...failure, ...(trace.message.length > 0 && trace), kind: "suite" };
}

/** The full names of the failed tests, in order, and what was printed just before each. */
function readTree(lines: readonly Line[], report: Report) {
  const failed: { name: string; own: string; lines: Line[]; printed: Line[] }[] = [];
  const suites: string[] = [];
  let printed: Line[] = [];
  let detail: Line[] | undefined;
  for (const line of lines) {
    const [, mark, own = "", directive] = RESULT.exec(line.text) ?? [];
    if (!mark) {
      if (detail && !/^\S/.test(line.text)) detail.push(line);
      else if (!isBlank(line.text) && !DOTS.test(line.text)) [detail, printed[printed.length]] = [undefined, line];
      continue;
    }
    const depth = indentOf(line.text) / 2;
    suites.length = Math.min(suites.length, Math.floor(depth));
    detail = mark === "✖" && !directive ? [line] : undefined;
    if (detail) failed.push({ name: [...suites, own].join(" › "), own, lines: detail, printed });
    else append(report.stray, printed);
    if (mark === "▶") suites.push(own);
    printed = [];
  }
  append(report.stray, printed);
  return failed;
}

function read({ lines, at, floor, isAlone }: Sighting): Report | undefined {
  const counts = seek(lines, at, /^ℹ (?:tests|pass|fail) \d+$/);
  const list = seek(lines, at, LIST);
  const isDots = list < counts && textAt(lines, list) === "Failed tests:";
  if (
    isDots
      ? !RESULT.test(textAt(lines, list + 2))
      : counts === lines.length && seek(lines, at, /\d\.\d{3,}ms\)$/) === lines.length
  )
    return undefined;
  const countsEnd = seek(lines, counts, (text) => !text.startsWith("ℹ"));
  const hasList = list < lines.length && list <= countsEnd + 1;
  const isListed = (text: string) => !/^\S/.test(text) || /^[✖⚠] /.test(text) || PLACE.test(text);
  const end = hasList ? seek(lines, list + 1, (text) => !isListed(text)) : countsEnd;
  // A file that crashes prints its error before the first result.
  const isCrashFirst = /^✖ \S+\.[cm]?[jt]s \(/.test(textAt(lines, at));
  const start = isAlone ? floor : isCrashFirst ? Math.max(floor, at - 40) : isDots ? seek(lines, floor, DOTS, at) : at;
  const report = newReport("node:test", start, end);
  readNodeSummary(lines.slice(counts, countsEnd), report);

  const tree = readTree(lines.slice(start, Math.min(counts, list)), report);
  const listed = hasList ? lines.slice(list + 1, end) : [];
  const isHead = (text: string, index: number) =>
    PLACE.test(text) || (text.startsWith("✖ ") && !PLACE.test(textAt(listed, index - 1)));
  const blocks = hasList ? splitAt(listed, isHead).slice(1) : tree.map((each) => each.lines);
  const waiting = new Map<string, typeof tree>();
  for (const each of tree.toReversed()) waiting.set(each.own, [...(waiting.get(each.own) ?? []).slice(-500), each]);
  for (const block of blocks) {
    const [, file, line] = PLACE.exec(textAt(block, 0)) ?? [];
    const [, , own = "", directive] = RESULT.exec(textAt(block, file ? 1 : 0)) ?? [];
    const known = waiting.get(own)?.pop();
    const trace = chainOf(readJavaScriptError(textsOf(block.slice(file ? 2 : 1))));
    if (directive || /^'\d+ subtests? failed'$/.test(trace.message.join())) continue;
    if (file && !trace.frames.some((frame) => frame.file.endsWith(file)))
      trace.frames.unshift({ file, line: Number(line) });
    const failure = newFailure(known?.name ?? own, block, {
      ...trace,
      scope: file,
      output: textsOf(known?.printed ?? []),
    });
    const isCrash = trace.message.join() === "'test failed'";
    report.failures.push(isCrash ? explainCrash({ ...failure, output: [] }, failure.output) : failure);
  }
  if (isDots) Object.assign(report, { hasSummary: true, counts: { failed: report.failures.length } });
  return report;
}

export const nodeTest: Runner = {
  signature: anyOf(/^ *[✔✖﹣] .+ \(\d+\.\d+ms\)(?: # .*)?$|^▶ \S|^ℹ (?:tests|pass|fail) \d+$/, LIST),
  read,
};
