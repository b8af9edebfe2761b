/** `cargo test`: one run of libtest for each test binary, and the build before them. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, listAt, reachBack, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import {
  addCount,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readCounts,
  type Sighting,
} from "../report.ts";
import { OVERFLOW, PANIC, readRustFailure } from "../traces/rust.ts";

const BINARY = /^ +(?:Running (?:unittests )?\S+ \(.*\)|Running \S*target\S*|Doc-tests \S+)$/;
const RUNNING = /^running \d+ tests?$/;
const RESULT = /^test result: (ok|FAILED)\. \d+ passed; /;
const STATUS = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (.*)$/;
const QUIET_FAILED = /^(\S.*) --- FAILED$/;
const SECTION = /^---- (.+) stdout ----$/;
const PROGRESS =
  /^[.iF]+(?: \d+\/\d+)?$|^(?:ok|FAILED|ignored(?:, .*)?)$|^(?:failures|successes):$|^all doctests ran in /;
const CRASH = /error: test failed, to rerun.*/;
const CLOSING = /^$|^error: (?:(?:doc)?test failed, to rerun|\d+ targets? failed)|^ {4}`.*`$/;
const FAILED = /^error: (?:(?:doc)?test|\d+ targets?) failed|^test result: FAILED/;
export const FINISHED = /^ +Finished .* target\(s\) in /;
export const BUILD_FAILED = /^error: could not compile /;

const WORDS = { passed: "passed", failed: "failed", ignored: "ignored" };

/** Without capture, a test's panic is among the progress lines, and its thread names it. */
function readUncaptured(progress: readonly Line[], told: Map<string, Line[]>, failed: Set<string>, report: Report) {
  let running: string | undefined;
  let owner: string | undefined;
  for (const line of progress) {
    const [, name, outcome] = STATUS.exec(line.text) ?? [];
    const thread = (PANIC.exec(line.text) ?? OVERFLOW.exec(line.text))?.[1];
    const quiet = QUIET_FAILED.exec(line.text)?.[1];
    if (name && outcome?.startsWith("bench:")) report.requested.push(line);
    const isEnded = PROGRESS.test(outcome ?? line.text) || quiet !== undefined;
    running = name ?? running;
    const failing = quiet ?? ((outcome ?? line.text) === "FAILED" ? running : undefined);
    if (failing) failed.add(failing);
    if (isEnded) running = undefined;
    owner = thread && thread !== "main" ? thread : name || isEnded ? running : owner;
    if (thread && OVERFLOW.test(line.text)) failed.add(owner ?? thread);
    if (isEnded || RUNNING.test(line.text) || isBlank(outcome ?? line.text) || outcome?.startsWith("bench:")) continue;
    const rest = { ...line, text: outcome ?? line.text };
    (owner ? listAt(told, owner) : report.stray).push(rest);
  }
  return running;
}

function readBinary(lines: readonly Line[], report: Report): void {
  const result = lines.findLastIndex((line) => RESULT.test(line.text));
  const crash = result === -1 ? seek(lines, 0, CRASH) : result;
  // With one thread, cargo's error lands on the line that names the running test.
  const body = lines.slice(0, crash + 1).map((line) => ({ ...line, text: line.text.replace(CRASH, "") }));
  if (result !== -1) body.pop();
  const [progress, ...parts] = splitAt(body, (text) => SECTION.test(text) || /^(?:failures|successes):$/.test(text));
  const [told, failed] = [new Map<string, Line[]>(), new Set<string>()];
  const running = readUncaptured(progress, told, failed, report);
  let isSuccess = false;
  for (const [head, ...rest] of parts) {
    const name = SECTION.exec(head?.text ?? "")?.[1];
    if (!name) isSuccess = head?.text === "successes:";
    if (name && isSuccess) append(report.stray, rest);
    else if (name) append(listAt(told, name), rest);
    else if (!isSuccess) for (const { text } of rest) if (/^ {4}\S/.test(text)) failed.add(text.trim());
    if (name && !isSuccess) failed.add(name);
  }

  const after = lines.slice(result === -1 ? crash : result + 1);
  const signal = after.find((line) => line.text.includes("process didn't exit successfully"));
  if (result === -1) {
    if (running && signal) failed.add(running);
    Object.assign(report, { hasSummary: false, stoppedEarly: true, sawFailure: report.sawFailure || after.length > 0 });
  } else {
    for (const [word, count] of Object.entries(readCounts(textAt(lines, result), WORDS)))
      addCount(report.counts, word, count);
  }
  const ending = signal?.text.replace(/`.*` /, "").trim();
  for (const name of failed) {
    const own = told.get(name) ?? [];
    const details = readRustFailure(textsOf(own));
    // A doctest's panic counts lines from the start of its example, not of the file.
    if (/ \(line \d+\)$/.test(name)) for (const frame of details.frames) frame.source = "";
    const isCrashed = ending && (name === running || details.message.some((text) => OVERFLOW.test(text)));
    if (isCrashed) details.message.push(ending);
    report.failures.push(newFailure(name, isCrashed || own.length === 0 ? lines : own, details));
    told.delete(name);
  }
  for (const own of told.values()) append(report.stray, own);
  if (signal && !report.failures.some(({ message }) => message.at(-1) === ending)) report.problems.push(signal);
}

