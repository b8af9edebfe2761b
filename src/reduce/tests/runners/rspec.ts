/** RSpec's progress and documentation formats. A run is progress, numbered entries, a summary and commands to rerun. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, dedent, indentOf, isBlank, reachBack, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import {
  type Counts,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readCounts,
  readSeconds,
  type Sighting,
  type Trace,
} from "../report.ts";
import { findSummary, type OutputSection, splitSections } from "../sections.ts";
import { joinTraces } from "../traces/join.ts";
import { readRubyError, readRubyFrame } from "../traces/ruby.ts";
import { countWarnings } from "../warnings.ts";

const ASKS_FOR_PRINTS = /\s(?:-[eE]|--example(?:-matches)?)(?![\w-])|_spec\.rb(?::\d|\[)/;
const FINISHED = /^Finished in (.*) \(files took .* to load\)$/;
const COUNTS = /^(\d+) examples?, \d+ failures?(?:, \d+ pending)?(?:, \d+ errors? occurred outside of examples)?$/;
const RERUN = /^rspec '?(.+?)(?::(\d+)|\[[\d:]+\])'? # (.*)$/;
const CLOSING = anyOf(RERUN, /^(?:|Failed examples:|Randomized with seed \d+)$/);
const DOTS = /^[.F*]+$/;
const PREAMBLE = /^(?:|Randomized with seed \d+|Run options:.*|All examples were filtered out|No examples found\.)$/;
const FAILED_IN_TREE = /^ {2}.* \(FAILED - \d+\)$/;
const PENDING = /^Pending: \(Failures listed here/;
const OUTSIDE_ERROR =
  /^(?:An error occurred (?:while loading (.+)|in an? `\w+\(:\w+\)` hook)\.|While loading (.+) an? .*)$/;
const ENTRY = /^ {2}\d+\) /;
const NESTED_ENTRY = /^ +\d+(?:\.\d+)+\) /;
const SOURCE = /^\s*Failure\/Error:(?: (.*))?$/;
const CAUSE = /^\s*(?:# )?--- Caused by: ---$/;
const FILLER =
  /^\s*(?:(?:# )?-{18}|\(compared using ==\)|#|# +(?:Showing full backtrace|See docs for RSpec::|RSpec::Configuration#).*)$/;
const SHARED_GROUP = /^\s*Shared Example Group: .* called from /;

const WORDS = { failure: "failed", failures: "failed", pending: "pending" };

/** RSpec puts an exception's class on a line of its own, above its message. */
function joinClassToMessage(message: readonly string[]): string[] {
  const [first = "", second, ...rest] = message;
  const isClass = second !== undefined && /^\s*[A-Z][\w:]*:$/.test(first);
  return isClass ? [`${first} ${second.trimStart()}`, ...rest] : [...message];
}

/** The failing code is quoted first: on the line of its label, or under it up to a blank line. */
function splitSource(texts: readonly string[]): { source?: string; rest: readonly string[] } {
  const [label, source] = SOURCE.exec(texts[0] ?? "") ?? [];
  if (label === undefined) return { rest: texts };
  if (source === undefined) return { rest: texts.slice(Math.max(1, texts.findIndex(isBlank))) };
  return { source: source.startsWith("Unable to ") ? undefined : source, rest: texts.slice(1) };
}

function readError(texts: readonly string[]): Trace {
  const { source, rest } = splitSource(texts);
  const groups = rest.filter((text) => SHARED_GROUP.test(text)).map((text) => text.replace(SHARED_GROUP, "# "));
  const own = rest.filter((text) => !isBlank(text) && !FILLER.test(text) && !SHARED_GROUP.test(text));
  const { frames, message } = readRubyError([...own, ...groups]);
  // A backtrace inside the message is indented further. The quoted code belongs to the first frame after it.
  const margin = indentOf(own.at(-1) ?? "");
  const quoted = own
    .flatMap((text) => (indentOf(text) === margin && readRubyFrame(text)) || [])
    .find((frame) => !frame.isLibrary);
  const isQuoted = ({ file, line }: Trace["frames"][number]) => file === quoted?.file && line === quoted.line;
  return {
    frames: frames.map((frame) => (isQuoted(frame) ? { ...frame, source } : frame)),
    message: dedent(joinClassToMessage(message)),
  };
}

