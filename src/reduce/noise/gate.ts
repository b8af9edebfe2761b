/** The generic gate: drops noise from log lines, then cuts them to a budget. */
import type { Line } from "../../text/lines.ts";
import { type Span, selectLines } from "../../text/reduction.ts";

/** `lines` are as a terminal would show them. Error lines may exceed `maxTokens`. */
export function gateLines(lines: readonly Line[], maxTokens: number): Span[] {
  const edge = maxTokens / 40;
  return selectLines(lines, (line, index) => index < edge || index >= lines.length - edge || /error/i.test(line.text));
}