/** A test's name holds no crate or file, so names that fail in several targets get their target's. */
export function qualifyTwins(failures: readonly Failure[], targetOf: (failure: Failure) => string | undefined): void {
  const byName = new Map<string, Failure[]>();
  for (const failure of failures) listAt(byName, failure.name).push(failure);
  for (const failure of [...byName.values()].filter((twins) => twins.length > 1).flat()) {
    const target = targetOf(failure);
    if (target) failure.name += ` (${target})`;
  }
}

/** A build that fails ends the run before any test. Its diagnostics go through the gate, as any build's do. */
export function readFailedBuild(runner: string, { at }: Sighting): Report {
  return { ...newReport(runner, at, at + 1), sawFailure: true, stoppedEarly: true, isSignOnly: true };
}

function read(sighting: Sighting): Report | undefined {
  const { lines, at, floor, command } = sighting;
  if (BUILD_FAILED.test(textAt(lines, at))) {
    const runner = /\bcargo +(?:\+\S+ +)?(t|test|nextest)\b/.exec(command)?.[1];
    const isTestBuild = runner !== undefined || /\((?:lib test|test ".*"|bin ".*" test)\)/.test(textAt(lines, at));
    return isTestBuild && !/clippy|check/.test(command)
      ? readFailedBuild(runner === "nextest" ? runner : "cargo", sighting)
      : undefined;
  }
  const start = reachBack(lines, at, floor, anyOf(/^$/, FINISHED, BINARY));
  const report = { ...newReport("cargo", start, at), hasSummary: true };
  report.showsOutput = /--(?:no-?capture|show-output)/.test(command);
  const targets = new Map<Failure, string>();
  let index = at;
  do {
    const from = seek(lines, index, (text) => !BINARY.test(text) && !isBlank(text));
    const result = seek(lines, from, (text, each) => BINARY.test(text) || (RESULT.test(text) && isLast(lines, each)));
    const isEnded = RESULT.test(textAt(lines, result));
    index = isEnded ? seek(lines, result + 1, (text) => !CLOSING.test(text)) : result;
    const own = lines.slice(from, index);
    // A binary with `harness = false` prints what it likes, and only cargo's own error says that it failed.
    const known = report.failures.length;
    if (isEnded || own.some((line) => RUNNING.test(line.text) || STATUS.test(line.text))) readBinary(own, report);
    else append(report.stray, own);
    const target = own.map(({ text }) => /to rerun pass `(.+)`/.exec(text)?.[1]).findLast(Boolean);
    for (const failure of report.failures.slice(known)) if (target) targets.set(failure, target);
    report.sawFailure ||= own.some((line) => FAILED.test(line.text));
  } while (BINARY.test(textAt(lines, index)) || RUNNING.test(textAt(lines, index)));
  report.end = index;
  // With --no-fail-fast and `tail`, the closing list of targets may be all that is left of a failure.
  if (report.failures.length === 0)
    append(
      report.problems,
      lines.slice(seek(lines, at, /^error: \d+ targets? failed/, index), index).filter((line) => !isBlank(line.text)),
    );
  qualifyTwins(report.failures, (failure) => targets.get(failure));
  report.hasSummary &&= report.counts.passed !== undefined;
  report.stoppedEarly ||= report.sawFailure && !command.includes("--no-fail-fast");
  return report.counts.passed === undefined && !RUNNING.test(textAt(lines, seek(lines, at, RUNNING)))
    ? undefined
    : report;
}

/** A test may print a result line of its own. The binary's has a blank line before it. */
function isLast(lines: readonly Line[], index: number): boolean {
  return index === 0 || isBlank(textAt(lines, index - 1)) || RESULT.test(textAt(lines, index - 1));
}

export const cargo: Runner = {
  signature: anyOf(RUNNING, RESULT, SECTION, BUILD_FAILED, /^test \S+ \.\.\. (?:ok|FAILED)$/),
  read,
  hasPartialSummaries: true,
};
