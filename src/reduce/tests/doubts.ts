/**
 * Finds the reasons why a command that exited 0 with green summaries may still have failed. Any one rules out PASSED.
 * Nearly all concern a part whose exit code is lost, since only its output can then tell how it ended.
 */
import {
  type CommandPart,
  type Destination,
  type OutputFilter,
  reachesUs,
  showsContents,
} from "../../command/model.ts";
import { parseCommand } from "../../command/parse.ts";
import type { Line } from "../../text/lines.ts";
import { isErrorLine, isWarningLine } from "../noise/salience.ts";
import { textAt } from "../scan.ts";
import type { FoundReport, LinesWithRuns } from "./find-runs.ts";
import { ranNoTest } from "./report.ts";

/** `bash: line 1: cd: …`, `/bin/sh: 1: jest: not found`, and zsh's `cd:1: …` and `zsh:1: …`. */
const SHELL_MESSAGE = /^(?:\S*\/)?(?:(?:ba|z|da)?sh|cd|source|\(eval\)):(?: |\d+: )(?!warning)/;
/** In a script, bash and dash put the script's name first: `ci.sh: line 3: …`, `ci.sh: 3: …`. */
const SCRIPT_MESSAGE =
  /^\S+: (?:line \d+|\d+): (?:cd: |\S+: (?:(?:command )?not found|No such file|Permission denied))/;
const PROGRAM_MESSAGE = /^([\w.+-]+)(?:\[\d+\])?: /;
/** Git does not put its name before its complaints. */
const GIT_MESSAGE = /^(?:fatal|error): /;
/** make went on after a step that failed, as `-` before a recipe or `-i` tell it to. */
const IGNORED_STEP = /^g?make(?:\[\d+\])?: \[(?:.*: )?(.*)\] .* \(ignored\)$/;
/** A linter's finding need not hold any word for an error. */
const FINDING = /^[^\s:]+\.\w+:\d+(?::\d+)?: (?!note|info)/;

/** A coverage gate prints its verdict a few lines before the runner's summary. */
const COVERAGE_OPTION = /^--cov|^--experimental-test-coverage/;
const LINES_TO_SEE_A_GATE = 10;

/** `pytest`, `go vet`, `npm run lint`. */
function nameOf({ program, args, isScript }: CommandPart): string {
  const verbs = isScript || /^(?:go|cargo)$/.test(program) ? args.slice(0, args[0] === "run" ? 2 : 1) : [];
  return [program.slice(0, 40), ...verbs.filter((word) => /^\w[\w:-]{0,30}$/.test(word))].join(" ") || "the command";
}

const isLost = (part: CommandPart) => part.exit === "lost";

/** Whether a line is the shell's complaint, or that of a program whose exit code is lost, such as `cd` or `make`. */
export function isComplaint({ text }: Line, parts: readonly CommandPart[]): boolean {
  if (SHELL_MESSAGE.test(text)) return parts.some(isLost);
  const program = GIT_MESSAGE.test(text) ? "git" : PROGRAM_MESSAGE.exec(text)?.[1];
  const isOfLostPart = (part: CommandPart) => isLost(part) && [part.program, ...part.wrappers].includes(program ?? "");
  return program !== undefined && parts.some(isOfLostPart) && isErrorLine(text) && !text.includes("(ignored)");
}

/** A part must show a summary if it runs tests, or if it may and nothing else tells how it ended. */
function needsSummary(part: CommandPart, parts: readonly CommandPart[]): boolean {
  if (part.role === "tests") return part.runs !== "branch" || isLost(part);
  // A background job that nobody waits for is a server for the tests, and `yes` only answers their prompts.
  const isServer = part.runs === "background" && !parts.some((each) => each.program === "wait");
  return part.role === "unknown" && isLost(part) && part.program !== "yes" && !isServer;
}

