/** node:test's spec and dot reporters. Its TAP reporter is read by `tap.ts`. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, indentOf, isBlank, listAt, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import { chainOf, type Failure, newFailure, newReport, type Report, type Runner, type Sighting } from "../report.ts";
import { findSummary, splitSections } from "../sections.ts";
import { readJavaScriptError } from "../traces/javascript.ts";
import { countWarnings } from "../warnings.ts";

const RESULT = /^ *([✔✖﹣⚠▶]) (.+?)(?: \([\d.]+ms\)( # .*)?)?$/;
const COUNT = /^[ℹ#] (tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) +([\d.]+)$/;
const LIST = /^(?:✖ failing tests|Failed tests):$/;
const PLACE = /^test at (.+):(\d+):\d+$/;
const LISTED = anyOf(/^$|^\s|^[✖⚠] /, PLACE);
const CRASHED_FILE = /^✖ .+\.[cm]?[jt]sx? \(/;
const DOTS = /^[.X]+$/;
export const NODE_ASKS_FOR_PRINTS = /\s--test-(?:name-pattern|only)\b/;

const WORDS: Record<string, string> = {
  pass: "passed",
  fail: "failed",
  cancelled: "cancelled",
  skipped: "skipped",
  todo: "todo",
};

/**
 * Reads the closing counts and the coverage report, which both reporters print behind a mark of their own.
 * `expected` of the `todo` tests ran and failed.
 */
