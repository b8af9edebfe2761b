/** Reads one package of a `go test` run. Only leaf tests are counted and named: a parent fails with its subtest. */
import type { Line } from "../../../text/lines.ts";
import { append, isBlank, seek, textsOf } from "../../scan.ts";
import { addCount, type Failure, newFailure, type Report, readSeconds } from "../report.ts";
import { classifyLines } from "../sections.ts";
import { readGoLog, readGoPanic, readRace } from "../traces/go.ts";
import { countWarnings } from "../warnings.ts";
import { attributeLines, GO_CHATTER, GO_PACKAGE, type GoOutput, type GoTest } from "./go-lines.ts";

export const GO_CRASH = /^(?:panic: |fatal error: |runtime: goroutine stack exceeds|SIG[A-Z]+: )/;
export const GO_BUILD_LINE = /^# \S+|^(?:vet: )?\S+\.(?:go|c|h):\d+(?::\d+)?: |^\t\S|^package \S+/;

export interface GoPackageOptions {
  /** Lines that look like go's own but that a test printed. */
  printed: ReadonlySet<Line>;
  /** Each test's name is to be followed by its package. */
  namesPackage: boolean;
}

interface GoPackage extends GoOutput {
  importPath: string;
  /** The line that closes the package. A cut output lacks it. */
  summary?: Line;
  isFailed: boolean;
  fullName(test: string): string;
}

interface Crash {
  dump: Line[];
  panic?: ReturnType<typeof readGoPanic>;
  /** The tests that it ended. */
  tests: string[];
}

/** The tests that have a subtest which passes `test`. */
function parentsIn({ tests }: GoOutput, test: (each: GoTest) => boolean = () => true): Set<string> {
  const names = [...tests].filter(([, each]) => test(each)).map(([name]) => name);
  return new Set(names.flatMap((name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index))));
}

/** The test that panicked or exited the process. */
function findCulprit({ tests, current }: GoOutput, dump: readonly Line[], inStack: string | undefined) {
  if (current === undefined || (inStack && current.split("/")[0] !== inStack)) return inStack;
  // A subtest's panic fails each of its parents on the way out, and -json reports those last.
  const isInSubtest = dump.some((line) => line.text.includes(`.${inStack}.func`));
  const deepest = [...tests].findLast(([name, { outcome }]) => outcome === "FAIL" && name.startsWith(`${current}/`));
  return (isInSubtest && deepest?.[0]) || current;
}

function readCrash(pkg: GoPackage, lines: readonly Line[]): Crash {
  const dump = lines.filter((line) => !GO_CHATTER.test(line.text));
  const panic = dump.length > 0 ? readGoPanic(textsOf(dump)) : undefined;
  // A test that exits the process has no outcome.
  const hasExited = pkg.current !== undefined && !pkg.tests.get(pkg.current)?.outcome;
  if (!pkg.isFailed || !(panic || hasExited)) return { dump, panic, tests: [] };
  const timedOut = textsOf(dump).flatMap((text) => /^\t\t(\S+) \(\w+\)$/.exec(text)?.[1] ?? []);
  if (panic && timedOut.length > 0) {
    return { dump, panic: { ...panic, message: panic.message.filter((text) => !/^\t/.test(text)) }, tests: timedOut };
  }
  const culprit = findCulprit(pkg, dump, panic?.test);
  return { dump, panic, tests: culprit ? [culprit] : [] };
}

