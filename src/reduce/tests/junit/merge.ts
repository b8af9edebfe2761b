/**
 * Joins what a run's JUnit reports tell with what its console does. They replace Gradle's console, fill in the causes
 * that another known runner did not print, and stand in for a runner that no parser knows.
 */
import { type CommandPart, reachesUs, showsContents } from "../../../command/model.ts";
import type { Line } from "../../../text/lines.ts";
import { listAt } from "../../scan.ts";
import type { FoundReport, LinesWithRuns } from "../find-runs.ts";
import { addCount, type Failure, hasFailed, newReport, type Report } from "../report.ts";
import { readCTestFailures } from "../runners/ctest.ts";
import { readJUnitFailure } from "./failures.ts";
import { failedCases, type JUnitCase, type JUnitReport, storedLines } from "./model.ts";

/** The first group is the module's folder. */
const GRADLE_REPORT = /^(?:(.*)\/)?build\/test-results\//;

const TICK_OR_COUNT = /[✔✓]|^\W*\d+ (?:tests?|containers?|examples?|specs?)\b/;

const isGradles = ({ path = "" }: JUnitReport) => GRADLE_REPORT.test(path);
const isRunnable = ({ role }: CommandPart) => role === "tests" || role === "unknown" || role === "log";

/** The counts and failures of all the files. */
function sumUp(runner: string, files: readonly JUnitReport[]): Report {
  const report = { ...newReport(runner, 0, 0), hasSummary: !files.some((file) => file.isIncomplete) };
  report.counts = { passed: 0, failed: 0 };
  for (const file of files) {
    const folder = GRADLE_REPORT.exec(file.path ?? "")?.[1];
    for (const test of file.cases) {
      addCount(report.counts, test.outcome === "flaky" ? "passed" : test.outcome);
      if (test.outcome === "flaky") addCount(report.counts, "flaky");
      if (test.outcome === "failed") report.failures.push({ ...readJUnitFailure(test, file), folder });
    }
  }
  return report;
}

