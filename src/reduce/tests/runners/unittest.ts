/** Python's unittest, and Django's runner, which is built on it. A run is progress, failures, then a summary. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, isBlank, reachBack, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import {
  addCount,
  type Counts,
  chainOf,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readSeconds,
  type Sighting,
} from "../report.ts";
import { type OutputSection, splitSections } from "../sections.ts";
import { readDoctests, readTraceback } from "../traces/python.ts";
import { countWarnings } from "../warnings.ts";

const FAILURE = /^(FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([^()\s]+)\)(.*)$/;
const RAN = /^Ran (\d+) tests? in [\d.]+s$/;
const OUTCOME = /^(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$/;
const RULE = /^(?:={70}|-{70})$/;
const DOTS = /^[.sxuFE]*$/;
/** With -v, a test's name is printed as it starts. Its result follows its docstring and whatever it printed. */
const STARTED = /^(\w+) \(([\w.]+)\)(?:$|.*? \.\.\. )/;
const RESULT = /(?:^| \.\.\. )(ok|FAIL|ERROR|expected failure|unexpected success|skipped)(?: ['"].*)?$/;
const PROGRESS = anyOf(DOTS, RULE, STARTED, RESULT, / \.\.\. $/);
const FIRST_DIFFERENCE = /^First differing element \d+:$/;
const ASKS_FOR_PRINTS = /\s(?:-v|--verbose|-k)(?!\S)/;

const WORDS: Record<string, string> = {
  ok: "passed",
  FAIL: "failed",
  ERROR: "error",
  skipped: "skipped",
  "expected failure": "xfailed",
  "unexpected success": "failed",
};

/** Python 3.11 began to add the method to its class. */
const testName = (method = "", owner = "") => (owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`);

/** The first failed example of a doctest, with the others added to its message. */
function readDoctestFailure(texts: readonly string[]): Partial<Failure> | undefined {
  const [example, ...others] = readDoctests(texts);
  const more = others.flatMap(({ frames: [frame], message }) => [
    `and at line ${frame?.line}: ${frame?.source?.trim()}`,
    ...message,
  ]);
  return example && { ...example, message: [...example.message, ...more] };
}

/** The first differing element says nothing new when the line above it shows both sequences whole. */
function dropFirstDifference(texts: readonly string[]): readonly string[] {
  const at = texts.findIndex((text) => FIRST_DIFFERENCE.test(text));
  return at > 0 && !/\[\d+ chars\]|\.\.\./.test(texts[at - 2] ?? "") ? texts.toSpliced(at, 3) : texts;
}

function readFailure({ head, body, lines }: OutputSection<"failure">): Failure {
  const [, word, method = "", owner = "", parameters = ""] = FAILURE.exec(head) ?? [];
  const [, ...underRule] = splitAt(body, (text) => RULE.test(text));
  const details = underRule.flatMap((part) => part.slice(1));
  const [traceback, ...captured] = splitAt(details, (text) => /^Std(?:out|err):$/.test(text));
  const texts = textsOf(traceback);
  const output = captured.flatMap((part) => textsOf(part.slice(1)));
  if (owner.startsWith("unittest.loader.")) {
    return newFailure(method, lines, { kind: "suite", ...chainOf(readTraceback(texts.slice(1))), output });
  }
  const name = testName(method, owner);
  const trace =
    word === "UNEXPECTED SUCCESS"
      ? { message: ["unexpected success"] }
      : (readDoctestFailure(texts) ?? chainOf(readTraceback(dropFirstDifference(texts))));
  const caseOf = parameters ? name : undefined;
  return newFailure(name + parameters, lines, { ...trace, output, scope: name.replace(/\.\w+$/, ""), caseOf });
}

/** Follows the results of a verbose run. They give the counts until a summary replaces them. */
function readResults(progress: readonly Line[], report: Report): void {
  let running: string | undefined;
  for (const { text } of progress) {
    const [, method, owner] = STARTED.exec(text) ?? [];
    if (method) running = testName(method, owner);
    const word = WORDS[RESULT.exec(text)?.[1] ?? ""];
    if (!word || !running) continue;
    addCount(report.counts, word);
    if (word === "skipped") report.skipped.push(running);
    running = undefined;
  }
  if (running && !report.hasSummary) report.running = [running];
}

/** What tests printed. Without a summary, the lines of failed tests are all that names them, so they stay too. */
function readPrints(progress: readonly Line[], hasSummary: boolean): Line[] {
  const kept = progress.filter(({ text }, index) => {
    const isFailed = (each: string) => /\.\.\. (?:FAIL|ERROR)$/.test(each);
    const isNameAlone = STARTED.test(text) && !text.includes(" ... ");
    if (isFailed(text) || (isNameAlone && isFailed(textAt(progress, index + 1)))) return !hasSummary;
    return !(isNameAlone || DOTS.test(text) || RULE.test(text) || RESULT.test(text) || text.endsWith(" ... "));
  });
  const shorten = (line: Line) => ({ ...line, text: line.text.replace(/^(\w+) \([\w.]+\) \.\.\. /, "$1: ") });
  return kept.map((line) => (RESULT.test(line.text) ? line : shorten(line)));
}

function readSummary(total: number, outcome: string, failures: readonly Failure[]): Counts {
  const count = (word: string) => Number(new RegExp(`(?:\\(|, )${word}=(\\d+)`).exec(outcome)?.[1] ?? 0);
  const [skipped, xfailed] = [count("skipped"), count("expected failures")];
  // Each failed subtest is a failure, but its test counts once in the total. A failed class set-up is no test.
  const names = failures.map(({ name, caseOf }) => caseOf ?? name);
  const failing = new Set(names.filter((name) => !/\.(?:setUp|tearDown)(?:Class|Module)$/.test(name))).size;
  const [failed, error] = [count("failures") + count("unexpected successes"), count("errors")];
  const isWhole = names.length === failed + error;
  const passed = Math.max(0, total - skipped - xfailed - (isWhole ? failing : failed + error));
  return { passed, failed, error, skipped, xfailed };
}

/** The index of the outcome under a `Ran` line. `pnpm -r` drops the empty line between them. */
const outcomeAfter = (lines: readonly Line[], ran: number) => ran + (isBlank(textAt(lines, ran + 1)) ? 2 : 1);

/**
 * The index of the run's `Ran` line. A summary that a test prints comes before it, or after it when Python buffers
 * stdout. So of several in one run, the run's own agrees with the exit code and has progress or a failure above it.
 */
function findRan({ lines, at, isOnlyRun, exitCode }: Sighting): number {
  const isSummary = (text: string, index: number) =>
    RAN.test(text) && OUTCOME.test(textAt(lines, outcomeAfter(lines, index)));
  if (!isOnlyRun) return seek(lines, at, isSummary);
  const all = lines.flatMap(({ text }, index) => (index >= at && isSummary(text, index) ? [index] : []));
  const followsTests = (ran: number, position: number) =>
    lines
      .slice(all[position - 1] ?? 0, ran)
      .some(({ text }) => FAILURE.test(text) || RESULT.test(text) || /^[.sxuFE]+$/.test(text));
  const agrees = (ran: number) =>
    exitCode === undefined || (exitCode === 0) === /^OK/.test(textAt(lines, outcomeAfter(lines, ran)));
  return all.filter(followsTests).findLast(agrees) ?? all[0] ?? lines.length;
}

function read(sighting: Sighting): Report | undefined {
  const { lines, at, floor, command, isAlone, isOnlyRun } = sighting;
  const ran = findRan(sighting);
  const hasSummary = ran < lines.length;
  if (!hasSummary && RAN.test(textAt(lines, at)) && !RULE.test(textAt(lines, at - 1))) return undefined;
  const start = isAlone ? floor : reachBack(lines, at, floor, PROGRESS);
  const closing = outcomeAfter(lines, ran);
  const end = isOnlyRun ? lines.length : Math.min(lines.length, closing + 1);
  const report = { ...newReport("unittest", start, end), hasSummary };

  const body = lines.slice(start, ran);
  const isUnderRule = (index: number) => [1, 2].some((back) => RULE.test(textAt(body, index - back)));
  const { lead: progress, sections } = splitSections(body, {
    failure: (text, index) => FAILURE.test(text) && (index === 0 || isUnderRule(index)),
  });
  report.failures = sections.map(readFailure);
  readResults(progress, report);
  if (hasSummary) {
    const outcome = textAt(lines, closing);
    report.counts = readSummary(Number(RAN.exec(textAt(lines, ran))?.[1]), outcome, report.failures);
    report.sawFailure = outcome.startsWith("FAILED");
    report.durationSeconds = readSeconds(textAt(lines, ran));
  }
  report.counts.warning = countWarnings(progress);

  const { lead: printed, sections: tables } = splitSections(progress, { durations: /^Slowest test durations$/ });
  const buffered = lines.slice(closing + 1, end).filter(({ text }) => !isBlank(text));
  report.requested = tables.flatMap((table) => table.lines);
  report.stray = [...readPrints(printed, hasSummary), ...buffered];
  report.showsOutput = ASKS_FOR_PRINTS.test(command) || buffered.length > 0;
  report.stoppedEarly = /\s(?:-f|--failfast)\b/.test(command);
  return report;
}

export const unittest: Runner = {
  signature: anyOf(RAN, /^(?:FAIL|ERROR): \w+ \([\w.]+\)/, /^test\w* \([\w.]+\) \.\.\. /),
  read,
};
