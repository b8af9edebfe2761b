/** Reads one test binary of Rust's own harness: progress, then each test's captured output, then a result. */
import type { Line } from "../../../text/lines.ts";
import { append, isBlank, listAt, seek, textAt, textsOf } from "../../scan.ts";
import { addCounts, type Failure, newFailure, type Report, readCounts, readSeconds } from "../report.ts";
import { type OutputSection, splitSections } from "../sections.ts";
import { OVERFLOW, PANIC, readRustFailure } from "../traces/rust.ts";

export const LIBTEST_START = /^running (\d+) tests?$/;
export const LIBTEST_RESULT = /^test result: (?:ok|FAILED)\. \d+ passed; /;
export const LIBTEST_STATUS = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (.*)$/;
export const LIBTEST_OUTPUT = /^---- (.+) stdout ----$/;
const OUTCOME = /^(ok|FAILED|ignored)(?:, .*| <[\d.]+s>)?$/;
const QUIET_FAILED = /^(\S.*) --- FAILED$/;
const SLOW = /^test (.+) has been running for over \d+ seconds$/;
const BACKTRACE = /^ +\d+: +(?:<|\S*::|rust_)|^ {5,}at \S+:\d+|^stack backtrace:$|^note: .*RUST_BACKTRACE/;
const FILLER = /^[.iF]+(?: \d+\/\d+)?$|^all doctests ran in /;
/** With one thread, cargo's error lands on the line that names the running test. */
const CARGO_ERROR = /error: test failed, to rerun.*/;

const WORDS = { passed: "passed", failed: "failed", ignored: "ignored" };

interface Binary {
  outcomes: Map<string, string>;
  /** What each test printed. Lines of no known test are under "". */
  printed: Map<string, Line[]>;
  benchmarks: Line[];
  /** With one thread, the test that has been named and has no outcome yet. */
  running?: string;
  slow: string[];
}

/** rstest numbers the cases of a parametrised test. */
export function rustCaseOf(name: string): string | undefined {
  return /^(.+)::case_\d+\w*$/.exec(name)?.[1];
}

/** Takes libtest's own part of a progress line, and gives what a test printed on it. */
function followStatus(line: Line, binary: Binary): string | undefined {
  const [, name, rest = line.text] = LIBTEST_STATUS.exec(line.text) ?? [];
  const [quiet, slow] = [QUIET_FAILED.exec(line.text)?.[1], SLOW.exec(line.text)?.[1]];
  const outcome = quiet ? "FAILED" : OUTCOME.exec(rest)?.[1];
  const test = quiet ?? name ?? binary.running;
  const isBenchmark = name !== undefined && rest.startsWith("bench:");
  binary.running = outcome || isBenchmark ? undefined : test;
  if (outcome && test) binary.outcomes.set(test, outcome);
  if (isBenchmark) binary.benchmarks.push(line);
  if (slow) binary.slow.push(slow);
  return outcome || isBenchmark || slow || FILLER.test(rest) || LIBTEST_START.test(rest) ? undefined : rest;
}

/** Without capture, a test's panic is among the progress lines, and its thread names it. */
function readProgress(lines: readonly Line[]): Binary {
  const binary: Binary = { outcomes: new Map(), printed: new Map(), benchmarks: [], slow: [] };
  let panicking: string | undefined;
  for (const line of lines) {
    const text = followStatus(line, binary);
    if (text !== line.text) panicking = undefined;
    if (text === undefined || isBlank(text)) continue;
    const thread = (PANIC.exec(text) ?? OVERFLOW.exec(text))?.[1];
    if (thread && thread !== "main") panicking = thread;
    const speaker = panicking ?? binary.running;
    if (OVERFLOW.test(text)) binary.outcomes.set(speaker ?? "main", "FAILED");
    listAt(binary.printed, speaker ?? "").push({ ...line, text });
  }
  return binary;
}

/** After `failures:` or `successes:` come each test's captured output, and then the list of their names. */
function readCaptured(sections: readonly OutputSection<"list" | "output">[], binary: Binary): void {
  let isFailures = true;
  for (const { kind, head, body } of sections) {
    if (kind === "list") isFailures = head === "failures:";
    const name = LIBTEST_OUTPUT.exec(head)?.[1];
    if (name) append(listAt(binary.printed, name), body);
    const listed = name ? [name] : textsOf(body).flatMap((text) => /^ {4}(\S.*)/.exec(text)?.[1] ?? []);
    for (const each of isFailures ? listed : []) binary.outcomes.set(each, "FAILED");
  }
}

