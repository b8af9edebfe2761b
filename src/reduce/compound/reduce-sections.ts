/** Splits an output into the sections that its parts printed, and gives each the treatment that it would get alone. */

import { areOnlyEchoes, type CommandPart, isChosenOutput } from "../../command/model.ts";
import type { Line } from "../../text/lines.ts";
import type { Span } from "../../text/reduction.ts";
import type { Size } from "../../text/size.ts";
import type { OutputContext, ReadOutput, ReducedOutput } from "../context.ts";
import { keepAll } from "../data.ts";
import { fitLog, reduceBesideData, reduceLog, reduceUnknown } from "../noise/log.ts";
import { isBlank } from "../scan.ts";
import { fitParts, sizeOfSpans } from "../size.ts";
import { expandScripts, findBanners, markHiddenFanOut, wrapperNoiseIn } from "../tests/package-scripts.ts";
import { reduceTests } from "../tests/reduce-tests.ts";
import type { Report } from "../tests/report.ts";
import { summarise } from "../tests/summarise.ts";
import type { TestRun } from "../tests/test-run.ts";
import { mayHaveSkippedPackages, reduceWorkspace } from "../workspaces/reduce-workspace.ts";
import { findEchoedFailures, splitAtEchoes } from "./echoes.ts";
import { fitSections, type SectionToFit } from "./fit-sections.ts";
import { type CommandSection, readSection } from "./read-section.ts";
import { RawRanges } from "./shown-data.ts";
import { mayRunTests, printsData, splitAroundRuns, splitBeforePatch } from "./split-around-runs.ts";

interface Surroundings {
  context: OutputContext;
  raw: RawRanges;
  /** Set when the section is the whole output. */
  read?: ReadOutput;
  /** The raw number of the section's last line. */
  endLine: number;
  /** One over the number of sections that hold a test run. */
  runShare: number;
  /** Some section of the output holds a test run. */
  isBesideRuns: boolean;
}

interface SectionReducer {
  name: string;
  applies(section: CommandSection, context: OutputContext): boolean;
  reduce(section: CommandSection, surroundings: Surroundings): Span[];
}

/** The share of the budget for what a workspace tool printed outside its packages. */
const TOOL_LINES_SHARE = 0.3;

/** Output without tests is sorted by package only when it must be cut. The order of services' logs always matters. */
function isWorthSorting({ workspace, reports, lines }: CommandSection, { maxTokens }: OutputContext): boolean {
  if (!workspace || reports.length > 0) return workspace !== undefined;
  return workspace.output.tool !== "docker compose" && sizeOfSpans(keepAll(lines), maxTokens).tokens > maxTokens;
}

function reducePackages({ workspace, own }: CommandSection, { context, runShare }: Surroundings): Span[] {
  const fitPackages = (room: Size) =>
    workspace ? reduceWorkspace(workspace.output, workspace.tasks, { ...context, room }, runShare) : [];
  const fitOwnLines = (room: Size) => {
    if (own.reports.length > 0) return reduceTests(own, { ...context, room }, runShare / 2);
    const others = own.lines.filter((line) => !isBlank(line.text) && !own.isWrapperNoise(line));
    return fitLog(others, { ...room, tokens: Math.ceil(context.maxTokens * TOOL_LINES_SHARE) });
  };
  return fitParts([fitPackages, fitOwnLines], context.room).flat();
}

/** Beside a test run, a script's banner goes, as it does right before the run. */
function linesToReduce({ lines }: CommandSection, { isBesideRuns }: Surroundings): readonly Line[] {
  if (!isBesideRuns) return lines;
  const isNoise = wrapperNoiseIn(lines, findBanners(lines));
  const kept = lines.filter((line) => !isNoise(line));
  return kept.every((line) => isBlank(line.text)) ? [] : kept;
}

const logContextOf = ({ printing }: CommandSection, { context }: Surroundings) => ({
  ...context,
  isExitCodeLost: printing.some((part) => mayRunTests(part) && part.exit === "lost"),
});

/** The first row that applies reduces the section. */
const SECTION_REDUCERS: readonly SectionReducer[] = [
  {
    name: "echo",
    applies: ({ printing, lines }) => lines.length === 1 && printing.length > 0 && areOnlyEchoes(printing),
    reduce: ({ lines }) => keepAll(lines),
  },
  {
    name: "data",
    applies: ({ printing }) => !areOnlyEchoes(printing) && printing.every(isChosenOutput),
    reduce({ lines, printing }, { raw, endLine, context }) {
      const isPatch = printing.some((part) => part.role === "patch");
      return raw.reduce({ startLine: lines[0]?.number ?? 1, endLine }, isPatch, context);
    },
  },
  {
    name: "data beside other output",
    applies: ({ printing }) => !areOnlyEchoes(printing) && printing.some(printsData),
    reduce: ({ lines }, { context }) => reduceBesideData(lines, context),
  },
  { name: "workspace", applies: isWorthSorting, reduce: reducePackages },
  {
    name: "test runs",
    applies: ({ reports }) => reports.length > 0,
    reduce: ({ own }, { context, runShare }) => reduceTests(own, context, runShare),
  },
  {
    name: "log",
    applies: ({ printing }) =>
      printing.some(mayRunTests) && printing.filter(mayRunTests).every((part) => part.role === "log"),
    reduce: (section, around) => reduceLog(linesToReduce(section, around), logContextOf(section, around)),
  },
  {
    name: "unknown",
    applies: () => true,
    reduce: (section, around) =>
      reduceUnknown(linesToReduce(section, around), logContextOf(section, around), around.read),
  },
];

