/**
 * Gradle. One build is one run, however many test tasks it has. The console has no counts unless a test failed, and by
 * default no messages, so `junit/merge.ts` fills those in from the report files.
 */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, dedent, isBlank, seek, textAt, textsOf } from "../../scan.ts";
import {
  addCount,
  chainOf,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readSeconds,
  type Sighting,
  type Trace,
} from "../report.ts";
import { type OutputSection, splitSections } from "../sections.ts";
import { startFailure } from "../start-failure.ts";
import { readJavaError } from "../traces/java.ts";
import { countWarnings } from "../warnings.ts";

/** `test`, `integrationTest`, `testDebugUnitTest`; not `compileTestJava`, or a linter's `checkstyleTest`. */
const TEST_TASK_PATH =
  /(?::[^\s:']+)*:(?:test\w*Test|test|(?:integration|integ|int|functional|unit|e2e|component|acceptance|smoke|jvm|js|native|desktop)\w*Test)/
    .source;
const TEST_TASK = new RegExp(`^> Task ${TEST_TASK_PATH}(?: [A-Z-]+)?$`);
const TASK = /^> Task (\S+)(?: ([A-Z-]+))?$/;
const EVENT = /^(?=.*[DTR]$)([^\s>].*? > .*) (PASSED|FAILED|SKIPPED|STARTED|STANDARD_OUT|STANDARD_ERROR)$/;
const COMPLETED = /^(\d+) tests? completed, (\d+) failed(?:, (\d+) skipped)?$/;
const BUILD = /^BUILD (SUCCESSFUL|FAILED) in (.*)$/;
const SHORT_ERROR = /^\s*(?:Caused by: )?(?:[a-z\d]+\.)*([\w$]+) at ([\w$]+\.\w+):(\d+)$/;
const FAILING_TESTS = /^> There were failing tests\./;
const NO_TESTS = /^> (?:No tests found for given includes|There are test sources present and no filters are applied)/;
const FILLER = anyOf(
  /^(?:|\d+ actionable tasks?: .*|Consider enabling configuration cache.*|Configuration cache entry .*|Reusing configuration cache\.)$/,
  /^(?:Note: Recompile with .*|To honour the JVM settings .*|Daemon will be stopped .*)$/,
  /^(?:Starting a Gradle Daemon.*|Calculating task graph .*|\[Incubating\] Problems report .*|FAILURE: Build .*|<[-=]+> \d+% .*|> IDLE)$/,
);
/** What `--info` says of every task. */
const INFO =
  /^(?:Skipping task |Caching disabled for |Resolve mutations for |Task '.*' is not up-to-date| {2}Build cache is disabled$|:\S+ \(Thread\[)/;

/** The short format has only the exception's class and the test's line, in a file whose folder it does not tell. */
function readShortError(text: string): Trace[] {
  const [, type, file = "", line] = SHORT_ERROR.exec(text) ?? [];
  return type ? [{ frames: [{ file, line: Number(line) }], message: [type] }] : [];
}

function readFailure(name: string, lines: readonly Line[], task: string): Failure {
  const texts = dedent(textsOf(lines.slice(1))).filter((text) => !isBlank(text));
  const names = { scope: name.split(" > ")[0], caseOf: /^(.*) > \[\d+\] /.exec(name)?.[1] };
  if (texts.length > 0 && texts.every((text) => SHORT_ERROR.test(text)))
    return newFailure(name, lines, { ...chainOf(texts.flatMap(readShortError)), ...names });
  // The full format indents each cause further, and puts it under its label.
  const unindented = texts
    .join("\n")
    .replace(/^ +Caused by:\s+/gm, "Caused by: ")
    .split("\n");
  const folder = task.split(":").slice(1, -1).join("/") || undefined;
  return newFailure(name, lines, { ...chainOf(readJavaError(unindented)), ...names, folder });
}

/** Follows a build from section to section. */
interface Reader {
  report: Report;
  task: string;
  /** What each test printed, by its name. */
  prints: Map<string, Line[]>;
  /** The outcome of each test task, which is empty for one that ran. */
  testTasks: Map<string, string>;
  /** From the lines that count a failed task's tests. Other tasks' tests are known only by their events. */
  passedInFailedTasks: number;
}

function readTask({ head, body }: OutputSection<string>, reader: Reader): void {
  const [, task = "", outcome = ""] = TASK.exec(head) ?? [];
  reader.task = task;
  if (TEST_TASK.test(head)) reader.testTasks.set(task, outcome);
  append(reader.report.stray, body);
}

/** What belongs to an event is indented under it. */
function readEvent({ head, lines }: OutputSection<string>, { report, task, prints }: Reader): void {
  const [, name = "", event = ""] = EVENT.exec(head) ?? [];
  const end = seek(lines, 1, (text) => !isBlank(text) && !/^\s/.test(text));
  append(report.stray, lines.slice(end));
  if (event.startsWith("STANDARD")) {
    prints.set(name, [...(prints.get(name) ?? []), ...lines.slice(0, end)]);
    return;
  }
  report.running = event === "STARTED" ? [...report.running, name] : report.running.filter((each) => each !== name);
  if (event === "PASSED") addCount(report.counts, "passed");
  if (event === "SKIPPED") report.skipped.push(name);
  if (event !== "FAILED") return;
  const output = textsOf(prints.get(name) ?? []).filter((text) => /^\s/.test(text));
  report.failures.push({ ...readFailure(name, lines.slice(0, end), task), output });
  prints.delete(name);
}

function readCompleted({ head, body }: OutputSection<string>, reader: Reader): void {
  const [, total = 0, failed = 0, skipped = 0] = COMPLETED.exec(head)?.map((each) => Number(each ?? 0)) ?? [];
  reader.passedInFailedTasks += total - failed - skipped;
  addCount(reader.report.counts, "failed", failed);
  addCount(reader.report.counts, "skipped", skipped);
  append(reader.report.stray, body);
}

/** Failing tests need no more words, unless the console has not said why they failed: the line names their report. */
function readWhatWentWrong({ body }: OutputSection<string>, { report }: Reader): void {
  const told = body.filter(({ text }) => !isBlank(text));
  const pointer = told.filter(({ text }) => FAILING_TESTS.test(text));
  const isExplained =
    report.failures.length > 0 && report.failures.every(({ message }) => /\s/.test(message.join(" ")));
  if (told.some(({ text }) => NO_TESTS.test(text))) {
    addCount(report.counts, "passed", 0);
    append(report.requested, told.slice(1));
    return;
  }
  report.sawFailure = true;
  if (pointer.length === 0) append(report.problems, told);
  else if (!isExplained) append(report.requested, pointer);
}

const SECTION_READERS = {
  task: readTask,
  event: readEvent,
  completed: readCompleted,
  wrong: readWhatWentWrong,
  advice: () => {},
};

function readBody(body: readonly Line[], report: Report): Reader {
  const { lead, sections } = splitSections(body, {
    task: TASK,
    event: EVENT,
    completed: COMPLETED,
    wrong: /^\* What went wrong:$/,
    advice: /^(?:\* (?:Try|Exception is):|FAILURE: Build .*|Welcome to Gradle .*!)$/,
  });
  const reader: Reader = { report, task: "", prints: new Map(), testTasks: new Map(), passedInFailedTasks: 0 };
  append(report.stray, lead);
  for (const section of sections) SECTION_READERS[section.kind](section, reader);
  return reader;
}

/** A task that was up to date or came from the cache ran no test in this build. */
function addUp({ report, testTasks, passedInFailedTasks }: Reader): void {
  const { counts } = report;
  const outcomes = [...testTasks.values()];
  const hasRun = outcomes.some((outcome) => outcome === "" || outcome === "FAILED");
  if (passedInFailedTasks > 0 || (!hasRun && outcomes.length > 0))
    counts.passed = Math.max(counts.passed ?? 0, passedInFailedTasks);
  counts.skipped = Math.max(counts.skipped ?? 0, report.skipped.length);
  counts["suite cached"] = outcomes.filter((outcome) => /^(?:UP-TO-DATE|FROM-CACHE)$/.test(outcome)).length;
  counts.warning =
    countWarnings(report.stray) +
    report.stray.filter(({ text }) => /^(?:w: |Deprecated Gradle features)/.test(text)).length;
}

function read(sighting: Sighting): Report | undefined {
  const { lines, at, floor, command, isAlone } = sighting;
  const build = seek(lines, at, BUILD);
  const hasSummary = build < lines.length;
  if (!hasSummary && !TASK.test(textAt(lines, at)) && !/\bgradlew?\b/.test(command)) return undefined;
  const start = isAlone ? floor : seek(lines, floor, /^(?:> Task :|Starting a Gradle Daemon)/, at);
  const report = {
    ...newReport(
      "gradle",
      start,
      seek(lines, build + 1, (text) => !FILLER.test(text)),
    ),
    hasSummary,
  };
  const reader = readBody(lines.slice(start, build), report);
  addUp(reader);

  const [, result, time = ""] = BUILD.exec(textAt(lines, build)) ?? [];
  const prints = [...reader.prints.values()].flat();
  report.sawFailure ||= result === "FAILED" && report.requested.length === 0;
  report.durationSeconds = readSeconds(time);
  append(
    report.requested,
    prints.filter(({ text }) => !isBlank(text)),
  );
  report.stray = report.stray.filter(({ text }) => !FILLER.test(text) && !INFO.test(text));
  // A compiler's errors stand under its task, and only the failure of the task is told at the end.
  report.showsOutput = report.problems.length > 0;
  report.stoppedEarly = report.problems.length > 0 || /\s--fail-fast\b/.test(command);
  // `gradle build` that ran no test is a build.
  const isBuild = result === "SUCCESSFUL" && report.counts.passed === 0 && !/test|check/i.test(command);
  return isBuild && !report.counts.failed ? undefined : report;
}

export const gradle: Runner = {
  signature: anyOf(
    TEST_TASK,
    /^BUILD SUCCESSFUL in \d/,
    EVENT,
    COMPLETED,
    FAILING_TESTS,
    new RegExp(`^Execution failed for task '${TEST_TASK_PATH}'`),
  ),
  read,
  hasPartialSummaries: true,
};

export const gradleStartFailure = startFailure(
  "gradle",
  /^BUILD FAILED in /,
  /\bgradlew?\b.*[ :](?:test|check|\w+Test)\b/,
);
