/** Playwright's list, line and dot reporters. A run is progress, numbered failures, then counts with the tests' titles. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, dedent, isBlank, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import {
  addCount,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readCounts,
  readSeconds,
  type Sighting,
} from "../report.ts";
import { findSummary, splitSections } from "../sections.ts";
import { readJavaScriptError } from "../traces/javascript.ts";
import { joinTraces } from "../traces/join.ts";
import { countWarnings } from "../warnings.ts";

const ASKS_FOR_PRINTS = /\s(?:-g|--grep)(?![\w-])|\.[cm]?[jt]sx?:\d/;
/** `[project] › file:line:column › suite › test`, up to the suite. */
const PLACE = /(?:\[[^\]]*\] › )?[^\s›][^›]*?:\d+:\d+ › /.source;
const OPENING = /^Running \d+ tests? using \d+ workers?/;
const ENTRY = new RegExp(`^ {2}\\d+\\) (${PLACE}.*)$`);
const LISTED = new RegExp(`^ {4}(${PLACE}.*)$`);
const RESULT = new RegExp(`^ {2}(✓|✘|-|ok|x) +\\d+ (${PLACE}.*?)(?: \\(retry #\\d+\\))?(?: \\([\\d.]+m?[smh]\\))?$`);
const STARTED = new RegExp(`^\\[\\d+/\\d+\\] (?:\\(retries\\) )?(${PLACE}.*)$`);
const LIST_HEAD = /^ {2}\d+ (failed|flaky|interrupted)$/;
const PASSED = /^ {2}\d+ passed \(([\d.]+m?[smh])\)$/;
const COUNT = anyOf(
  LIST_HEAD,
  PASSED,
  /^ {2}\d+ (?:skipped|did not run|errors? (?:was|were) not a part of any test.*)$/,
);
const FILLER = anyOf(OPENING, RESULT, STARTED, new RegExp(`^${PLACE}`), /^[·FT×±°]*$/);
const RETRY = /^ {4}Retry #\d+ ─/;
const ATTACHMENT = /^ {4}(?:attachment #\d+: |Error Context: )/;
const NO_TESTS = /^Error: No tests found/;

const WORDS = {
  passed: "passed",
  failed: "failed",
  flaky: "flaky",
  skipped: "skipped",
  interrupted: "interrupted",
  "did not run": "did not run",
};

const withoutRule = (title = "") => title.replace(/ ─*$/, "");
/** A test's line moves when the file is edited, and a name must stay the same. */
const nameOf = (title: string) => title.replace(/:\d+:\d+ › /, " › ");

/** A call log repeats its steps at each retry of an action. */
function dropRepeatedSteps(message: readonly string[]): string[] {
  const log = message.findIndex((text) => text.trim() === "Call log:");
  const seen = new Set<string>();
  return message.filter((text, index) => {
    const step = text.replace(/^\s*(?:-|\d+ ×) /, "");
    const isRoutine = seen.has(step) || /^(?:retrying \w+ action|waiting \d+ms|Expect ".*timeout \d+ms)$/.test(step);
    if (log === -1 || index <= log) return true;
    seen.add(step);
    return !isRoutine;
  });
}

/** The errors of the first attempt. Each ends with its stack, and the paths of screenshots and traces follow them. */
function readErrors(body: readonly Line[]): Pick<Failure, "frames" | "message" | "causes" | "output"> {
  const [attempt] = splitAt(body, (text) => RETRY.test(text));
  const [told] = splitAt(attempt, (text) => ATTACHMENT.test(text));
  const isNext = (text: string, index: number) =>
    /^ {4}\S/.test(text) && isBlank(textAt(told, index - 1)) && /^ {8}at /.test(textAt(told, index - 2));
  const chains = splitAt(told, isNext).map((part) =>
    readJavaScriptError(dedent(textsOf(part).filter((text) => !/^ {7}at [^:]+:\d+$/.test(text)))),
  );
  const errors = chains.flatMap(([error]) => (error ? [{ ...error, message: dropRepeatedSteps(error.message) }] : []));
  const files = textsOf(body).filter(
    (text, index) => text.includes("Error Context: ") || /attachment #/.test(textAt(body, index - 1)),
  );
  return { ...joinTraces(errors), causes: chains.flatMap((chain) => chain.slice(1)), output: files };
}

function readFailure(title: string, entry: readonly Line[]): Failure {
  const [, scope = "", file = "", line] = /^((?:\[[^\]]*\] › )?(.*?)):(\d+):\d+ › /.exec(title) ?? [];
  const errors = readErrors(entry.slice(1));
  const frames = errors.frames.length > 0 ? errors.frames : [{ file, line: Number(line) }];
  return newFailure(nameOf(title), entry, { ...errors, frames, scope });
}

/** An entry's heading adds the step that failed to the title that the summary lists. */
function findListed(heading: string, listed: ReadonlyMap<string, unknown>): string {
  for (let end = heading.length; end > 0; end = heading.lastIndexOf(" › ", end - 1)) {
    if (listed.has(heading.slice(0, end))) return heading.slice(0, end);
  }
  return heading;
}

/** Gives the lines between the entries. A flaky test has an entry too, but it passed in the end. */
function readEntries(body: readonly Line[], summary: readonly Line[], report: Report): Line[] {
  const listed = new Map<string, { word?: string; line: Line }>();
  for (const list of splitSections(summary, { count: COUNT }).sections) {
    for (const line of list.body)
      listed.set(withoutRule(LISTED.exec(line.text)?.[1]), { word: LIST_HEAD.exec(list.head)?.[1], line });
  }
  const { lead, sections } = splitSections(body, { entry: ENTRY });
  const failures = new Map<string, Failure>();
  const between = [lead];
  for (const { head, lines } of sections) {
    const end = seek(lines, 1, (text) => !isBlank(text) && !/^ {3}/.test(text));
    const title = findListed(withoutRule(ENTRY.exec(head)?.[1]), listed);
    if (!failures.has(title) && listed.get(title)?.word !== "flaky")
      failures.set(title, readFailure(title, lines.slice(0, end)));
    between.push(lines.slice(end));
  }
  for (const [title, { word, line }] of listed) {
    if (word === "failed" && !failures.has(title)) failures.set(title, readFailure(title, [line]));
    if (word === "flaky") report.requested.push({ ...line, text: `flaky: ${title}` });
  }
  report.failures = [...failures.values()];
  return between.flat();
}

/** The list reporter's last result for each test. */
function readResults(progress: readonly Line[]): { title: string; mark: string; line: Line }[] {
  const results = progress.flatMap((line) => {
    const [, mark = "", title] = RESULT.exec(line.text) ?? [];
    return title ? [{ title, mark, line }] : [];
  });
  return [...new Map(results.map((result) => [result.title, result])).values()];
}

/** Without a summary, the progress lines are all that tells of the tests. */
function readUnfinished(progress: readonly Line[], report: Report): void {
  const told = report.failures.map(({ name }) => name).join("\n");
  for (const { title, mark, line } of readResults(progress)) {
    if (/✓|ok/.test(mark)) addCount(report.counts, "passed");
    if (/✘|x/.test(mark) && !told.includes(nameOf(title))) report.failures.push(readFailure(title, [line]));
  }
  const started = STARTED.exec(progress.findLast(({ text }) => STARTED.test(text))?.text ?? "")?.[1];
  if (started) report.running = [nameOf(started)];
}

/** Playwright finds no tests when a file does not load, too. The error is then above this line. */
function readNoTests({ lines, at, floor, command }: Sighting): Report | undefined {
  if (!/\bplaywright\b/.test(command)) return undefined;
  const report = newReport("playwright", at, at + 1);
  const isUnloaded = seek(lines, floor, /^\w*Error: /, at) < at;
  if (isUnloaded) return { ...report, sawFailure: true, stoppedEarly: true, isSignOnly: true };
  return { ...report, hasSummary: true, counts: { passed: 0, failed: 0 } };
}

function read(sighting: Sighting): Report | undefined {
  const { lines, at, floor, isAlone } = sighting;
  if (NO_TESTS.test(textAt(lines, at))) return readNoTests(sighting);
  // A count of failed tests that lists none was printed by a test.
  const isCount = (index: number) =>
    COUNT.test(textAt(lines, index)) &&
    (!LIST_HEAD.test(textAt(lines, index)) || LISTED.test(textAt(lines, index + 1)));
  const isInSummary = (index: number) => isCount(index) || LISTED.test(textAt(lines, index));
  const sighted = LISTED.test(textAt(lines, at)) && at > floor && isCount(at - 1) ? at - 1 : at;
  const first = findSummary(
    { ...sighting, at: sighted },
    (_, index) => isInSummary(index) && !isInSummary(index - 1),
    anyOf(RESULT, STARTED, ENTRY),
  );
  const end = seek(lines, first, (_, index) => !isInSummary(index));
  const summary = lines.slice(first, end);
  const report = { ...newReport("playwright", isAlone ? floor : sighted, end), hasSummary: first < lines.length };

  const progress = readEntries(lines.slice(report.start, first), summary, report);
  report.skipped = readResults(progress).flatMap(({ title, mark }) => (mark === "-" ? [nameOf(title)] : []));
  if (!report.hasSummary) readUnfinished(progress, report);
  if (report.hasSummary) {
    const counts = textsOf(summary)
      .filter((text) => COUNT.test(text))
      .join();
    report.counts = { ...readCounts(counts, WORDS), error: Number(/(\d+) errors? w/.exec(counts)?.[1] ?? 0) };
    report.durationSeconds = readSeconds(/passed \((.*?)\)/.exec(counts)?.[1] ?? "");
    // A pipe may have cut the counts of failed tests off, which come first, or a signal may have stopped the run.
    report.hasSummary = first > 0 && isCount(first) && !report.counts.interrupted;
  }
  report.counts.warning = countWarnings(progress);
  report.stray = progress.filter(({ text }) => !FILLER.test(text));
  report.showsOutput = ASKS_FOR_PRINTS.test(sighting.command);
  report.stoppedEarly = !!report.counts["did not run"];
  return report;
}

export const playwright: Runner = {
  signature: anyOf(OPENING, ENTRY, RESULT, PASSED, NO_TESTS, /^ {4}\S.*:\d+:\d+ › .* ─+$/),
  read,
};
