/** Narrows the unchanged lines around the changes of a patch, to none or to one beside each short change. */
import { type Hunk, kindOfLine } from "./parse-patch.ts";

/** A change that removes and adds no more lines than this is hard to place without its neighbours. */
const MAX_SHORT_CHANGE_LINES = 2;
/** A longer neighbour is data or minified code, and would cost more than it tells. */
const MAX_CONTEXT_CHARACTERS = 200;

/** Consecutive changed lines, or one unchanged line. Either may hold git's remark on a missing final newline. */
interface Block {
  texts: string[];
  added: number;
  removed: number;
  /** The new file's line that the block starts at, or for a pure removal the line after it. */
  line: number;
}

const isChange = (block: Block) => block.added + block.removed > 0;

const isShortChange = (block: Block | undefined) =>
  block !== undefined && isChange(block) && Math.max(block.added, block.removed) <= MAX_SHORT_CHANGE_LINES;

function toBlocks(hunk: Hunk): Block[] {
  const blocks: Block[] = [];
  let line = hunk.startLine;
  for (const text of hunk.texts) {
    const kind = kindOfLine(text, hunk);
    let block = blocks.at(-1);
    if (!block || kind === "unchanged" || (kind !== "remark" && !isChange(block))) {
      block = { texts: [], added: 0, removed: 0, line };
      blocks.push(block);
    }
    block.texts.push(text);
    if (kind === "added" || kind === "removed") block[kind]++;
    if (kind === "added" || kind === "unchanged") line++;
  }
  return blocks;
}

function toHunk(blocks: readonly Block[], parents: number | undefined): Hunk {
  const isPureRemoval = blocks.every((block) => block.removed > 0 && block.added === 0);
  const startLine = (blocks[0]?.line ?? 1) - (isPureRemoval ? 1 : 0);
  return { startLine, parents, texts: blocks.flatMap((block) => block.texts) };
}

/** `hunk` has at least one line of context. It is split wherever an unchanged line is dropped. */
export function narrowContext(hunk: Hunk, placesShortChanges: boolean): Hunk[] {
  const blocks = toBlocks(hunk);
  const isWanted = ({ texts: [text = ""] }: Block, index: number) =>
    text.length <= MAX_CONTEXT_CHARACTERS && (isShortChange(blocks[index - 1]) || isShortChange(blocks[index + 1]));
  const groups: Block[][] = [[]];
  for (const [index, block] of blocks.entries()) {
    if (isChange(block) || (placesShortChanges && isWanted(block, index))) groups.at(-1)?.push(block);
    else groups.push([]);
  }
  return groups.filter((group) => group.length > 0).map((group) => toHunk(group, hunk.parents));
}

/** The new file's line of a hunk's first change. For a pure removal, it is the line before. */
export function firstChangedLine(hunk: Hunk): number {
  const blocks = toBlocks(hunk);
  const first = blocks.find(isChange);
  if (!first || blocks.length === 1) return hunk.startLine;
  return first.added > 0 ? first.line : first.line - 1;
}