/** Up to this many sections each get the default budget. More share that much, to stay within the reply limit. */
const MAX_FULL_BUDGETS = 4;

/** The last program that prints or may fail, where the exit code of every test runner is lost. */
function findExitCodeOwner(parts: readonly CommandPart[]): string | undefined {
  const runners = parts.filter((part) => part.role === "tests");
  const [owner, ...others] = parts.filter((part) => part.exit === "kept");
  const isSure = runners.length > 0 && runners.every((part) => part.exit !== "kept") && others.length === 0;
  return isSure ? owner?.program : undefined;
}

function summariseSections(
  sections: readonly CommandSection[],
  lines: readonly Line[],
  parts: readonly CommandPart[],
): TestRun | undefined {
  const reports = sections.flatMap((section) => section.reports);
  if (reports.length === 0) return undefined;
  const run = summarise(reports, [
    ...sections.flatMap((section) => section.doubts),
    ...findEchoedFailures({ lines, parts }),
  ]);
  const outputs = sections.flatMap(({ workspace }) => workspace?.output ?? []);
  return {
    ...run,
    hasProblem: run.hasProblem || outputs.some((output) => output.hasFailed),
    // Most tools stop at the first package that fails. And packages run side by side, so their times do not add up.
    stoppedEarly: run.stoppedEarly || outputs.some(mayHaveSkippedPackages),
    durationSeconds: outputs.length > 0 ? longestSeconds(reports) : run.durationSeconds,
    // A test whose end a filter took did not hang.
    running: parts.some((part) => part.role === "tests" && dropsLaterLines(part)) ? [] : run.running,
    exitCodeOwner: findExitCodeOwner(parts),
  };
}

const dropsLaterLines = ({ stdout }: CommandPart) =>
  stdout.filters.some(({ keeps }) => keeps === "head" || keeps === "some");

const longestSeconds = (reports: readonly Report[]) =>
  reports.reduce((longest, report) => Math.max(longest, report.durationSeconds ?? 0), 0);

/** The share of the budget that each section gets. Data has a budget only where the caller chose one. */
function budgetShareOf(sections: readonly CommandSection[], { isBudgetExplicit }: OutputContext): number {
  const usesBudget = (part: CommandPart) => mayRunTests(part) || (isBudgetExplicit && printsData(part));
  const count = sections.filter(({ printing }) => printing.some(usesBudget)).length;
  return Math.min(1, (isBudgetExplicit ? 1 : MAX_FULL_BUDGETS) / count);
}

/** `lines` are the whole output as a terminal would show it. */
export function reduceSections(
  lines: readonly Line[],
  commandParts: readonly CommandPart[],
  read: ReadOutput,
  context: OutputContext,
): ReducedOutput {
  const parts = expandScripts(commandParts, findBanners(lines)).map((part) => markHiddenFanOut(part, context));
  const sections = splitAtEchoes({ lines, parts })
    .flatMap((printed) => splitAroundRuns(printed, context))
    .flatMap(splitBeforePatch)
    .map((printed) => readSection(printed, parts, context));

  const shown = sections.filter((section) => section.lines.length > 0 || section.reports.length > 0);
  const shared = {
    context: { ...context, maxTokens: Math.ceil(context.maxTokens * budgetShareOf(shown, context)) },
    raw: new RawRanges(read),
    isBesideRuns: shown.some(({ reports }) => reports.length > 0),
    read: shown.length === 1 ? read : undefined,
    runShare: 1 / Math.max(1, shown.filter(({ reports }) => reports.length > 0).length),
  };
  const reduced = shown.map((section, index): SectionToFit => {
    const endLine = (shown[index + 1]?.lines[0]?.number ?? (lines.at(-1)?.number ?? 0) + 1) - 1;
    const reducer = SECTION_REDUCERS.find((each) => each.applies(section, shared.context)) as SectionReducer;
    const reduce = (room: Size) =>
      reducer.reduce(section, { ...shared, endLine, context: { ...shared.context, room } });
    return shown.length > 1 && section.printing.some(printsData) ? { data: reduce(context.room) } : { reduce };
  });
  const reduction = fitSections(reduced, context.room);
  shared.raw.close();
  return { reduction, run: summariseSections(sections, lines, parts) };
}