export function readNodeSummary(lines: readonly Line[], expected: number, report: Report): void {
  for (const line of lines) {
    const [, word = "", count] = COUNT.exec(line.text) ?? [];
    if (word in WORDS) report.counts[WORDS[word] ?? word] = Number(count);
    else if (word === "duration_ms") report.durationSeconds = Number(count) / 1000;
    else if (/^[ℹ#] Error: /.test(line.text)) report.problems.push(line);
    else if (line.text.includes("|")) report.requested.push({ ...line, text: line.text.slice(2) });
  }
  const { todo = 0 } = report.counts;
  const xfailed = Math.min(todo, expected);
  if (xfailed > 0) Object.assign(report.counts, { todo: todo - xfailed, xfailed });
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

/** A failed test in the tree of results. */
interface Result {
  name: string;
  /** The name without its suites, which is all that the closing list gives. */
  title: string;
  lines: Line[];
  /** What was printed just before it. */
  printed: Line[];
}

const isPrint = ({ text }: Line) => !isBlank(text) && !DOTS.test(text);

/** Gives the failed tests, and apart from them the `todo` tests that failed, as they may. */
function readTree(lines: readonly Line[], report: Report): { failed: Result[]; expected: Result[] } {
  const { lead, sections } = splitSections(lines, { result: RESULT });
  const tree = { failed: [] as Result[], expected: [] as Result[] };
  const suites: string[] = [];
  let printed = lead.filter(isPrint);
  for (const { head, body, lines: own } of sections) {
    const [, mark = "", title = "", directive] = RESULT.exec(head) ?? [];
    suites.length = Math.min(suites.length, Math.floor(indentOf(head) / 2));
    const name = [...suites, title].join(" › ");
    const hasFailed = "✖⚠".includes(mark);
    // Node 20 prints a failure's error under its result, indented.
    const detailEnd = seek(body, 0, (text) => !hasFailed || /^\S/.test(text));
    const result = { name, title, lines: own.slice(0, detailEnd + 1), printed };
    if (hasFailed) (directive ? tree.expected : tree.failed).push(result);
    // Node passes on a file's prints in one piece, so they belong to the next result only if that is the file's crash.
    if (!CRASHED_FILE.test(head)) append(report.stray, printed);

    if (mark === "﹣") report.skipped.push(name);
    if (mark === "▶") suites.push(title);
    printed = body.slice(detailEnd).filter(isPrint);
  }
  append(report.stray, printed);
  return tree;
}

/** `results` has the tree's failed tests by title, last first. Gives nothing for a `todo` test or a mere parent. */
function readFailure(block: readonly Line[], results: Map<string, Result[]>): Failure[] {
  const [, file, line] = PLACE.exec(textAt(block, 0)) ?? [];
  const [, , title = "", directive] = RESULT.exec(textAt(block, file ? 1 : 0)) ?? [];
  if (directive) return [];
  const { name = title, printed = [] } = results.get(title)?.pop() ?? {};
  const trace = chainOf(readJavaScriptError(textsOf(block.slice(file ? 2 : 1))));
  const said = trace.message.join();
  if (/^'\d+ subtests? failed'$/.test(said)) return [];
  if (file && !trace.frames.some((frame) => frame.file.endsWith(file)))
    trace.frames.unshift({ file, line: Number(line) });
  const failure = newFailure(name, block, { ...trace, scope: file });
  return [said === "'test failed'" ? explainCrash(failure, textsOf(printed)) : failure];
}

/** The closing list has each failure's details. Where it is missing, the tree may have them. */
function readFailures(list: readonly Line[] | undefined, failed: readonly Result[]): Failure[] {
  const results = new Map<string, Result[]>();
  for (const result of failed.toReversed()) listAt(results, result.title).push(result);
  const isHead = (text: string, index: number) =>
    PLACE.test(text) || (text.startsWith("✖ ") && !PLACE.test(textAt(list ?? [], index - 1)));
  const blocks = list ? splitAt(list, isHead).slice(1) : failed.map((result) => result.lines);
  return blocks.flatMap((block) => readFailure(block, results));
}

function findStart({ lines, at, floor, isAlone }: Sighting, isDots: boolean): number {
  if (isAlone) return floor;
  // A file that crashes prints its error before the first result.
  if (CRASHED_FILE.test(textAt(lines, at))) return Math.max(floor, at - 40);
  return isDots ? seek(lines, floor, DOTS, at) : at;
}

function read(sighting: Sighting): Report | undefined {
  const { lines, at, command } = sighting;
  const opensCounts = (text: string, index: number) =>
    /^ℹ (?:tests|pass|fail) \d+$/.test(text) && (index === at || !COUNT.test(textAt(lines, index - 1)));
  const counts = findSummary(sighting, opensCounts, /^ *✔ .*ms\)$/);
  const list = seek(lines, at, LIST);
  // The dot reporter has no counts, and a list only after a failure.
  const isDots = list < counts && textAt(lines, list) === "Failed tests:";
  const isSpec = counts < lines.length || seek(lines, at, /\d\.\d{3,}ms\)$/) < lines.length;
  if (isDots ? !RESULT.test(textAt(lines, seek(lines, list + 1, /\S/))) : !isSpec) return undefined;

  const countsEnd = seek(lines, counts, (text) => !text.startsWith("ℹ"));
  const hasList = list < lines.length && list <= countsEnd + 1;
  const end = hasList ? seek(lines, list + 1, (text) => !LISTED.test(text)) : countsEnd;
  const report = newReport("node:test", findStart(sighting, isDots), end);
  const progress = lines.slice(report.start, Math.min(counts, list));
  const { failed, expected } = readTree(progress, report);
  report.failures = readFailures(hasList ? lines.slice(list + 1, end) : undefined, failed);
  readNodeSummary(lines.slice(counts, countsEnd), expected.length, report);
  if (isDots) Object.assign(report, { hasSummary: true, counts: { failed: report.failures.length } });
  report.counts.warning = countWarnings(progress);
  report.showsOutput = NODE_ASKS_FOR_PRINTS.test(command);
  return report;
}

export const nodeTest: Runner = {
  signature: anyOf(/^ *[✔✖﹣] .+ \(\d+\.\d+ms\)(?: # .*)?$|^▶ \S|^ℹ (?:tests|pass|fail) \d+$/, LIST),
  read,
};
