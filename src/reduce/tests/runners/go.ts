/** `go test`, plain, with -v or with -json. Only leaf tests are counted and named: a parent fails with its subtest. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, dedent, isBlank, listAt, reachBack, seek, textAt, textsOf } from "../../scan.ts";
import { addCount, type Failure, newFailure, newReport, type Report, type Runner, type Sighting } from "../report.ts";
import { readGoPanic, readRace } from "../traces/go.ts";
import { GO_EVENT, unwrapEvents } from "./go-json.ts";

const PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(?:[\t ](.*))?$|^\t(\S+)\t+coverage: /;
const SWITCH = /^=== (RUN|PAUSE|CONT|NAME) +(.*)$/;
const OUTCOME = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+m?s\)$/;
const LOGGED = /^\s+([\w./\\:-]+\.go):(\d+): ?(.*)$/;
const CRASH = /^(?:panic: |fatal error: |runtime: goroutine stack exceeds|SIG[A-Z]+: )/;
const BUILD_LINE = /^# \S+|^(?:vet: )?\S+\.go:\d+(?::\d+)?: |^\t\S|^package \S+/;
const BENCHMARK = /^Benchmark\S*\s+\d+\s/;
const CHATTER =
  /^(?:PASS|FAIL|exit status \d+|(?:goos|goarch|pkg|cpu): .*|Benchmark\S*|testing: warning: no tests to run|={18})$/;
const RACE_NOTE = "race detected during execution of test";

interface Test {
  outcome?: string;
  lines: Line[];
  head: Line;
}

/** t.Log and t.Error print alike, so all count as the message, each with its own place. */
function readFailure(name: string, test: Test, scope: string): Failure {
  const texts = dedent(textsOf(test.lines).filter((text) => !isBlank(text) && !text.includes(RACE_NOTE)));
  const logged = texts.flatMap((text, index) => (LOGGED.test(` ${text}`) ? [index] : []));
  const [, file, line, said = ""] = LOGGED.exec(` ${texts[logged.at(-1) ?? -1]}`) ?? [];
  const isOne = file !== undefined && logged.length === 1 && logged[0] === 0;
  const message = (isOne ? [said, ...dedent(texts.slice(1))] : texts).map((text) => text.replace(/ *\t/g, " "));
  // testify repeats the place and the name that are shown anyway.
  const seen = new Set<string>();
  const isRepeat = (text: string) => LOGGED.test(` ${text}`) && (seen.has(text) || !seen.add(text));
  const told = message.filter(
    (text) => !isRepeat(text) && !/^\s*(?:Error Trace: \S+|Test: \S+|Diff:|@@ [-+\d, ]+ @@)$/.test(text),
  );
  const frames = file && isOne ? [{ file, line: Number(line) }] : [];
  const lines = [test.head, ...test.lines].sort((a, b) => a.number - b.number);
  return newFailure(name, lines, { frames, message: told, scope });
}

/** Gives each line of one package's output to the test that printed it. */
function sortLines(lines: readonly Line[], report: Report) {
  const tests = new Map<string, Test>();
  const races = new Map<string, Line[][]>();
  const loose: Line[] = [];
  let current: string | undefined;
  let coverage: Line | undefined;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line;
    const [, outcome, ended] = OUTCOME.exec(line.text) ?? [];
    const name = ended ?? SWITCH.exec(line.text)?.[2];
    if (name !== undefined) {
      current = name || undefined;
      const test = tests.get(name) ?? { lines: [], head: line };
      if (name) tests.set(name, outcome ? { ...test, outcome, head: line } : test);
      if (outcome === "FAIL" && races.has("")) races.set(name, races.get("") ?? []);
      if (outcome === "FAIL") races.delete("");
    } else if (line.text === "WARNING: DATA RACE") {
      const end = seek(lines, index, /^={18}$/);
      listAt(races, current && !tests.get(current)?.outcome ? current : "").push(lines.slice(index, end));
      index = end;
    } else if (line.text.startsWith("coverage: ")) {
      coverage = line;
    } else if (BENCHMARK.test(line.text)) {
      report.requested.push(line);
      addCount(report.counts, "benchmark");
    } else if (!CHATTER.test(line.text)) {
      const test = tests.get(current ?? "");
      // Without -v, what follows a result unindented was printed by a later test. An example's diff is the exception.
      const isOwn = test && (!test.outcome || /^\s/.test(line.text) || current?.startsWith("Example"));
      (isOwn ? test.lines : loose).push(line);
    }
  }
  return { tests, races, loose, current, coverage };
}

