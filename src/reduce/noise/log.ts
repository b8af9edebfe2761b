/** The ways in for output that is neither a test run nor a patch. */
import { type Line, streamLines } from "../../text/lines.ts";
import type { Span } from "../../text/reduction.ts";
import { cutData, dataTokens, keepAll, looksLikeData, looksLikeResults, reduceData } from "../data.ts";
import { sizeOfSpans, type TokenBudget } from "../size.ts";
import { gateBesideData, gateLines } from "./gate.ts";
import { sieveLines } from "./sieve.ts";
import { renderTerminal } from "./terminal.ts";

/** The lines of an output as a terminal would show them. Of a huge output it holds the ends, errors and rare lines. */
export function readScreenLines(chunks: Iterable<string>): Line[] {
  return sieveLines(renderTerminal(streamLines(chunks)));
}

/** For the output of a build, an installer or a service. */
export function reduceLog(lines: readonly Line[], budget: TokenBudget): Span[] {
  return gateLines(lines, budget.maxTokens, { isLog: true, isStrict: budget.isBudgetExplicit });
}

/** For log lines that get a share of a reply, such as those around a test run. Only errors exceed `maxTokens`. */
export function fitLog(lines: readonly Line[], maxTokens: number): Span[] {
  return gateLines(lines, maxTokens);
}

/** For output in which data and a log cannot be told apart. */
export function reduceBesideData(lines: readonly Line[], budget: TokenBudget): Span[] {
  return gateBesideData(lines, dataTokens(budget));
}

/** For a program that we do not know. With `read`, which gives the raw output, data comes back byte for byte. */
export function reduceUnknown(
  lines: readonly Line[],
  context: TokenBudget & { exitCode?: number },
  read?: () => Iterable<string>,
): Span[] {
  if (looksLikeData(lines)) {
    const data = read ? reduceData(read(), context) : cutData(keepAll(lines), dataTokens(context));
    if (context.exitCode === 0 || data.every((span) => span.kind === "kept")) return data;
  }
  if (context.exitCode === 0 && !context.isBudgetExplicit && lines.length < 2000 && looksLikeResults(lines)) {
    const { tokens } = sizeOfSpans(keepAll(lines));
    if (tokens > context.maxTokens / 2 && tokens <= context.maxTokens * 3) return cutData(keepAll(lines), Infinity);
  }
  return gateLines(lines, context.maxTokens, { isStrict: context.isBudgetExplicit });
}
