/** Finds where a bracket or an `end` is missing by indentation, which still shows what the author meant. */
import type { Extent } from "./capture.ts";

/** A line, the deeper lines after it, and the lines at its own depth that continue or close it. */
interface Block extends Extent {
  indent: number;
  /** How many more brackets it opens than it closes. */
  balance: number;
  children: Block[];
  /** True once a line of its own has closed it, and opened nothing. */
  isClosed?: boolean;
  /** True while its lines are only decorators or a return type, so that the next line still belongs to it. */
  awaitsDefinition: boolean;
}

const STRING = /"(?:[^"\\]|\\.){0,2000}"|'(?:[^'\\]|\\.){0,200}'/g;
const HAS_LIFETIME = /[&<]'\w+\b(?!')/;
const CONTINUES = /^(?:[)\]}]|(?:end|else|elsif|elseif|elif|when|rescue|ensure|after|catch|fi|done|esac)\b)/;
const ENDS = /^(?:end|fi|done|esac)\b/;
/** A decorator, or a return type on a line of its own. */
const LEADS_IN = /^(?:(?:@|#?\[|template\b)[^;{]*|(?!end$)[\w\s*&<>:]*[\w*&>])$/;
const MAX_DEPTH = 100;

const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

const widthOf = (margin: string) => margin.replaceAll("\t", "        ").length;

interface Line {
  indent: number;
  /** Without its margin. */
  text: string;
}

/** True when a line belongs to the block before it, which is as deep: it closes that block, or ends its heading. */
function continuesBlock(line: Line, followsBlankLine: boolean, block: Block, siblings: readonly Block[]): boolean {
  if (/^(?:\{|where\b)/.test(line.text) || (block.awaitsDefinition && block.children.length === 0)) return true;
  if (block.balance <= 0 || block.isClosed || !CONTINUES.test(line.text)) return false;
  // After a blank line, a closer more likely belongs to a namespace whose members are not indented.
  const isFlatNamespace = (each: Block) => each !== block && each.balance > 0 && each.children.length === 0;
  return !(followsBlankLine && siblings.slice(0, 50).some(isFlatNamespace));
}

/** The line with its strings emptied. Rust's lifetimes go first, since their quote opens no string. */
function withoutStrings(line: string): string {
  return (HAS_LIFETIME.test(line) ? line.replace(/'\w+\b(?!')/g, "") : line).replace(STRING, '""').trimEnd();
}

function balanceOf(code: string, needsEnd: RegExp | undefined): number {
  const words = needsEnd ? Number(needsEnd.test(code)) - Number(ENDS.test(code)) : 0;
  return count(code, /[([{]/g) - count(code, /[)\]}]/g) + words;
}

/** Makes the last of the `open` blocks the one that `line` belongs to. The first of them stands for the file. */
function enterBlock(open: Block[], line: Line, start: number, text: string): Block {
  const innermostOpen = () => open.at(-1) as Block;
  while (innermostOpen().indent > line.indent || open.length > MAX_DEPTH) open.pop();
  const last = innermostOpen();
  if (last.indent === line.indent) {
    const followsBlankLine = /\n\s*\n/.test(text.slice(last.end, start));
    if (continuesBlock(line, followsBlankLine, last, open.at(-2)?.children ?? [])) return last;
    open.pop();
  }
  const block: Block = { start, end: start, indent: line.indent, balance: 0, children: [], awaitsDefinition: true };
  innermostOpen().children.push(block);
  open.push(block);
  return block;
}

function readBlocks(text: string, needsEnd: RegExp | undefined): Block[] {
  const root: Block = { start: 0, end: 0, indent: -1, balance: 0, children: [], awaitsDefinition: false };
  const open = [root];
  for (const { 0: line, 1: margin = "", 2: rest = "", index } of text.matchAll(/^([ \t]*)(\S.*)/gm)) {
    const block = enterBlock(open, { indent: widthOf(margin), text: rest }, index, text);
    const code = withoutStrings(rest);
    const change = balanceOf(code, needsEnd);
    for (const each of open) Object.assign(each, { end: index + line.length, balance: each.balance + change });
    block.isClosed = /^(?:\}|end\b)[\w\s;,)*]*$/.test(code) && !/\belse$/.test(code);
    block.awaitsDefinition = LEADS_IN.test(code);
  }
  return root.children;
}

/** A namespace whose members are not indented opens in one block and closes in a later one. Those cancel out. */
function unpaired(siblings: readonly Block[]): Block[] {
  const left: Block[] = [];
  for (const block of siblings.filter(({ balance }) => balance !== 0).slice(0, 1000)) {
    const pairs = (each: Block) => block.balance < 0 && each.balance === -block.balance;
    const bare = left.findLastIndex((each) => pairs(each) && each.children.length === 0);
    const partner = bare === -1 ? left.findLastIndex(pairs) : bare;
    if (partner === -1) left.push(block);
    else left.splice(partner, 1);
  }
  return left;
}

function innermost(block: Block): Block[] {
  const inner = unpaired(block.children);
  const explains = inner.reduce((sum, { balance }) => sum + balance, 0) === block.balance;
  return explains ? inner.flatMap(innermost) : [block];
}

/** `text` has its comments blanked. `needsEnd` matches a line that opens what a word such as `end` closes. */
export function findUnbalancedBlocks(text: string, needsEnd?: string): Extent[] {
  const blocks = readBlocks(text, needsEnd === undefined ? undefined : new RegExp(needsEnd));
  return unpaired(blocks)
    .flatMap(innermost)
    .map(({ start, end }) => ({ start, end }));
}

/** True when a function's body holds a line that, by its indentation, is no longer part of it. */
export function overruns(text: string, start: number, body: Extent): boolean {
  const margin = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", start) + 1, start))?.[0] ?? "";
  return [...text.slice(body.start, body.end).matchAll(/\n([ \t]*)([\w@}].*)/g)].some(([, own = "", line = ""]) => {
    const excess = widthOf(own) - widthOf(margin);
    return CONTINUES.test(line) ? excess < 0 : excess <= 0 && !/^\w+:\s*$/.test(line);
  });
}