function readPackage(lines: readonly Line[], summary: Line | undefined, report: Report): void {
  const [, status = "", scope = "", detail = ""] = PACKAGE.exec(summary?.text ?? "") ?? [];
  const crash = status.startsWith("ok") ? lines.length : seek(lines, 0, CRASH);
  const { tests, races, loose, current, coverage } = sortLines(lines.slice(0, crash), report);
  const dump = lines.slice(crash).filter((line) => !CHATTER.test(line.text));
  const panic = dump.length > 0 ? readGoPanic(textsOf(dump)) : undefined;
  const hung = textsOf(dump).flatMap((text) => /^\t\t(\S+) \(\w+\)$/.exec(text)?.[1] ?? []);
  const isCurrent = current !== undefined && (!panic?.test || current.split("/")[0] === panic.test);
  // A subtest's panic fails each of its parents on the way out, and -json reports those last.
  const isInSubtest = dump.some((line) => line.text.includes(`.${panic?.test}.func`));
  const deepest = [...tests].findLast(([name, { outcome }]) => outcome === "FAIL" && name.startsWith(`${current}/`));
  const culprit = isCurrent ? (isInSubtest && deepest?.[0]) || current : panic?.test;
  const crashed = hung.length > 0 ? hung : culprit ? [culprit] : [];
  // A test that exits the process has no result.
  const isCutShort = status === "FAIL" && (panic || (current && !tests.get(current)?.outcome));
  for (const name of isCutShort ? crashed : []) {
    tests.set(name, { lines: [], head: dump[0] ?? (summary as Line), ...tests.get(name), outcome: "FAIL" });
  }

  const parentsOf = (outcome?: string) =>
    new Set(
      [...tests].flatMap(([name, test]) =>
        outcome && test.outcome !== outcome ? [] : [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index)),
      ),
    );
  const [parents, failedParents] = [parentsOf(), parentsOf("FAIL")];
  const before = report.failures.length;
  for (const [name, test] of tests) {
    const word = { PASS: "passed", SKIP: "skipped" }[test.outcome ?? ""];
    if (word && !parents.has(name)) addCount(report.counts, word, 1 + (test.head.repeats ?? 0));
    if (test.outcome !== "FAIL") {
      if (!test.outcome && !parents.has(name)) append(report.stray, test.lines);
      continue;
    }
    const failure = readFailure(name, test, scope);
    const race = races.get(name)?.map((each) => readRace(textsOf(each))) ?? [];
    const cause = race[0] ?? (crashed.includes(name) && !failedParents.has(name) ? panic : undefined);
    if (cause) Object.assign(failure, { frames: cause.frames, causes: race.slice(1), output: failure.message });
    if (cause) failure.message = cause.message.filter((text) => hung.length === 0 || !/^\t/.test(text));
    if (failedParents.has(name) && !cause && failure.message.length === 0) continue;
    if (!failedParents.has(name)) addCount(report.counts, "failed");
    report.failures.push(failure);
  }

  for (const race of races.get("") ?? [])
    report.failures.push(newFailure(scope, race, { kind: "problem", ...readRace(textsOf(race)) }));
  if (panic && (crashed.length === 0 || !isCutShort)) {
    report.failures.push(newFailure(scope || "go test", dump, { ...panic, kind: "problem" }));
  }
  const isUnbuilt = /\[(?:build|setup) failed\]/.test(detail);
  const isUnexplained = status === "FAIL" && report.failures.length === before;
  // The compiler's errors come first, whichever package is reported next.
  const hasBuildOutput = loose.some((line) => /^# \S/.test(line.text));
  for (const line of loose) {
    const isProblem = hasBuildOutput && BUILD_LINE.test(line.text) && !/: warning: /.test(line.text);
    if (isProblem && !/^# /.test(line.text)) report.problems.push(line);
    else if (!isProblem) (isUnexplained ? report.problems : report.stray).push(line);
  }
  if (summary && isUnexplained) report.problems.push(summary);
  const covered = summary?.text.includes("coverage: ") ? summary : coverage;
  if (covered) report.requested.push(covered);
  if (status.startsWith("ok") && !detail.includes("[no tests to run]")) addCount(report.counts, "package ok");
  report.sawFailure ||= status === "FAIL";
  report.stoppedEarly ||= isUnbuilt || Boolean(isCutShort);
}

function read({ lines: all, at, floor, command }: Sighting): Report {
  const start = reachBack(all, at, floor, BUILD_LINE);
  const isOwn = anyOf(PACKAGE, SWITCH, OUTCOME, GO_EVENT, /^(?:FAIL|PASS)$/);
  const last = all.findLastIndex((line) => isOwn.test(line.text));
  const isClosed = anyOf(PACKAGE, GO_EVENT, /^(?:FAIL|PASS)$/).test(textAt(all, last));
  const report = newReport("go", start, isClosed ? last + 1 : all.length);
  const isJson = GO_EVENT.test(textAt(all, at));
  // What precedes the first line that is surely go's may be a crash, which only a failed package explains.
  const opening =
    /^FAIL\t/.test(textAt(all, at)) || OUTCOME.test(textAt(all, at))
      ? seek(all, floor, anyOf(CRASH, /^={18}$/), start)
      : start;
  report.start = opening;
  const lines = isJson ? unwrapEvents(all.slice(opening, report.end)) : all.slice(opening, report.end);
  let [from, packages, isFailing] = [0, 0, false];
  for (const [index, line] of lines.entries()) {
    isFailing = line.text.startsWith("--- FAIL: ") || (isFailing && line.text !== "PASS");
    // A package with a failed test is not ok, so such a line is a test's own print.
    if (!PACKAGE.test(line.text) || (isFailing && line.text.startsWith("ok"))) continue;
    isFailing = false;
    readPackage(lines.slice(from, index), line, report);
    from = index + 1;
    packages++;
  }
  // Names repeat from package to package, and a place gives only the file's own name.
  for (const failure of report.failures)
    if (packages > 1 && failure.kind === "test") failure.name += ` (${failure.scope})`;
  const rest = lines.slice(from);
  readPackage(rest, undefined, report);
  report.sawFailure ||= rest.some((line) => line.text === "FAIL");
  if (!report.sawFailure) append(report.stray, report.problems.splice(0));
  report.hasSummary = isClosed && (from > 0 || rest.some((line) => line.text === "PASS"));

  // Without -v, go names no test that passed, so packages are all there is to count.
  const { counts } = report;
  const isVerbose = lines.some((line) => SWITCH.test(line.text));
  if (isVerbose || !(counts["package ok"] || counts.benchmark || report.sawFailure))
    counts.passed ??= counts.benchmark ?? 0;
  if (isVerbose) delete counts["package ok"];
  report.stoppedEarly ||= command.includes("-failfast");
  return report;
}

export const go: Runner = {
  signature: anyOf(
    /^(?:ok {2}|FAIL|\? {3})\t\S+[\t ](?:[\d.]+s|\(cached\)|\[(?:no test files|build failed|setup failed)\])/,
    /^=== RUN {3}\S|^\s*--- (?:PASS|FAIL|SKIP): \S+ \([\d.]+s\)$/,
    /^goos: \w+$/,
    GO_EVENT,
  ),
  read,
  hasPartialSummaries: true,
};
