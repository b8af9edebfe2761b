/** The room left in a reply: tokens if the caller set a budget, and always characters and lines. */
import { countLines } from "../text/lines.ts";
import { BODY_LIMIT } from "../text/reduction.ts";
import { countFitting, isOverdrawn, minus, type Size } from "../text/size.ts";
import { estimateTokens } from "../text/tokens.ts";

/** Token estimates can be a tenth under the real count, so only this share of a budget is used. */
const ESTIMATE_MARGIN = 0.9;

export function roomFor(maxTokens = Number.POSITIVE_INFINITY): Size {
  return { tokens: maxTokens * ESTIMATE_MARGIN, ...BODY_LIMIT };
}

/** The size of `text` as whole lines. */
export function sizeOfText(text: string): Size {
  if (text === "") return { tokens: 0, characters: 0, lines: 0 };
  return { tokens: estimateTokens(`${text}\n`), characters: text.length + 1, lines: countLines(text) };
}

export function fits(text: string, room: Size): boolean {
  return text.length <= room.characters && !isOverdrawn(minus(room, sizeOfText(text)));
}

/** As many of the first `lines` as fit. */
export function takeFitting(lines: readonly string[], room: Size): string[] {
  return lines.slice(0, countFitting(lines, room, sizeOfText));
}

/** Each block starts a line. A block of exact source keeps its own ending, whether or not that is a newline. */
export function joinBlocks(blocks: readonly string[]): string {
  return blocks
    .map((block, index) => (index === blocks.length - 1 || block.endsWith("\n") ? block : `${block}\n`))
    .join("");
}