/** One error and its causes, or the numbered errors of `aggregate_failures`. */
export function readRSpecErrors(body: readonly Line[]): Partial<Failure> {
  const [own, ...causes] = splitAt(body, (text) => CAUSE.test(text));
  const [lead, ...nested] = splitAt(own, (text) => NESTED_ENTRY.test(text));
  const unnumbered = (part: readonly Line[]) =>
    textsOf(part).map((text) => text.replace(NESTED_ENTRY, (all) => " ".repeat(all.length)));
  const uncommented = (part: readonly Line[]) => textsOf(part.slice(1)).map((text) => text.replace(/^\s*# /, ""));
  return {
    ...(nested.length > 0 ? joinTraces(nested.map((part) => readError(unnumbered(part)))) : readError(textsOf(lead))),
    causes: causes.map((part) => readError(uncommented(part))),
  };
}

const entriesOf = ({ body }: OutputSection<string>) => splitAt(body, (text) => ENTRY.test(text)).slice(1);
const titleOf = (entry: readonly Line[]) =>
  textAt(entry, 0)
    .replace(ENTRY, "")
    .replace(/ FIXED$/, "");

/** A description may have further lines, which are not indented. Its first line names the example. */
const detailsOf = (entry: readonly Line[]) => entry.slice(seek(entry, 1, /^\s/));

/** An error outside of examples ends with its backtrace. Progress goes on after it. */
function readOutsideError({ head, body, lines }: OutputSection<string>): { failure: Failure; after: Line[] } {
  const [, loaded, file = loaded] = OUTSIDE_ERROR.exec(head) ?? [];
  const end = seek(body, seek(body, 0, /^# /), (text) => !text.startsWith("#"));
  const details = { kind: file ? "suite" : "problem", ...readRSpecErrors(body.slice(0, end)) } as const;
  return {
    failure: newFailure(file?.replace(/^\.\//, "") ?? head, lines.slice(0, end + 1), details),
    after: body.slice(end),
  };
}

/** The commands to rerun give each example's own line, and name the failures that a pipe cut off. */
function addReruns(failures: Failure[], closing: readonly Line[]): void {
  const byName = new Map(failures.map((failure) => [failure.name, failure]));
  for (const rerun of closing) {
    const [, file = "", line, name] = RERUN.exec(rerun.text) ?? [];
    if (name === undefined) continue;
    const failure = byName.get(name) ?? newFailure(name, [rerun]);
    if (!byName.has(name)) failures.push(failure);
    const isPlaced = failure.frames.some((frame) => frame.file === file);
    if (!isPlaced) failure.frames.unshift({ file, line: line ? Number(line) : undefined });
  }
}

/** In the documentation format, an indented line is an example or a group, and a top-level group follows a blank line. */
function isTreeLine(lines: readonly Line[], index: number): boolean {
  const text = textAt(lines, index);
  return (
    /^(?: {2})+\S/.test(text) ||
    (index > 0 && textAt(lines, index - 1) === "" && textAt(lines, index + 1).startsWith("  "))
  );
}

function readPrints(progress: readonly Line[], hasSummary: boolean): Line[] {
  const isTree = !progress.some(({ text }) => DOTS.test(text));
  return progress.filter(({ text }, index) => {
    if (!hasSummary && (FAILED_IN_TREE.test(text) || DOTS.test(text))) return text.includes("F");
    return !(DOTS.test(text) || PREAMBLE.test(text) || (isTree && isTreeLine(progress, index)));
  });
}

function readSummary(text: string): Counts {
  const { failed = 0, pending = 0 } = readCounts(text, WORDS);
  const error = Number(/(\d+) errors? occurred/.exec(text)?.[1] ?? 0);
  return { passed: Number(COUNTS.exec(text)?.[1]) - failed - pending, failed, error, pending };
}

function findStart({ lines, at, floor, command, isAlone }: Sighting): number {
  if (isAlone) return floor;
  // Indented lines could also be the end of a file that an earlier command showed.
  const mayBeTree = !/[;&]/.test(command.replaceAll("2>&1", ""));
  const isOwn = (index: number) =>
    anyOf(DOTS, PREAMBLE, ENTRY, /^Failures:$/).test(textAt(lines, index)) || (mayBeTree && isTreeLine(lines, index));
  let start = reachBack(lines, at, floor, PREAMBLE);
  while (start > floor && isOwn(start - 1)) start--;
  return start;
}

/** A description of several lines breaks into the list of commands to rerun, which a blank line closes. */
function findEnd(lines: readonly Line[], closingStart: number): number {
  let isInList = false;
  return seek(lines, closingStart, (text, index) => {
    isInList = RERUN.test(text) || (isInList && !isBlank(text));
    const isListGoingOn = () => [1, 2, 3].some((ahead) => RERUN.test(textAt(lines, index + ahead)));
    return !CLOSING.test(text) && !(isInList && isListGoingOn());
  });
}

function readBody(body: readonly Line[], report: Report): void {
  const { lead, sections } = splitSections(body, {
    failures: /^Failures:$/,
    pending: PENDING,
    outside: OUTSIDE_ERROR,
    profile: /^Top \d+ slowest example/,
    deprecations: /^Deprecation Warnings:$/,
    finished: FINISHED,
  });
  const ofKind = (kind: string) => sections.filter((section) => section.kind === kind);
  const outside = ofKind("outside").map(readOutsideError);
  const entries = ofKind("failures").flatMap(entriesOf);
  report.failures = [
    ...outside.map(({ failure }) => failure),
    ...entries.map((entry) => newFailure(titleOf(entry), entry, readRSpecErrors(detailsOf(entry)))),
  ];
  report.skipped = ofKind("pending").flatMap(entriesOf).map(titleOf);
  report.requested = ofKind("profile").flatMap((section) => section.lines);

  const progress = [...lead, ...outside.flatMap(({ after }) => after)];
  const deprecations = ofKind("deprecations").flatMap((section) => textsOf(section.body));
  const deprecated = Number(/^(\d+) deprecation warnings? total$/m.exec(deprecations.join("\n"))?.[1] ?? 0);
  report.counts.warning = countWarnings(progress) + deprecated;
  report.counts.rerun = progress.filter(({ text }) => text.includes("RSpec::Retry: ")).length;
  report.stray = readPrints(progress, report.hasSummary);
  report.sawFailure =
    !report.hasSummary && progress.some(({ text }) => FAILED_IN_TREE.test(text) || /^[.*]*F[.F*]*$/.test(text));
}

function read(sighting: Sighting): Report | undefined {
  const { lines, at, command } = sighting;
  // The counts follow the time, unless a pipe cut that off.
  const isCounts = (text: string, index: number) =>
    COUNTS.test(text) && (index === 0 ? isBlank(textAt(lines, 1)) : FINISHED.test(textAt(lines, index - 1)));
  const summary = findSummary(sighting, isCounts, anyOf(DOTS, FAILED_IN_TREE));
  const hasSummary = summary < lines.length;
  if (!hasSummary && COUNTS.test(textAt(lines, at)) && seek(lines, at, anyOf(DOTS, FAILED_IN_TREE)) === lines.length)
    return undefined;

  const isClosingAlone = RERUN.test(textAt(lines, at));
  const closingStart = isClosingAlone ? at : Math.min(lines.length, summary + 1);
  const end = findEnd(lines, closingStart);
  const report = { ...newReport("rspec", findStart(sighting), end), hasSummary: hasSummary && !isClosingAlone };
  if (report.hasSummary) {
    report.counts = readSummary(textAt(lines, summary));
    report.durationSeconds = readSeconds(FINISHED.exec(textAt(lines, summary - 1))?.[1] ?? "");
  }
  readBody(lines.slice(report.start, Math.min(summary, closingStart)), report);
  addReruns(report.failures, lines.slice(closingStart, end));
  report.showsOutput = ASKS_FOR_PRINTS.test(command);
  report.stoppedEarly = /\s(?:--fail-fast|--next-failure|-n)\b/.test(command);
  return report;
}

export const rspec: Runner = {
  signature: anyOf(FINISHED, COUNTS, RERUN, PENDING, OUTSIDE_ERROR, FAILED_IN_TREE, /^ {5,}Failure\/Error:/),
  read,
};
