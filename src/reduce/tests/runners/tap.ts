/** TAP, as node:test, tape, node-tap, AVA, Mocha and Vitest print it. Only leaf tests count: a parent fails with its subtests. */
import { wordSet } from "../../../command/words.ts";
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, dedent, indentOf, seek, textAt, textsOf } from "../../scan.ts";
import {
  addCount,
  chainOf,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  type Sighting,
} from "../report.ts";
import { findSummary } from "../sections.ts";
import { readJavaScriptError } from "../traces/javascript.ts";
import { countWarnings } from "../warnings.ts";
import { explainCrash, NODE_ASKS_FOR_PRINTS, readNodeSummary } from "./node-test.ts";

const VERSION = /^TAP version \d+$/;
const POINT = /^( *)(not )?ok \d+(?: -)? (.*?)(?: # (.*?))?( \{)?$/;
const PLAN = /^ *1\.\.(\d+)$/;
const SUBTEST = /^( *)# Subtest: (.*)/;
const COUNTS = /^# (?:tests|pass) +\d+$/;
/** tape names each test in a comment, and its points are that test's assertions. */
const TITLE = /^# (?!Subtest: |time=|\{ total: )(\S.*)/;
/** node-tap lays out its subtests as node:test does, but closes with a plan and no counts. */
const NODE_TAP_SIGN = /^TAP version 14$|^(?:not )?ok .* # time=/;
const NODE_CRASH_END = /^Node\.js v\d/;
const STRUCTURE = anyOf(SUBTEST, PLAN, VERSION, /^\s*\}?$|^# (?:time=|\{ total: )/);

/** The YAML keys that are read by name, or that tell nothing of a cause. TAP leaves the keys to each producer. */
const KNOWN_KEYS = wordSet(`name error message expected actual stack at location duration_ms failureType code operator
  type exitCode signal assertion source tapCaught compare`);

const unquote = (text: string) => text.replace(/^(['"`])(.*)\1$/, "$2");
const nameOf = (text: string) => text.replace(/\\([#\\])/g, "$1");

/** The YAML is read by its lines: Vitest's is not valid, and a cut one must still give what it has. */
function readDetails(texts: readonly string[]) {
  const fields = new Map<string, string[]>();
  let field: string[] = [];
  for (const text of dedent(texts)) {
    const [, key, value = ""] =
      /^(\w+):(?: (.*))?$/.exec(text) ??
      /^ +(name|message|at|actual|expected): (.*)$/.exec(fields.has("stack") || fields.has("code") ? "" : text) ??
      [];
    if (key) field = /^[|>]-?$|^$/.test(value) ? [] : [unquote(value)];
    if (key) fields.set(key, field);
    else field.push(text);
  }
  return fields;
}

/** The fields that only their producer knows, such as node-tap's `diff` and AVA's `details`. They may hold the cause. */
function listOtherFields(fields: ReadonlyMap<string, string[]>): string[] {
  return [...fields].flatMap(([key, texts]) => {
    if (KNOWN_KEYS.has(key)) return [];
    return texts.length === 1 ? [`${key}: ${texts[0]?.trim()}`] : dedent(texts);
  });
}

function readFailure(name: string, block: readonly Line[]): Failure | undefined {
  const texts = textsOf(block.slice(1));
  if (texts[0]?.trim() !== "---") {
    // Mocha prints the message, then the stack, which starts with the message again.
    const stack = texts.findIndex((text, index) => index > 0 && text.endsWith(`: ${texts[0]?.trim()}`));
    return newFailure(name, block, chainOf(readJavaScriptError(texts.slice(Math.max(0, stack)))));
  }
  const fields = readDetails(texts.slice(1).filter((text) => text.trim() !== "..."));
  const field = (key: string) => fields.get(key) ?? [];
  if (field("failureType")[0] === "subtestsFailed") return undefined;
  const [first = "", ...rest] = dedent([...field("error"), ...field("message")]);
  const hasValues = rest.length > 0 || field("expected").every((text) => first.includes(text.trim()));
  const values = hasValues
    ? []
    : ["expected", "actual"].map((key) => `${key}: ${field(key).join(" ").replace(/\s+/g, " ")}`);
  const stack = [...field("stack"), ...field("at")].map((text) => `at ${text.trim()}`);
  // node-tap gives the class of an error as its `type`, and makes its message the point's title.
  const errorClass = [...field("name"), ...field("type").filter((type) => /^[A-Z]/.test(type))].slice(0, 1);
  const heading = [...errorClass, first].filter(Boolean).join(": ");
  const message = [...(heading ? [heading] : []), ...rest, ...values, ...listOtherFields(fields)];
  const trace = chainOf(readJavaScriptError([...message, ...stack.filter((text) => /:\d+:\d+\)?$/.test(text))]));
  const [, file, line] = /^(.+):(\d+):\d+$/.exec(field("location")[0] ?? "") ?? [];
  if (file && !trace.frames.some((frame) => frame.file === file)) trace.frames.unshift({ file, line: Number(line) });
  return newFailure(name, block, { ...trace, scope: file });
}

/** The index after a test point's details. */
function endOfPoint(lines: readonly Line[], at: number, limit: number): number {
  const next = textAt(lines, at + 1);
  if (next.trim() === "---")
    return Math.min(limit, seek(lines, at + 2, (text) => text === next.replace("---", "..."), limit) + 1);
  return /^not ok \d+ [^-]/.test(textAt(lines, at)) ? seek(lines, at + 1, /^\S/, limit) : at + 1;
}

/** A test's result, with its details. */
interface Point {
  name: string;
  outcome: "passed" | "failed" | "skipped" | "xfailed";
  depth: number;
  /** Vitest prints a parent's point before its subtests, which it wraps in braces. */
  opensSubtests: boolean;
  /** Node and node-tap announce a parent in a comment, and print its point after its subtests. */
  closesSubtests: boolean;
  lines: Line[];
  /** What was printed since the point before. */
  printed: Line[];
}

function outcomeOf(isOk: boolean, directive: string): Point["outcome"] {
  if (/^TODO/i.test(directive)) return isOk ? "skipped" : "xfailed";
  if (/^SKIP/i.test(directive)) return "skipped";
  return isOk ? "passed" : "failed";
}

function readPoint(lines: Line[], parents: readonly string[], printed: Line[]): Omit<Point, "closesSubtests"> {
  const [, indent = "", not, title = "", directive = "", opens] = POINT.exec(textAt(lines, 0)) ?? [];
  const depth = Math.floor(indent.length / 4);
  const name = [...parents.slice(0, depth), nameOf(title)].join(" › ");
  return { name, outcome: outcomeOf(!not, directive), depth, opensSubtests: opens !== undefined, lines, printed };
}

const isAfterDeeper = (depth: number, earlier: readonly Point[]) => (earlier.at(-1)?.depth ?? 0) > depth;

/** The points in order, the subtests that are still open after the last, and what was printed after it. */
function readPoints(lines: readonly Line[]): { points: Point[]; parents: string[]; printed: Line[] } {
  const points: Point[] = [];
  let parents: string[] = [];
  let printed: Line[] = [];
  const hasParentsLast = lines.some(({ text }) => SUBTEST.test(text));
  for (let index = 0, next = 1; index < lines.length; index = next++) {
    const line = lines[index] as Line;
    const [, , , title, , opens] = POINT.exec(line.text) ?? [];
    const opened = SUBTEST.exec(line.text)?.[2] ?? (opens && title);
    if (title !== undefined || opened !== undefined) parents = parents.slice(0, Math.floor(indentOf(line.text) / 4));
    if (title !== undefined) {
      next = endOfPoint(lines, index, lines.length);
      const point = readPoint(lines.slice(index, next), parents, printed);
      points.push({ ...point, closesSubtests: hasParentsLast && isAfterDeeper(point.depth, points) });
      printed = [];
    } else if (!STRUCTURE.test(line.text)) printed.push({ ...line, text: nameOf(line.text.replace(/^ *# ?/, "")) });
    if (opened !== undefined) parents.push(nameOf(opened));
  }
  return { points, parents, printed };
}

/** Puts each point of tape under its test's name, which is then no print. Gives the name of the last test. */
function nameByTitles(points: readonly Point[], lines: readonly Line[]): string | undefined {
  const titles = new Map(lines.map(({ number, text }) => [number, TITLE.exec(text)?.[1]]));
  let title: string | undefined;
  for (const point of points) {
    const opening = point.printed.findLast(({ number }) => titles.get(number));
    title = opening?.text ?? title;
    point.printed = point.printed.filter((line) => line !== opening);
    if (title !== undefined && title !== point.name) point.name = `${title} › ${point.name}`;
  }
  return [...titles.values()].findLast(Boolean);
}

/** Whether a parent's failure only repeats that of a subtest. Node says so itself, in the details. */
function failsBySubtests({ name, opensSubtests, closesSubtests }: Point, { runner, failures }: Report): boolean {
  return opensSubtests || (closesSubtests && runner !== "node:test" && Boolean(failures.at(-1)?.name.startsWith(name)));
}

/** A parent is not counted. */
function reportPoint(point: Point, report: Report): void {
  const { name, outcome, opensSubtests, closesSubtests, lines, printed } = point;
  if (!opensSubtests && !closesSubtests) addCount(report.counts, outcome);
  if (outcome === "skipped") report.skipped.push(name);
  report.sawFailure ||= outcome === "failed";
  const failure = outcome === "failed" && !failsBySubtests(point, report) ? readFailure(name, lines) : undefined;
  const isCrash = failure?.message.join() === "test failed";
  // Node passes on a file's prints in one piece, so those before a result need not be that test's.
  const isOwnOutput = failure !== undefined && report.runner !== "node:test";
  if (failure && isCrash) report.failures.push(explainCrash(failure, textsOf(printed)));
  else if (failure) report.failures.push({ ...failure, output: isOwnOutput ? textsOf(printed) : [] });
  if (!isCrash && !isOwnOutput) append(report.stray, printed);
}

/** Closing counts replace those of the points. Mocha leaves out a count of skipped tests, and tape one of no failures. */
function readClosingCounts(lines: readonly Line[], report: Report): void {
  const { skipped = 0, xfailed = 0 } = report.counts;
  report.counts = report.runner === "node:test" ? { failed: 0 } : { failed: 0, skipped, xfailed };
  readNodeSummary(lines, xfailed, report);
}

function isPlanMet(lines: readonly Line[], points: readonly Point[]): boolean {
  const plan = lines.findLast(({ text }) => text.startsWith("1.."))?.text ?? "";
  return Number(PLAN.exec(plan)?.[1]) === points.filter(({ lines: own }) => /^\S/.test(textAt(own, 0))).length;
}

/** A second version line opens another run, whose counts must not close one that died. */
function withoutLaterRuns(sighting: Sighting): Sighting {
  const { lines, at, isOnlyRun } = sighting;
  const firstPoint = seek(lines, at, POINT);
  const next = seek(lines, VERSION.test(textAt(lines, at)) ? at + 1 : firstPoint, VERSION);
  return isOnlyRun || next === lines.length ? sighting : { ...sighting, lines: lines.slice(0, next) };
}

/** The index after the points, and the index after the closing counts. They are equal where there are no counts. */
function findExtent(sighting: Sighting): { limit: number; end: number } {
  const { lines, at } = sighting;
  const opensCounts = (text: string, index: number) =>
    COUNTS.test(text) && (index === at || !/^# (?:tests|suites) +\d/.test(textAt(lines, index - 1)));
  const summary = findSummary(sighting, opensCounts, POINT);
  if (summary < lines.length) {
    const end = seek(lines, summary, (text) => !text.startsWith("# ") && !PLAN.test(text));
    return { limit: summary, end: textAt(lines, end) === "" && textAt(lines, end + 1) === "# ok" ? end + 2 : end };
  }
  const last = lines.findLastIndex(
    ({ text }) => POINT.test(text) || PLAN.test(text) || SUBTEST.test(text) || text === "}",
  );
  const limit = seek(lines, endOfPoint(lines, Math.max(at, last), lines.length), (text) => !text.startsWith("# "));
  return { limit, end: limit };
}

/** An uncaught error ends tape's process in the middle of a test. Otherwise that test is where the run stopped. */
function readUnfinishedTest(lines: readonly Line[], title: string, report: Report): void {
  const end = seek(lines, report.end, NODE_CRASH_END) + 1;
  if (end > lines.length) {
    report.running = [title];
    return;
  }
  const crash = lines.slice(report.end, end);
  report.failures.push({ ...explainCrash(newFailure(title, crash), textsOf(crash)), kind: "test" });
  addCount(report.counts, "failed");
  report.end = end;
}

/** Node names a test only once it has ended, but a suite as soon as one of its tests has. */
function describeRunning(parents: readonly string[], last: Point | undefined): string[] {
  if (parents.length > 0) return [`a test in ${parents.join(" › ")}`];
  return last ? [`the test after ${last.name}`] : [];
}

function read(whole: Sighting): Report | undefined {
  const sighting = withoutLaterRuns(whole);
  const { lines, at, command } = sighting;
  const { limit, end } = findExtent(sighting);
  const hasCounts = end > limit;
  const has = (pattern: RegExp) => seek(lines, at, pattern, end) < end;
  const isNode = has(/^ *# Subtest: |^# duration_ms /) && !has(NODE_TAP_SIGN);
  if (!isNode && !hasCounts && !VERSION.test(textAt(lines, at))) return undefined;

  const report = newReport(isNode ? "node:test" : (/vitest|mocha/.exec(command)?.[0] ?? "tap"), at, end);
  const body = lines.slice(at, limit);
  const { points, parents, printed } = readPoints(body);
  const lastTitle = report.runner === "tap" ? nameByTitles(points, body) : undefined;
  for (const point of points) reportPoint(point, report);
  append(
    report.stray,
    printed.filter(({ text }) => text !== lastTitle),
  );
  if (hasCounts) readClosingCounts(lines.slice(limit, end), report);
  else report.hasSummary = !isNode && isPlanMet(body, points);
  if (!report.hasSummary && isNode) report.running = describeRunning(parents, points.at(-1));
  if (!report.hasSummary && lastTitle !== undefined) readUnfinishedTest(lines, lastTitle, report);
  report.counts.warning = countWarnings(body);
  report.showsOutput = NODE_ASKS_FOR_PRINTS.test(command);
  return report;
}

export const tap: Runner = {
  signature: anyOf(VERSION, /^ *# Subtest: |^(?:not )?ok \d+ \S/, /^# (?:pass|fail) \d+$/),
  read,
};
