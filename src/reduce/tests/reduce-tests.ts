/** Recognises a test run in command output and reduces it. */
import type { Line } from "../../text/lines.ts";
import type { Reduction } from "../../text/reduction.ts";
import type { OutputContext } from "../context.ts";
import type { TestRun } from "./test-run.ts";

/** `lines` are as a terminal would show them. Gives undefined when no runner is recognised. */
export function reduceTests(
  _lines: readonly Line[],
  _context: OutputContext,
): { run: TestRun; reduction: Reduction } | undefined {
  return undefined;
}
