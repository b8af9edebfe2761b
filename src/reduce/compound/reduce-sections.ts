/** Splits an output into the sections that its parts printed, and gives each the treatment that it would get alone. */
import path from "node:path";
import { type CommandPart, isChosenOutput, reachesUs } from "../../command/model.ts";
import { mayShowSavedRun } from "../../command/saved-output.ts";
import type { Line } from "../../text/lines.ts";
import type { Span } from "../../text/reduction.ts";
import type { OutputContext, ReadOutput, ReducedOutput } from "../context.ts";
import { keepAll } from "../data.ts";
import { reduceBesideData, reduceLog, reduceUnknown } from "../noise/log.ts";
import { findDoubts, isComplaint } from "../tests/doubts.ts";
import { findRuns, type LinesWithRuns, type PrintedLines } from "../tests/find-runs.ts";
import { expandScripts, findBanners } from "../tests/package-scripts.ts";
import { reduceTests } from "../tests/reduce-tests.ts";
import { newReport, type Report } from "../tests/report.ts";
import { summarise } from "../tests/summarise.ts";
import { findEchoedFailures, splitAtEchoes } from "./echoes.ts";
import { fitDataSections, RawRanges } from "./shown-data.ts";
import { mayRunTests, printsData, splitAroundRuns } from "./split-around-runs.ts";

interface Section extends LinesWithRuns {
  /** The parts that print here. */
  printing: CommandPart[];
  doubts: string[];
}

interface Surroundings {
  context: OutputContext;
  raw: RawRanges;
  /** Set when the section is the whole output. */
  read?: ReadOutput;
  /** The raw number of the section's last line. */
  endLine: number;
  /** How much of the reply limit the section may fill. */
  replyShare: number;
}

interface SectionReducer {
  name: string;
  applies(section: Section): boolean;
  reduce(section: Section, surroundings: Surroundings): Span[];
}

/** The first row that applies reduces the section. */
const SECTION_REDUCERS: readonly SectionReducer[] = [
  {
    name: "echo",
    applies: ({ printing, lines }) => lines.length <= 1 && printing.every((part) => part.echoed !== undefined),
    reduce: ({ lines }) => keepAll(lines),
  },
  {
    name: "data",
    applies: ({ printing }) => printing.length > 0 && printing.every(isChosenOutput),
    reduce({ lines, printing }, { raw, endLine, context }) {
      const isPatch = printing.some((part) => part.role === "patch");
      return raw.reduce({ startLine: lines[0]?.number ?? 1, endLine }, isPatch, context);
    },
  },
  {
    name: "data beside other output",
    applies: ({ printing }) => printing.some(printsData),
    reduce: ({ lines }, { context }) => reduceBesideData(lines, context),
  },
  {
    name: "test runs",
    applies: ({ reports }) => reports.length > 0,
    reduce: (section, { context, replyShare }) => reduceTests(section, context, replyShare),
  },
  {
    name: "log",
    applies: ({ printing }) =>
      printing.some(mayRunTests) && printing.filter(mayRunTests).every((part) => part.role === "log"),
    reduce: ({ lines }, { context }) => reduceLog(lines, context),
  },
  {
    name: "unknown",
    applies: () => true,
    reduce: ({ lines }, { context, read }) => reduceUnknown(lines, context, read),
  },
];

/** Up to this many sections each get the default budget. More share that much, to stay within the reply limit. */
const MAX_FULL_BUDGETS = 4;

/** After `cd api`, a runner's relative paths start there. A `cd` that failed or left the project changes nothing. */
function setFolders({ parts, reports, lines }: LinesWithRuns, cwd: string | undefined): void {
  const [folder, ...others] = new Set(parts.filter(mayRunTests).map((part) => part.folder));
  if (folder === undefined || others.length > 0 || lines.slice(0, 20).some((line) => isComplaint(line, parts))) return;
  const relative = path.isAbsolute(folder) && cwd ? path.relative(cwd, folder) : folder;
  if (relative === "" || relative.startsWith(".") || path.isAbsolute(relative)) return;
  for (const failure of reports.flatMap((report) => report.failures)) {
    if (!path.isAbsolute(failure.folder ?? "")) failure.folder = path.posix.join(relative, failure.folder ?? "");
  }
}

