/** The ways in for output that is neither a test run nor a patch. */

import type { Line } from "../../text/lines.ts";
import type { Span } from "../../text/reduction.ts";
import type { Size } from "../../text/size.ts";
import { dataRoom, fitData, keepAll, reduceData } from "../data.ts";
import { dataFormatOf } from "../data-formats.ts";
import type { OutputBudget } from "../size.ts";
import { shortenPath } from "../tests/frames.ts";
import { type LogEntry, readEntries } from "./entries.ts";
import { fitEntries } from "./fit.ts";
import { omitNoiseRuns } from "./format-entry.ts";
import { revealControls } from "./invisible.ts";
import { sampleLines } from "./sample.ts";
import { playOnTerminal } from "./terminal.ts";

type LogContext = OutputBudget & {
  exitCode?: number;
  cwd?: string;
  /** A `;` or a pipe took the exit code of what printed these lines. */
  isExitCodeLost?: boolean;
};

/**
 * An agent that misses a row of results asks again, which costs more than the rows would have. So lines that may be
 * results are cut only where that saves at least as much as the default budget shows.
 */
const RESULT_BUDGET_MULTIPLIER = 2;

/** Beside data, a shorter run of noise may be a part of that data. */
const MIN_NOISE_BESIDE_DATA = 6;
/** About what a reply can hold. */
const REPLY_TOKENS = 10_000;

/** How much of an unknown program's output is searched for noise and diagnostics, and the share that makes it a log. */
const TOOL_OUTPUT = { sampledLines: 2000, share: 0.3 };

/** The lines of an output as a terminal would show them. Of a huge output it holds the ends, errors and rare lines. */
export function readScreenLines(chunks: Iterable<string>): Line[] {
  const lines = sampleLines(chunks);
  // A BOM would keep parsers from knowing the first line. Where nothing is cut, the raw text is shown with it.
  if (lines[0]) lines[0].text = lines[0].text.replace(/^\ufeff/, "");
  return [...playOnTerminal(revealControls(lines))];
}

/** Places under `cwd` are given from there. Linters that print absolute paths repeat them for every problem. */
function shortenPlaces(entries: LogEntry[], cwd: string | undefined): LogEntry[] {
  for (const { diagnostic } of cwd ? entries : []) {
    if (diagnostic) diagnostic.place = shortenPath(diagnostic.place, cwd);
  }
  return entries;
}

/** Where a command failed, its errors are its result. Where it shows none, its lines are: the files that a formatter flags. */
function tokensForResults(entries: readonly LogEntry[], { maxTokens, isBudgetExplicit, exitCode }: LogContext): number {
  if (isBudgetExplicit || (exitCode !== 0 && entries.some((entry) => entry.role === "error"))) return maxTokens;
  return Math.max(maxTokens * RESULT_BUDGET_MULTIPLIER, exitCode ? REPLY_TOKENS : 0);
}

/** For the output of a build, an installer or a service. */
export function reduceLog(lines: readonly Line[], context: LogContext): Span[] {
  const { maxTokens, isBudgetExplicit, exitCode, cwd, room } = context;
  const mayHaveFailed = exitCode !== 0 || context.isExitCodeLost;
  const entries = shortenPlaces(readEntries(lines, mayHaveFailed), cwd);
  const resultTokens = tokensForResults(entries, context);
  return fitEntries(entries, { maxTokens, resultTokens, isStrict: isBudgetExplicit, room, mayHaveFailed });
}

/** For log lines that get a share of a reply, such as those around a test run. Only errors exceed the tokens of `room`. */
export function fitLog(lines: readonly Line[], room: Size, { mayHaveFailed = false } = {}): Span[] {
  const limits = { maxTokens: room.tokens, resultTokens: room.tokens, isStrict: false, foldsTraces: true, room };
  return fitEntries(readEntries(lines, mayHaveFailed), { ...limits, mayHaveFailed });
}

/** For output in which data and a log cannot be told apart. While it fits, only long runs of noise go. */
export function reduceBesideData(lines: readonly Line[], budget: OutputBudget): Span[] {
  const spans = omitNoiseRuns(lines, MIN_NOISE_BESIDE_DATA);
  const data = fitData(spans, budget);
  const isWhole = data.every((span, index) => span.kind === spans[index]?.kind);
  return isWhole ? data : fitLog(lines, { ...budget.room, tokens: Math.min(dataRoom(budget).tokens, REPLY_TOKENS) });
}

/** Build steps line up as a table's rows do, and a linter's snippets look like code. */
function isToolOutput(lines: readonly Line[]): boolean {
  const sample = lines.slice(0, TOOL_OUTPUT.sampledLines);
  const recognised = readEntries(sample).filter((entry) => entry.noise || entry.diagnostic);
  return recognised.reduce((sum, entry) => sum + entry.lines.length, 0) > sample.length * TOOL_OUTPUT.share;
}

/** For a program that we do not know. With `read`, which gives the raw output, data comes back byte for byte. */
export function reduceUnknown(lines: readonly Line[], context: LogContext, read?: () => Iterable<string>): Span[] {
  const format = dataFormatOf(lines);
  if (!format || (format !== "document" && isToolOutput(lines))) return reduceLog(lines, context);
  const data = read ? reduceData(read(), context) : fitData(keepAll(lines), context);
  if (data.every((span) => span.kind === "kept")) return data;
  // A blind cut could take a table's odd row, or the error of a command that failed.
  return format === "table" || context.exitCode !== 0 ? reduceLog(lines, context) : data;
}