/** The filters that may have dropped lines. A `head` or `tail` that gave fewer lines than it allows dropped none. */
function cuttingFilters(stream: Destination, lineCount: number): OutputFilter[] {
  const filters = stream.filters.filter((filter) => filter.keeps !== "all");
  const lastCut = filters.findLastIndex((filter) => filter.lineCount === undefined || lineCount >= filter.lineCount);
  return filters.slice(0, lastCut + 1).filter((filter) => !filter.isHarmless);
}

/** Whether the end of a part's output speaks for all of it. */
function isEndEnough(part: CommandPart, tail: OutputFilter, reports: readonly FoundReport[]): boolean {
  if (part.role !== "tests" || part.fansOut) return false;
  if (part.args.some((word) => COVERAGE_OPTION.test(word)) && (tail.lineCount ?? 0) < LINES_TO_SEE_A_GATE) return false;
  // Runners with a summary for each package close a failed run with a line that says so, except in JSON.
  const partial = reports.filter((report) => report.hasPartialSummaries);
  return partial.every((report) => !ranNoTest(report.counts) && !part.args.includes("-json"));
}

/** For lines that are only what a workspace tool printed outside its packages. */
export interface PackagesBeside {
  /** How many lines there are with the packages' own. */
  lineCount: number;
  /** How many test runs the packages stand for. */
  otherRunCount: number;
}

type Evidence = LinesWithRuns & PackagesBeside;

/** One check of a part that runs tests, builds or is unknown. It gives its reason, or undefined when it has none. */
type PartCheck = (part: CommandPart, found: Evidence) => string | undefined;

const checkDestination: PartCheck = (part, { reports }) => {
  const { stdout, stderr, role } = part;
  const isHidden = stdout.to !== "us" && (isLost(part) || (role === "tests" && reports.length === 0));
  if (isHidden && (role === "tests" || stdout.to === "file")) {
    return `the output of ${nameOf(part)} went to ${stdout.to === "file" ? "a file" : "another program"}`;
  }
  const hasOneSummary = role === "tests" && !part.isScript && !reports.some((report) => report.hasPartialSummaries);
  const areErrorsHidden = isLost(part) && stderr.to === "file" && stdout.to === "us" && !hasOneSummary;
  return areErrorsHidden ? `the errors of ${nameOf(part)} went to a file` : undefined;
};

const checkFilters: PartCheck = (part, { lineCount, parts, reports }) => {
  if (!isLost(part) || part.stdout.to !== "us") return undefined;
  // A linter beside a test run printed, at most, the lines that are not the run's.
  const isBeside = part.role === "log" && parts.some((each) => each.role === "tests");
  const othersCount = isBeside
    ? reports.reduce((total, { start, end, stray }) => total + end - start - stray.length, 0)
    : 0;
  const cutting = cuttingFilters(part.stdout, lineCount - othersCount);
  const filter = cutting.find((each) => each.keeps !== "tail" || !isEndEnough(part, each, reports));
  return filter && `${filter.program} may have hidden a failure of ${nameOf(part)}`;
};

/** A run that is stopped between two packages, or a round of a loop that prints nothing, leaves no trace. */
const checkSilentEnd: PartCheck = (part, { parts, reports }) => {
  if (!isLost(part) || !needsSummary(part, parts)) return undefined;
  if (part.runs === "repeatedly") return `the loop lost the exit codes of ${nameOf(part)}`;
  const hasSeveralSummaries = part.isScript || reports.some((report) => report.hasPartialSummaries);
  const mayBeStopped = part.runs === "background" || part.wrappers.some((name) => name.endsWith("timeout"));
  return hasSeveralSummaries && mayBeStopped ? `${nameOf(part)} may have been stopped early` : undefined;
};

const PART_CHECKS = [checkDestination, checkFilters, checkSilentEnd];