function readSection(printed: PrintedLines, allParts: readonly CommandPart[], context: OutputContext): Section {
  const { parts } = printed;
  const printing = parts.filter(reachesUs);
  const withoutRuns = { ...printed, reports: [], isRunnerAlone: false, isWrapperNoise: () => false };
  // A failure's exit code may be that of any later part.
  const exitCode = context.exitCode === 0 || printing.at(-1) === allParts.at(-1) ? context.exitCode : undefined;
  const found: LinesWithRuns = parts.some(mayRunTests) ? findRuns(printed, { ...context, exitCode }) : withoutRuns;
  if (found.reports.length > 0 && parts.some(mayShowSavedRun)) {
    // `splitAroundRuns` could not tell the live runs from those in the file, so no count or failure can be trusted.
    const isRunSure = printing.some((part) => part.role === "tests");
    const reports: Report[] = isRunSure ? [newReport(found.reports[0]?.runner ?? "", 0, printed.lines.length)] : [];
    return {
      ...found,
      printing,
      reports,
      doubts: isRunSure ? ["the run cannot be told from the file shown with it"] : [],
    };
  }
  setFolders(found, context.cwd);
  return { ...found, printing, doubts: findDoubts(found, allParts) };
}

/** The last program that prints or may fail, where the exit code of every test runner is lost. */
function findExitCodeOwner(parts: readonly CommandPart[]): string | undefined {
  const runners = parts.filter((part) => part.role === "tests");
  const [owner, ...others] = parts.filter((part) => part.exit === "kept");
  const isSure = runners.length > 0 && runners.every((part) => part.exit !== "kept") && others.length === 0;
  return isSure ? owner?.program : undefined;
}

/** `lines` are the whole output as a terminal would show it. */
export function reduceSections(
  lines: readonly Line[],
  commandParts: readonly CommandPart[],
  read: ReadOutput,
  context: OutputContext,
): ReducedOutput {
  const parts = expandScripts(commandParts, findBanners(lines));
  const sections = splitAtEchoes({ lines, parts })
    .flatMap((printed) => splitAroundRuns(printed, context))
    .map((printed) => readSection(printed, parts, context));

  const shown = sections.filter((section) => section.lines.length > 0);
  const sharing = shown.filter(({ printing }) =>
    printing.some(context.isBudgetExplicit ? printsMuch : mayRunTests),
  ).length;
  const budgetShare = Math.min(1, (context.isBudgetExplicit ? 1 : MAX_FULL_BUDGETS) / sharing);
  const raw = new RawRanges(read);
  const reduced = shown.map((section, index) => {
    const reducer = SECTION_REDUCERS.find((each) => each.applies(section)) as SectionReducer;
    const spans = reducer.reduce(section, {
      context: { ...context, maxTokens: Math.ceil(context.maxTokens * budgetShare) },
      raw,
      read: shown.length === 1 ? read : undefined,
      endLine: (shown[index + 1]?.lines[0]?.number ?? (lines.at(-1)?.number ?? 0) + 1) - 1,
      replyShare: 1 / Math.max(1, shown.filter(({ reports }) => reports.length > 0).length),
    });
    return { spans, isData: shown.length > 1 && section.printing.some(printsData) };
  });
  raw.close();

  const reports = sections.flatMap((section) => section.reports);
  if (reports.length === 0) return { reduction: fitDataSections(reduced) };
  const doubts = [...sections.flatMap((section) => section.doubts), ...findEchoedFailures({ lines, parts })];
  const run = { ...summarise(reports, doubts), exitCodeOwner: findExitCodeOwner(parts) };
  return { reduction: fitDataSections(reduced), run };
}

const printsMuch = (part: CommandPart) => printsData(part) || mayRunTests(part);