/** Subtests that differ only in a number are the cases of one table. Those named in words are different tests. */
function caseOf(name: string): string | undefined {
  return /^(.+)\/(?:[A-Za-z_]*[#=]?|.*#)\d+$/.exec(name)?.[1];
}

function readFailure(pkg: GoPackage, name: string, test: GoTest, panic: Crash["panic"]): Failure {
  const lines = [test.head, ...test.lines].sort((a, b) => a.number - b.number);
  const logged = readGoLog(textsOf(test.lines));
  const [race, ...otherRaces] = pkg.races.get(name)?.map((each) => readRace(textsOf(each))) ?? [];
  const cause = race ?? panic;
  const details = cause
    ? { frames: cause.frames, message: cause.message, causes: otherRaces, output: logged.message }
    : logged;
  const { importPath } = pkg;
  return newFailure(pkg.fullName(name), lines, { ...details, scope: importPath, importPath, caseOf: caseOf(name) });
}

/** A failed subtest fails its parent. One under a parent that passed is of a run that the test made for itself. */
function dropInnerFailures({ tests }: GoOutput): void {
  for (const [name, { outcome }] of tests) {
    if (outcome === "FAIL" && tests.get(name.split("/")[0] ?? "")?.outcome === "PASS") tests.delete(name);
  }
}

function readFailures(pkg: GoPackage, crash: Crash, report: Report): void {
  const head = crash.dump[0] ?? (pkg.summary as Line);
  for (const name of crash.tests) pkg.tests.set(name, { lines: [], head, ...pkg.tests.get(name), outcome: "FAIL" });
  const parents = parentsIn(pkg, (test) => test.outcome === "FAIL");
  for (const [name, test] of pkg.tests) {
    if (test.outcome !== "FAIL") continue;
    const isLeaf = !parents.has(name);
    const failure = readFailure(pkg, name, test, isLeaf && crash.tests.includes(name) ? crash.panic : undefined);
    if (isLeaf) addCount(report.counts, "failed");
    if (isLeaf || failure.message.length > 0) report.failures.push(failure);
  }
}

/** Races and panics outside any test, as in `init` or `TestMain`. */
function readUnownedFailures({ importPath, races }: GoPackage, { dump, panic, tests }: Crash): Failure[] {
  const kind = "problem";
  const failures = (races.get("") ?? []).map((race) =>
    newFailure(importPath, race, { kind, ...readRace(textsOf(race)) }),
  );
  if (panic && tests.length === 0) failures.push(newFailure(importPath || "go test", dump, { ...panic, kind }));
  return failures;
}

/** What a test printed, under its name. Prints are sorted by line number, so the name shares the first one's line. */
function printsOf(name: string, { lines }: GoTest): Line[] {
  const said = lines.filter(({ text }) => !isBlank(text));
  return said.map((line, index) => {
    const text = line.text.replace(/^ {1,4}/, "");
    return { ...line, text: index === 0 ? `${name}: ${text}` : `  ${text}` };
  });
}

/** Counts the tests that did not fail, and keeps their prints. */
function readOtherTests(pkg: GoPackage, report: Report): void {
  const parents = parentsIn(pkg);

  for (const [name, test] of pkg.tests) {
    const { outcome, head } = test;
    if (outcome === "FAIL") continue;
    if (!outcome || report.showsOutput) append(report.stray, printsOf(name, test));

    if (!outcome || parents.has(name)) continue;
    addCount(report.counts, outcome === "PASS" ? "passed" : "skipped", 1 + (head.repeats ?? 0));
    if (outcome === "SKIP") report.skipped.push(pkg.fullName(name));
  }
}

function findRunning(pkg: GoPackage): string[] {
  const parents = parentsIn(pkg, (test) => !test.outcome);
  const open = [...pkg.tests].filter(([name, { outcome, isPaused }]) => !outcome && !isPaused && !parents.has(name));
  return open.map(([name]) => name);
}

/** The compiler's errors come first, whichever package is reported next. */
function readLooseLines({ loose, summary }: GoPackage, isUnexplained: boolean, report: Report): void {
  const hasBuildOutput = loose.some((line) => /^# \S/.test(line.text));
  const { compiler, other } = classifyLines(loose, {
    heading: (text) => hasBuildOutput && text.startsWith("# "),
    compiler: (text) => hasBuildOutput && GO_BUILD_LINE.test(text) && !/: (?:warning|note): /.test(text),
  });
  const unexplained = isUnexplained && summary ? [...other, summary] : [];
  append(
    report.problems,
    [...compiler, ...unexplained].sort((a, b) => a.number - b.number),
  );
  if (!isUnexplained) append(report.stray, other);
  addCount(report.counts, "warning", hasBuildOutput ? countWarnings(other) : 0);
}

function readPackageSummary({ summary, coverage, benchmarks }: GoPackage, report: Report): void {
  const [, status = "", , detail = ""] = GO_PACKAGE.exec(summary?.text ?? "") ?? [];
  const covered = summary?.text.includes("coverage: ") ? summary : coverage;
  append(report.requested, covered ? [...benchmarks, covered] : benchmarks);
  addCount(report.counts, "benchmark", benchmarks.length);
  if (status.startsWith("ok") && !detail.includes("[no tests to run]")) addCount(report.counts, "package ok");
  report.sawFailure ||= status === "FAIL";
  report.stoppedEarly ||= /\[(?:build|setup) failed\]/.test(detail);
  // Packages run side by side, so the slowest is the least that the run can have taken.
  const seconds = readSeconds(/^[\d.]+s/.exec(detail)?.[0] ?? "");
  if (seconds !== undefined) report.durationSeconds = Math.max(report.durationSeconds ?? 0, seconds);
}

export function readGoPackage(
  lines: readonly Line[],
  summary: Line | undefined,
  { printed, namesPackage }: GoPackageOptions,
  report: Report,
): void {
  const [, status = "", importPath = ""] = GO_PACKAGE.exec(summary?.text ?? "") ?? [];
  // A crash ends the process, so one that is followed by the start of another test is only a print.
  const lastStart = lines.findLastIndex(({ text }) => text.startsWith("=== RUN "));
  const crashAt = status.startsWith("ok") ? lines.length : seek(lines, lastStart + 1, GO_CRASH);
  const pkg: GoPackage = {
    ...attributeLines(lines.slice(0, crashAt), printed),
    importPath,
    summary,
    isFailed: status === "FAIL",
    fullName: (test) => (namesPackage && importPath ? `${test} (${importPath})` : test),
  };
  if (status.startsWith("ok")) dropInnerFailures(pkg);
  const crash = readCrash(pkg, lines.slice(crashAt));
  const known = report.failures.length;
  readFailures(pkg, crash, report);
  append(report.failures, readUnownedFailures(pkg, crash));
  readOtherTests(pkg, report);
  if (!summary) report.running = findRunning(pkg);
  readLooseLines(pkg, pkg.isFailed && report.failures.length === known, report);
  readPackageSummary(pkg, report);
  report.stoppedEarly ||= crash.panic !== undefined || crash.tests.length > 0;
}