/** Finds a console failure's twin among the files' failures: the same last part of the name, and the class if it helps. */
function twinFinder(files: readonly JUnitReport[]) {
  const lastPart = (name: string) => name.split(/ [>›] |::|#/).at(-1) ?? name;
  const byName = new Map<string, { test: JUnitCase; file: JUnitReport; index: number }[]>();
  const all = files.flatMap((file) => failedCases(file).map((test) => ({ test, file })));
  for (const [index, each] of all.entries()) listAt(byName, lastPart(each.test.name)).push({ ...each, index });
  return ({ name, frames }: Failure) => {
    const candidates = byName.get(lastPart(name)) ?? [];
    const place = `${frames[0]?.file.split("/").at(-1)}:${frames[0]?.line}`;
    const byPlace = candidates.findIndex(({ test }) => test.error.some((text) => text.includes(place)));
    const byClass = candidates.findIndex(({ test }) =>
      name.includes(test.owner.split(".").at(-1)?.split("$")[0] ?? ""),
    );
    return candidates.splice(byPlace !== -1 ? byPlace : Math.max(0, byClass), 1)[0];
  };
}

/** The console's names are kept, since the files leave out the method of a parametrised test. */
function mergeGradle(printed: FoundReport, files: readonly JUnitReport[]): FoundReport {
  const { counts, failures, hasSummary } = sumUp("gradle", files);
  // Some test task wrote no report, or wrote it elsewhere.
  if (!hasSummary || (counts.failed ?? 0) < (printed.counts.failed ?? 0)) return printed;
  const findTwin = twinFinder(files);
  for (const failure of printed.failures) {
    const twin = failures[findTwin(failure)?.index ?? -1];
    const { name, scope, caseOf, output } = failure;
    if (twin) Object.assign(twin, { name, scope, caseOf, output: twin.output.length > 0 ? twin.output : output });
  }
  const requested = printed.requested.filter(({ text }) => failures.length === 0 || !text.includes("failing tests"));
  return { ...printed, counts: { ...printed.counts, skipped: 0, ...counts }, failures, requested };
}

/** For a console that names failures without their causes, or only counts them. */
function fillIn(printed: FoundReport, files: readonly JUnitReport[]): FoundReport {
  const { failures } = sumUp(printed.runner, files);
  const isSameRun = failures.length === (printed.counts.failed ?? 0) + (printed.counts.error ?? 0);
  if (printed.failures.length === 0) return isSameRun ? { ...printed, failures } : printed;
  const findTwin = twinFinder(files);
  const filled = printed.failures.flatMap((failure) => {
    const twin = failure.message.length === 0 ? findTwin(failure) : undefined;
    if (!twin) return [failure];
    if (printed.runner !== "ctest")
      return [
        { ...(failures[twin.index] as Failure), name: failure.name, scope: failure.scope, caseOf: failure.caseOf },
      ];
    const [line, ...rest] = storedLines(twin.test, twin.file) as [Line, ...Line[]];
    return readCTestFailures({ name: failure.name, line, output: rest.slice(twin.test.error.length) });
  });
  const isExplained = printed.runner === "ctest" && filled.every(({ message }) => message.length > 0);
  return { ...printed, failures: filled, stray: isExplained && !printed.showsOutput ? [] : printed.stray };
}

/** Whether a line of an unknown runner's console says what the files say: a name, a result, a count or an error. */
function echoMatcher(files: readonly JUnitReport[]): (line: Line) => boolean {
  const bare = (text: string) => text.trim().replace(/^(?:at|=>) /, "");
  const cases = files.flatMap((file) => file.cases);
  const errorLines = new Set(cases.flatMap(({ error }) => error.map(bare)));
  const wordsOf = (text: string) => text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const byWord = new Map<string, string[]>();
  for (const name of new Set(cases.map((test) => test.name.replace(/\[.*\]$/, "")))) {
    const longest = wordsOf(name).reduce((best, word) => (word.length > best.length ? word : best), "");
    // A short name may be a word of any line.
    if (name.length >= 8 && listAt(byWord, longest).length < 200) listAt(byWord, longest).push(name);
  }
  return ({ text }) =>
    TICK_OR_COUNT.test(text) ||
    (bare(text) !== "" && errorLines.has(bare(text))) ||
    wordsOf(text.slice(0, 500)).some((word) => byWord.get(word)?.some((name) => text.includes(name)));
}

/** The run's lines are the printed XML, or else reach from the first to the last line that the files account for. */
function placeAmongLines(
  files: readonly JUnitReport[],
  { lines, parts }: LinesWithRuns,
): Pick<Report, "start" | "end" | "stray"> {
  const range = files.find((file) => file.printedAt)?.printedAt;
  const isXml = ({ number }: Line) => range !== undefined && number >= range.startLine && number <= range.endLine;
  const isOwn = range || parts.filter(reachesUs).length > 1 ? isXml : echoMatcher(files);
  const start = lines.findIndex(isOwn);
  if (start === -1) return { start: lines.length, end: lines.length, stray: [] };
  const end = lines.findLastIndex(isOwn) + 1;
  return { start, end, stray: lines.slice(start, end).filter((line) => !isOwn(line)) };
}

/** Files do not show that their run came to its end. Only its exit code can, so a pass needs that to be the command's. */
function standIn(files: readonly JUnitReport[], found: LinesWithRuns, allParts: readonly CommandPart[]): FoundReport {
  const report = sumUp(files.every(isGradles) ? "gradle" : "junit", files);
  const isVouchedFor = allParts.filter(isRunnable).every((part) => part.exit === "kept");
  const hasSummary = report.hasSummary && (isVouchedFor || hasFailed(report));
  return { ...report, ...placeAmongLines(files, found), hasSummary };
}

/** A file cannot say which part of the command wrote it. It goes to the likeliest, so that it counts only once. */
function filesOf(found: LinesWithRuns, files: readonly JUnitReport[], allParts: readonly CommandPart[]): JUnitReport[] {
  const last = allParts.findLast(({ role }) => role === "tests") ?? allParts.findLast(isRunnable);
  const gradle = allParts.findLast(({ program }) => /^gradlew?$/.test(program)) ?? last;
  return files.filter((file) => {
    const { printedAt } = file;
    if (!printedAt) return found.parts.includes((isGradles(file) ? gradle : last) as CommandPart);
    const isShownFile = found.parts.some((part) => showsContents(part) && part.echoed === undefined);
    return !isShownFile && found.lines.some(({ number }) => number === printedAt.startLine);
  });
}

/** Gradle's console shows that a test task ended well, but not that it held a test. Without proof it is only a build. */
const isUnproven = (report: Report) =>
  report.runner === "gradle" && report.hasSummary && report.counts.passed === undefined && !hasFailed(report);

/** What a printed report quotes is no run of its own. One that a test printed lies inside a run that goes on after it. */
function withoutQuotedRuns({ reports, lines }: LinesWithRuns, files: readonly JUnitReport[]): FoundReport[] {
  const range = files.find((file) => file.printedAt)?.printedAt;
  if (!range) return reports;
  const numberAt = (index: number) => lines[index]?.number ?? 0;
  return reports.filter(
    ({ hasSummary, end }) => hasSummary && (numberAt(end - 1) < range.startLine || numberAt(end - 1) > range.endLine),
  );
}

export function withJUnitReports(
  found: LinesWithRuns,
  allFiles: readonly JUnitReport[],
  allParts: readonly CommandPart[],
): FoundReport[] {
  const files = filesOf(found, allFiles, allParts);
  const reports = withoutQuotedRuns(found, files);
  const gradle = reports.findLast(({ runner, isSignOnly }) => runner === "gradle" && !isSignOnly);
  // A build may have moved its reports, so with no other runner all the files are Gradle's.
  const gradleFiles = files.filter(
    (file) => gradle && (isGradles(file) || (reports.length === 1 && !files.some(isGradles))),
  );
  const others = files.filter((file) => !gradleFiles.includes(file));
  const merged = reports
    .map((report) => {
      if (report === gradle) return gradleFiles.length > 0 ? mergeGradle(report, gradleFiles) : report;
      return others.length > 0 && hasFailed(report) && !report.isSignOnly ? fillIn(report, others) : report;
    })
    .filter((report) => !isUnproven(report));
  if (others.length === 0) return merged;
  if (merged.length === 0) return [standIn(others, found, allParts)];

  // Beside a known runner, files are its own, unless they tell of a failure where it passed and more than it ran.
  const ranMore = found.parts.some((part) => part.isScript) || found.parts.filter(isRunnable).length > merged.length;
  const failing = others.filter((file) => !file.printedAt && failedCases(file).length > 0);
  if (!ranMore || failing.length === 0 || merged.some(hasFailed)) return merged;
  const end = merged.at(-1)?.end ?? 0;
  return [...merged, { ...sumUp("junit", failing), start: end, end }];
}
