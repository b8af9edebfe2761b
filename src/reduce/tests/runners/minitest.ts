/** Minitest's own reporter, Rails's, which prints failures as they happen, and those of minitest-reporters. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, dedent, isBlank, listAt, seek, textAt, textsOf } from "../../scan.ts";
import {
  addCount,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readSeconds,
  type Sighting,
  type Trace,
} from "../report.ts";
import { findSummary, type OutputSection, splitSections } from "../sections.ts";
import { startFailure } from "../start-failure.ts";
import { joinTraces } from "../traces/join.ts";
import { readRubyError } from "../traces/ruby.ts";
import { countWarnings } from "../warnings.ts";

const ASKS_FOR_PRINTS = /\s(?:-[vn]|--verbose|--name)(?![\w-])|\.rb:\d/;
const OPENING = /^(?:Run options:|Started with run options|# Running tests with run options) .*--seed[ =]\d+/;
const FINISHED = /^Finished (?:tests )?in ([\d.]+s)(?:, [\d.]+ (?:runs|tests)\/s, .*)?$/;
const COUNTS = /^(\d+) (?:runs|tests), \d+ assertions, (\d+) failures, (\d+) errors, (\d+) skips$/;
const ENTRY = /^(?: *\d+\) )?(Failure|Error|Skipped):$/;
const TITLE = /^(.+?#.+?)(?: \[([^[\]]+):(\d+)\]:?|:)$/;
const RAILS_RERUN = /^(?:bin\/)?rails test \S+:\d+$/;
const DOTS = /^[.FES]+$/;
/** With -v, a test's name is printed as it starts. Its result follows whatever it printed. */
const STARTED = /^(\S.*?#test_.*?) = /;
const RESULT = /\d s = ([.FES])$/;
const SPEC_RESULT = /^ {2}(\S.*?) +(PASS|FAIL|ERROR|SKIP) \([\d.]+s\)$/;
const BAR_RESULT = /(?:^|=)\s*(FAIL|ERROR|SKIP)(?:\[".*\]| (\S+#.*) \([\d.]+s\))$/;
const CLASS_NAME = /^[A-Z][\w:]*$/;
const FILLER = anyOf(OPENING, DOTS, /^(?:|# Running:|Progress: \|=*|=+\|?|Running \d+ tests in .*)$/);
const ADVICE =
  /^(?:|You have skipped tests\. .*|rake aborted!|Command failed with status \(1\).*|Tasks: TOP => .*|\(See full trace .*)$/;

const WORDS: Record<string, string> = { ".": "passed", F: "failed", E: "error", S: "skipped" };

/** What one entry says of one test. A test that also fails in its teardown has two. */
interface Outcome {
  name: string;
  word: string;
  trace: Trace;
  lines: Line[];
  /** The lines of the entry's section that follow the entry. */
  after: Line[];
}

function readTrace(lines: readonly Line[]): Trace {
  const texts = textsOf(lines).filter((text) => !/^\s*-{3}(?:Backtrace)?-+$/.test(text));
  const { frames, message } = readRubyError(
    texts.map((text) => text.replace(/^Minitest::(?:Assertion|UnexpectedError): /, "")),
  );
  return { frames, message: dedent(message) };
}

function readEntry({ head, body, lines }: OutputSection<string>): Outcome {
  const title = seek(body, 0, TITLE);
  const [, name = "", file, line] = TITLE.exec(textAt(body, title)) ?? [];
  const end = seek(body, title + 1, RAILS_RERUN);
  const trace = readTrace(body.slice(title + 1, end));
  if (file && trace.frames.length === 0) trace.frames = [{ file, line: Number(line) }];
  return { name, word: ENTRY.exec(head)?.[1] ?? "", trace, lines: lines.slice(0, end + 1), after: body.slice(end + 1) };
}

/** Under the result line of a spec or progress reporter, the error runs up to a blank line. */
function readResultLine({ head, body, lines }: OutputSection<string>, className: string): Outcome {
  const [, test, specWord] = SPEC_RESULT.exec(head) ?? [];
  const [, word = specWord ?? "", title] = BAR_RESULT.exec(head) ?? [];
  const start = test || title ? 0 : 1;
  const name = test ? `${className}#${test}` : (title ?? textAt(body, 0).replace(/^ | \([\d.]+s\)$/g, ""));
  const end = word === "PASS" ? 0 : seek(body, start, (text) => text === "");
  return {
    name,
    word,
    trace: readTrace(body.slice(start, end)),
    lines: lines.slice(0, end + 1),
    after: body.slice(end),
  };
}

function readOutcomes(body: readonly Line[]): { outcomes: Outcome[]; progress: Line[] } {
  const { lead, sections } = splitSections(body, {
    entry: (text, index) => ENTRY.test(text) && [1, 2, 3].some((ahead) => TITLE.test(textAt(body, index + ahead))),
    result: anyOf(SPEC_RESULT, BAR_RESULT),
    finished: FINISHED,
  });
  const outcomes: Outcome[] = [];
  const between = [lead];
  let className = "";
  for (const section of sections) {
    className = between.at(-1)?.findLast(({ text }) => CLASS_NAME.test(text))?.text ?? className;
    if (section.kind === "entry") outcomes.push(readEntry(section));
    if (section.kind === "result") outcomes.push(readResultLine(section, className));
    between.push(section.kind === "finished" ? section.body : (outcomes.at(-1)?.after ?? []));
  }
  return { outcomes, progress: between.flat().filter(({ text }) => !(className && CLASS_NAME.test(text))) };
}

function toFailures(outcomes: readonly Outcome[]): Failure[] {
  const byName = new Map<string, Outcome[]>();
  for (const outcome of outcomes) if (/^[FE]/.test(outcome.word)) listAt(byName, outcome.name).push(outcome);
  return [...byName].map(([name, own]) =>
    newFailure(
      name,
      own.flatMap(({ lines }) => lines),
      { ...joinTraces(own.map(({ trace }) => trace)), scope: name.split("#")[0] },
    ),
  );
}

/** Follows the results of a verbose run, which are all that is known of one that never reached its summary. */
function readVerbose(progress: readonly Line[], report: Report): void {
  const told = new Set(report.failures.map(({ name }) => name));
  let running: string | undefined;
  for (const line of progress) {
    running = STARTED.exec(line.text)?.[1] ?? running;
    const word = WORDS[RESULT.exec(line.text)?.[1] ?? ""];
    if (!word || !running) continue;
    addCount(report.counts, word);
    if (/failed|error/.test(word) && !told.has(running)) report.failures.push(newFailure(running, [line]));
    running = undefined;
  }
  if (running) report.running = [running];
}

/** A test may print counts, but the run's own follow its time. Only a pipe can have cut the time and the opening off. */
function findCounts(sighting: Sighting): number {
  const { lines, at } = sighting;
  const finished = OPENING.test(textAt(lines, at)) ? seek(lines, at, FINISHED) : at;
  return findSummary({ ...sighting, at: finished }, COUNTS, anyOf(DOTS, RESULT));
}

function read(sighting: Sighting): Report {
  const { lines, at, floor, command, isAlone } = sighting;
  const summary = findCounts(sighting);
  const end = seek(lines, summary + 1, (text) => !ADVICE.test(text));
  const report = { ...newReport("minitest", isAlone ? floor : at, end), hasSummary: summary < lines.length };
  const body = lines.slice(report.start, summary);
  const { outcomes, progress } = readOutcomes(body);
  report.failures = toFailures(outcomes);
  report.skipped = outcomes.filter(({ word }) => word.startsWith("S")).map(({ name }) => name);

  if (report.hasSummary) {
    const [, total = 0, failed = 0, error = 0, skipped = 0] = COUNTS.exec(textAt(lines, summary))?.map(Number) ?? [];
    report.counts = { passed: total - failed - error - skipped, failed, error, skipped };
    report.durationSeconds = readSeconds(FINISHED.exec(textAt(body, seek(body, 0, FINISHED)))?.[1] ?? "");
  } else {
    readVerbose(progress, report);
    report.sawFailure = progress.some(({ text }) => DOTS.test(text) && /[FE]/.test(text));
  }
  report.counts.warning = countWarnings(progress);
  report.stray = progress.filter(
    ({ text }) => !isBlank(text) && !FILLER.test(text) && !/(?:^| = )[\d.]+ s = [.FES]$/.test(text),
  );
  report.showsOutput = ASKS_FOR_PRINTS.test(command);
  report.stoppedEarly = /\s(?:-f|--fail-fast)\b/.test(command);
  return report;
}

export const minitest: Runner = {
  signature: anyOf(OPENING, COUNTS, /^Finished in [\d.]+s, [\d.]+ runs\/s/, /^ +\d+\) (?:Failure|Error):$/),
  read,
};

export const minitestStartFailure = startFailure(
  "minitest",
  /^\S+:\d+:(?:in [`'].*':)? .*\((?:Load|Name|NoMethod|Syntax)Error\)$/,
  /\b(?:rake|rails) test\b|\bruby .*(?:_test|\btest_\w+)\.rb\b/,
);