/** Consecutive runs of `go test` or `cargo test` may read as one. Gives how many did, and have an exit code to vouch for them. */
function countMergedRuns(needing: readonly CommandPart[], reports: readonly FoundReport[]): number {
  const runners = new Set(reports.filter((report) => report.hasPartialSummaries).map((report) => report.runner));
  const counts = [...runners].map((runner) => {
    const own = needing.filter((part) => part.program === runner);
    const areVouchedFor = own.every((part) => part.exit === "kept" && part.stdout.to === "us");
    const missing = own.length - reports.filter((report) => report.runner === runner).length;
    return areVouchedFor ? Math.max(0, missing) : 0;
  });
  return counts.reduce((total, count) => total + count, 0);
}

/** An unknown program whose name or arguments suggest that it starts a runner. */
const mayStartRunner = ({ program, args }: CommandPart) =>
  /test|spec|check|\bci\b|\.sh\b/i.test([program, ...args.slice(0, 3).map((word) => word.slice(0, 80))].join(" "));

/**
 * The parts that could have printed a summary. Output does not say whose a summary is, so one vouches for a part that
 * lost its exit code only if there is another for each of the others.
 */
function findSummaryOwners(parts: readonly CommandPart[]): CommandPart[] {
  const needing = new Set(parts.filter((part) => needsSummary(part, parts)));
  const lost = [...needing].filter(isLost);
  const isRival = (part: CommandPart) =>
    part.role === "unknown" &&
    !isLost(part) &&
    part.runs === "once" &&
    reachesUs(part) &&
    lost.some((each) => each.role === "unknown" || mayStartRunner(part));
  return parts.filter((part) => needing.has(part) || isRival(part));
}

function checkSummaryCount({ parts, reports, otherRunCount }: Evidence): string | undefined {
  const needing = findSummaryOwners(parts);
  const [wanted, seen] = [needing.length, reports.length + countMergedRuns(needing, reports) + otherRunCount];
  const unknown = needing.find((part) => part.role === "unknown" && isLost(part));
  // A script may print any number of summaries, so none of them is surely the unknown program's.
  const isBesideScript = needing.some((part) => part !== unknown && part.isScript);
  if (unknown && (seen < wanted || isBesideScript)) return `the exit code of ${nameOf(unknown)} is lost`;
  if (seen >= wanted) return undefined;
  return seen === 0 ? `no summary from ${nameOf(needing[0] as CommandPart)}` : `only ${seen} of ${wanted} runs seen`;
}

/** The lines that no run accounts for. Those before the last run count only where another program printed there. */
function checkOtherOutput({ lines, parts, reports, isWrapperNoise }: LinesWithRuns): string | undefined {
  const lost = parts.filter((part) => isLost(part) && reachesUs(part) && !showsContents(part));
  const other =
    lost.find((part) => part.role === "log") ??
    (parts.filter((part) => needsSummary(part, parts)).length > 1 ? lost[0] : undefined);
  const gaps = reports.map((report, index) => lines.slice(reports[index - 1]?.end ?? 0, report.start));
  const watched = [...(other ? gaps.flat() : []), ...lines.slice(reports.at(-1)?.end)];
  const isFailure = (line: Line) =>
    (isErrorLine(line.text) || FINDING.test(line.text)) &&
    !isWarningLine(line.text) &&
    (!isWrapperNoise(line) || !line.text.startsWith("> "));
  const part = other ?? lost.at(-1);
  return part && watched.some(isFailure)
    ? `an error was printed and the exit code of ${nameOf(part)} is lost`
    : undefined;
}

/** Makefiles ignore the errors of `rm` and `mkdir` as a matter of course. Any other step may have been a run that died. */
function checkIgnoredSteps({ lines }: Evidence): string | undefined {
  const isHousekeeping = (text: string) =>
    parseCommand(text.replace(/^(\w+): .*/, "$1")).every((part) => part.role === "silent" && part.program !== "");
  const step = lines.find(({ text }, index) => {
    const target = text.endsWith("(ignored)") ? IGNORED_STEP.exec(text.slice(0, 500))?.[1] : undefined;
    return target !== undefined && !target.includes("clean") && !isHousekeeping(textAt(lines, index - 1).slice(0, 500));
  });
  return step && `make ignored a failure at line ${step.number}`;
}