function namesWith({ outcomes }: Binary, wanted: string): string[] {
  return [...outcomes].flatMap(([name, outcome]) => (outcome === wanted ? [name] : []));
}

/** `ending` is how the process died, if it did. */
function readFailure(name: string, binary: Binary, lines: readonly Line[], ending: string | undefined): Failure {
  const own = binary.printed.get(name) ?? [];
  const details = readRustFailure(textsOf(own));
  // A doctest's panic counts lines from the start of its example, not of the file.
  if (/ \(line \d+\)$/.test(name)) for (const frame of details.frames) frame.source = "";
  const isCrashed = ending && (name === binary.running || details.message.some((text) => OVERFLOW.test(text)));
  if (isCrashed) details.message.push(ending);
  return newFailure(name, isCrashed || own.length === 0 ? lines : own, { ...details, caseOf: rustCaseOf(name) });
}

/** What the tests that did not fail printed, each under its name. A panic that a test expected needs no backtrace. */
function readPrints({ printed }: Binary, isFailed: (name: string) => boolean): Line[] {
  return [...printed].flatMap(([name, lines]) => {
    if (isFailed(name)) return [];

    const said = lines.filter(({ text }) => !isBlank(text) && !BACKTRACE.test(text));
    const isNamed = (text: string) => name === "" || text.includes(`'${name}'`);
    return said.map((line, index) =>
      index > 0 || isNamed(line.text) ? line : { ...line, text: `${name}: ${line.text}` },
    );
  });
}

/** A binary without a result died or was stopped, so its counts are the outcomes that were seen. */
function readUnfinished(binary: Binary, hasDied: boolean, report: Report): void {
  const count = (outcome: string) => namesWith(binary, outcome).length;
  addCounts(report.counts, { passed: count("ok"), failed: count("FAILED"), ignored: count("ignored") });
  const open = [...new Set([...binary.slow, binary.running ?? []].flat())].filter((name) => !binary.outcomes.has(name));
  append(report.running, hasDied ? [] : open);
  Object.assign(report, { hasSummary: false, stoppedEarly: true, sawFailure: report.sawFailure || hasDied });
}

function readResult(text: string, report: Report): void {
  addCounts(report.counts, readCounts(text, WORDS));
  report.durationSeconds = (report.durationSeconds ?? 0) + (readSeconds(text.split("finished in")[1] ?? "") ?? 0);
  report.sawFailure ||= text.includes("FAILED");
}

/** `result` is the index of the binary's own result line. */
export function readLibtest(lines: readonly Line[], result: number | undefined, report: Report): void {
  const end = result ?? seek(lines, 0, CARGO_ERROR);
  const body = lines.slice(0, result ?? end + 1).map((line) => ({ ...line, text: line.text.replace(CARGO_ERROR, "") }));
  const { lead, sections } = splitSections(body, { list: /^(?:failures|successes):$/, output: LIBTEST_OUTPUT });
  const binary = readProgress(lead);
  readCaptured(sections, binary);

  const signal = lines.slice(end).find((line) => line.text.includes("process didn't exit successfully"));
  const ending = signal?.text.replace(/`.*` /, "").trim();
  if (result !== undefined) readResult(textAt(lines, result), report);
  else {
    if (signal && binary.running) binary.outcomes.set(binary.running, "FAILED");
    readUnfinished(binary, end < lines.length, report);
  }
  // In a binary that passed, a line that says FAILED is a test's print.
  const failed = new Set(textAt(lines, end).startsWith("test result: ok") ? [] : namesWith(binary, "FAILED"));
  const failures = [...failed].map((name) => readFailure(name, binary, lines, ending));
  append(report.failures, failures);
  append(report.skipped, namesWith(binary, "ignored"));
  append(report.requested, binary.benchmarks);
  append(
    report.stray,
    readPrints(binary, (name) => failed.has(name)),
  );
  if (signal && !failures.some(({ message }) => message.at(-1) === ending)) report.problems.push(signal);
}
