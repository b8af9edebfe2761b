/** The room left in a reply: tokens if the caller set a budget, and always the host's limit. */
import { countLines } from "../text/lines.ts";
import { bodyRoom } from "../text/reply-limit.ts";
import { asciiSize, countFitting, isWithin, type Size, sizeOfRow } from "../text/size.ts";
import { estimateTokens } from "../text/tokens.ts";

/** Token estimates can be a tenth under the real count, so only this share of a budget is used. */
const ESTIMATE_MARGIN = 0.9;

export function roomFor(replyLimit: Size, maxTokens = Number.POSITIVE_INFINITY): Size {
  return { ...bodyRoom(replyLimit), tokens: maxTokens * ESTIMATE_MARGIN };
}

/** The size of `text` as whole lines. */
export function sizeOfText(text: string): Size {
  return text === "" ? asciiSize(0) : { ...sizeOfRow(text, estimateTokens(`${text}\n`)), lines: countLines(text) };
}

export function fits(text: string, room: Size): boolean {
  return text.length <= room.characters && isWithin(sizeOfText(text), room);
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