/** A recipe such as `pytest || true` loses an exit code as the command itself could, so each of its runs must be seen. */
function checkRecipes({ echoedRunners, reports, otherRunCount }: Evidence): string | undefined {
  const runners = echoedRunners.filter((part) => part.runs === "once");
  const seen = reports.length + otherRunCount;
  return runners.some(isLost) && seen < runners.length ? `only ${seen} of ${runners.length} runs seen` : undefined;
}

/** Most runners fail when they find no test. Beside another run's pass, only the lost exit code would have said so. */
function checkEmptyRuns({ parts, reports }: Evidence, allParts: readonly CommandPart[]): string | undefined {
  const runners = allParts.filter((part) => part.role === "tests");
  if (runners.length < 2 || !parts.some((part) => part.role === "tests" && isLost(part))) return undefined;
  const empty = reports.find(({ counts }) => ranNoTest(counts) && !counts.skipped);
  return empty && `a ${empty.runner} run found no tests`;
}

/** After a failed `cd`, the tests that passed are another folder's. */
function checkFolderChanges({ parts, lineCount }: Evidence): string | undefined {
  const isUnheard = ({ stderr }: CommandPart) => stderr.to !== "us" || cuttingFilters(stderr, lineCount).length > 0;
  const part = parts.find((each) => /^(?:cd|pushd)$/.test(each.program) && isLost(each) && isUnheard(each));
  return part && `${part.program} may have failed unseen`;
}

/** `parts` are those of the whole command, since a complaint may land among another part's lines. */
function checkComplaints({ lines, reports }: LinesWithRuns, parts: readonly CommandPart[]): string | undefined {
  const outside = [0, ...reports.map((report) => report.end)].map((from, index) =>
    lines.slice(from, reports[index]?.start),
  );
  // A script is trusted to fail when a step does, unless its shell is seen to complain and go on.
  const hasScript = parts.some((part) => part.isScript || part.role === "unknown");
  const isInScript = ({ text }: Line) =>
    hasScript && (SHELL_MESSAGE.test(text) || SCRIPT_MESSAGE.test(text.slice(0, 500)));
  const complaint =
    outside.flat().find((line) => isComplaint(line, parts) || isInScript(line)) ??
    reports.flatMap((report) => report.stray).find((line) => isComplaint(line, parts));
  return complaint && `a command failed at line ${complaint.number}`;
}

/** Counts the lines that were set aside from a huge output too. */
export function countSpannedLines(lines: readonly Line[]): number {
  return (lines.at(-1)?.number ?? 0) - (lines[0]?.number ?? 1) + 1;
}

/** The reasons, worded for the status line, with the most telling first. */
export function findDoubts(runs: LinesWithRuns, allParts: readonly CommandPart[], packages?: PackagesBeside): string[] {
  const found = { ...runs, lineCount: countSpannedLines(runs.lines), otherRunCount: 0, ...packages };
  const runnable = found.parts.filter(
    (part) => part.role === "tests" || needsSummary(part, found.parts) || part.role === "log",
  );
  const unfinished = found.reports.find((report) => !report.hasSummary);
  return [
    checkComplaints(found, allParts),
    ...PART_CHECKS.flatMap((check) => runnable.map((part) => check(part, found))),
    unfinished && `the ${unfinished.runner} run has no summary`,
    checkSummaryCount(found),
    checkOtherOutput(found),
    checkEmptyRuns(found, allParts),
    checkIgnoredSteps(found),
    checkRecipes(found),
    checkFolderChanges(found),
  ].filter((doubt) => doubt !== undefined);
}
