/** The way in for all command output: tells data, test runs and logs apart and picks their reducer. */
import stripAnsi from "strip-ansi";
import { numberLines } from "../text/lines.ts";
import type { Reduction } from "../text/reduction.ts";
import type { OutputContext } from "./context.ts";
import { gateLines } from "./noise/gate.ts";
import { reduceTests } from "./tests/reduce-tests.ts";
import type { TestRun } from "./tests/test-run.ts";

export interface ReducedOutput {
  reduction: Reduction;
  run?: TestRun;
}

/** `chunks` are the decoded output in order, cut anywhere. They can be read only once and may total 256 MB. */
export function reduceOutput(chunks: Iterable<string>, context: OutputContext): ReducedOutput {
  const lines = numberLines(stripAnsi([...chunks].join("")).replaceAll("\r\n", "\n"));
  return reduceTests(lines, context) ?? { reduction: gateLines(lines, context.maxTokens) };
}
