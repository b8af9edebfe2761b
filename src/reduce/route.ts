/** The way in for all command output: tells data, test runs and logs apart and picks their reducer. */
import stripAnsi from "strip-ansi";
import { type Line, streamLines } from "../text/lines.ts";
import { BODY_LIMIT, type Reduction } from "../text/reduction.ts";
import { kindOfCommand } from "./command-kind.ts";
import type { OutputContext } from "./context.ts";
import { cutData, holdEnds, keepAll, looksLikeData, looksLikeMarkdown, looksLikeResults } from "./data.ts";
import { foldGeneratedFiles } from "./diff/fold-generated.ts";
import { gateBesideData, gateLines } from "./noise/gate.ts";
import { sieveLines } from "./noise/sieve.ts";
import { renderTerminal } from "./noise/terminal.ts";
import { sizeOf } from "./size.ts";
import { reduceTests } from "./tests/reduce-tests.ts";
import type { TestRun } from "./tests/test-run.ts";

export interface ReducedOutput {
  reduction: Reduction;
  run?: TestRun;
}

/** A larger patch is cut as any data is, with nothing folded. */
const MAX_PATCH_LINES = 500_000;

/** Rows of results look alike, and each is a fact. Output that may be such rows is whole up to this many budgets. */
const RESULTS_STRETCH = 3;

/** Gives the decoded output in order, cut anywhere, from its start each time. It may total 256 MB. */
export type ReadOutput = () => Iterable<string>;

function readPatch(read: ReadOutput): Line[] | undefined {
  const lines: Line[] = [];
  for (const text of streamLines(read())) {
    if (lines.push({ number: lines.length + 1, text: stripAnsi(text) }) > MAX_PATCH_LINES) return undefined;
  }
  return lines;
}

export function reduceOutput(read: ReadOutput, context: OutputContext): ReducedOutput {
  const kind = kindOfCommand(context.command);
  const dataTokens = context.isBudgetExplicit ? context.maxTokens : Infinity;
  const asData = () => cutData(keepAll(holdEnds(streamLines(read()))), dataTokens);
  if (kind === "patch") {
    const patch = readPatch(read);
    return { reduction: patch ? cutData(foldGeneratedFiles(patch, context.command ?? ""), dataTokens) : asData() };
  }
  if ((kind === "data" || kind === "filtered") && !context.expectsTests) return { reduction: asData() };

  const lines = sieveLines(renderTerminal(streamLines(read())));
  const isDocument = kind === "unknown" && context.exitCode === 0 && !context.expectsTests && looksLikeMarkdown(lines);
  if (isDocument) return { reduction: asData() };
  const tests = reduceTests(lines, context, kind === "mixed");
  if (kind === "filtered") return { run: tests?.run, reduction: asData() };
  if (tests) return tests;
  if (kind === "mixed") return { reduction: gateBesideData(lines, dataTokens) };
  // A failed command's output is not cut blindly, since its error could lie anywhere.
  const isData = kind !== "log" && looksLikeData(lines);
  const data = isData ? asData() : undefined;
  if (data && (context.exitCode === 0 || data.every((span) => span.kind === "kept"))) return { reduction: data };
  if (kind === "unknown" && context.exitCode === 0 && !context.isBudgetExplicit) {
    const room = context.maxTokens * RESULTS_STRETCH;
    const whole = lines.length <= BODY_LIMIT.lines ? keepAll(lines) : undefined;
    const tokens = whole ? sizeOf(whole, room).tokens : Infinity;
    if (whole && tokens > context.maxTokens / 2 && tokens <= room && looksLikeResults(lines))
      return { reduction: cutData(whole, Infinity) };
  }
  return {
    reduction: gateLines(lines, context.maxTokens, { isLog: kind === "log", isStrict: context.isBudgetExplicit }),
  };
}
