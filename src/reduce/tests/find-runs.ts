/** Finds the test runs in an output, in order. The first signature wins, so a run that a test prints stays inside its own. */
import { type CommandPart, reachesUs } from "../../command/model.ts";
import type { Line } from "../../text/lines.ts";
import type { OutputContext } from "../context.ts";
import { anyAtStart, compileOnce, isBlank, seek, textAt } from "../scan.ts";
import { clipBeside } from "./message.ts";
import { findBanners, findEchoedRunners, wrapperNoiseIn } from "./package-scripts.ts";
import type { Report, Runner, Sighting } from "./report.ts";
import { RUNNERS } from "./runners/index.ts";

export interface FoundReport extends Report {
  /** The index of the first line that is surely the run's. A parser only guesses at those between `start` and this. */
  sightedAt?: number;
  hasPartialSummaries?: boolean;
}

/** Consecutive lines of output, and the parts of the command that printed them. */
export interface PrintedLines {
  lines: readonly Line[];
  parts: readonly CommandPart[];
}

export interface LinesWithRuns extends PrintedLines {
  reports: FoundReport[];
  /** The calls of test runners that `make` or its like printed. */
  echoedRunners: readonly CommandPart[];
  /** Nothing but test runners printed here, so whatever precedes a run is that runner's own noise. */
  isRunnerAlone: boolean;
  isWrapperNoise(line: Line): boolean;
}

/** Parsers see no longer line, which bounds what any pattern can cost. JSON reports are not matched but parsed. */
const MAX_PARSED_CHARACTERS = 4000;

function clipForParsing(line: Line, index: number, lines: readonly Line[]): Line {
  if (line.text.length <= MAX_PARSED_CHARACTERS || line.text.startsWith('{"')) return line;
  const neighbours = [lines[index - 1]?.text, lines[index + 1]?.text];
  return { ...line, text: clipBeside(line.text, neighbours, MAX_PARSED_CHARACTERS) };
}

const signaturesOf = (runners: readonly Runner[]) => anyAtStart(runners.map((runner) => runner.signature));
const anySignature = compileOnce(signaturesOf(RUNNERS));

type Search = Omit<Sighting, "at" | "floor">;

/** Asks every runner, or `only` that one. */
function readReports(sighting: Search, only?: Runner): FoundReport[] {
  const { lines } = sighting;
  const reports: FoundReport[] = [];
  let runners = only ? [only] : RUNNERS;
  let signatures = only ? signaturesOf(runners) : anySignature();
  let floor = 0;
  for (let at = seek(lines, 0, signatures); at < lines.length; at = seek(lines, Math.max(at, floor), signatures)) {
    const runner = runners.find((each) => each.signature.test(textAt(lines, at)));
    if (!runner) break;
    const report = runner.read({ ...sighting, at, floor });
    if (report) {
      floor = Math.max(report.end, at + 1);
      reports.push({ ...report, end: floor, sightedAt: at, hasPartialSummaries: runner.hasPartialSummaries });
    } else {
      runners = runners.filter((each) => each !== runner);
      signatures = signaturesOf(runners);
    }
  }
  return reports;
}

/** Where the command names its one runner, what looks like another runner's summary was printed by a test. */
function readOnlyRun(sighting: Search): FoundReport[] {
  const words = sighting.command.split(" ");
  const isNamed = ({ runner }: Report) => words.includes(runner.replace(/:test$/, ""));
  const reports = readReports(sighting);
  if (reports.every(isNamed)) return reports;
  for (const runner of RUNNERS) {
    const own = readReports(sighting, runner);
    if (own.length > 0 && own.every(isNamed)) return own;
  }
  return reports;
}

/** With several runners, one whose exit code is lost may have printed only an error, which is no noise of the next. */
function isRunnerAlone(parts: readonly CommandPart[]): boolean {
  const printing = parts.filter(reachesUs);
  const areRunners = printing.length > 0 && printing.every((part) => part.role === "tests" && !part.isScript);
  return areRunners && (printing.length === 1 || printing.every((part) => part.exit === "kept"));
}

/** Parsers read their runner's flags from this. The flags of `sed -n` or `ls -l` beside it would mislead them. */
function commandTextOf(parts: readonly CommandPart[]): string {
  const runnable = parts.filter((part) => part.role === "tests" || part.role === "log" || part.role === "unknown");
  return runnable
    .map(({ wrappers, program, args }) => [...wrappers, program, ...args].join(" "))
    .join("\n")
    .slice(0, 4000);
}

export function findRuns({ lines, parts }: PrintedLines, context: OutputContext): LinesWithRuns {
  const banners = findBanners(lines);
  // What a `pretest` script prints comes before the run, and is not the runner's.
  const isAlone = isRunnerAlone(parts) && !banners.some(({ name }) => /^(?:pre|post)/.test(name ?? ""));
  const [only, ...others] = parts.filter(reachesUs);
  const isOnlyRun = isAlone && others.length === 0 && only?.runs === "once" && !only.fansOut;
  const exitCode = isOnlyRun && only.exit === "kept" ? context.exitCode : undefined;
  const isWrapperNoise = wrapperNoiseIn(lines, banners);
  // A parser would take the banner of the script that started its runner for a print of the first test.
  const opening = seek(lines, 0, (text, index) => !isBlank(text) && !isWrapperNoise(lines[index] as Line));
  const echoedRunners = findEchoedRunners(lines, parts);
  const search = {
    lines: lines.map((line, index) => (index < opening ? { ...line, text: "" } : clipForParsing(line, index, lines))),
    command: commandTextOf([...parts, ...echoedRunners]),
    isAlone,
    isOnlyRun,
    exitCode,
  };
  const reports = isOnlyRun ? readOnlyRun(search) : readReports(search);
  return { lines, parts, reports, echoedRunners, isRunnerAlone: isAlone, isWrapperNoise };
}
