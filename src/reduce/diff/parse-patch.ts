/** Reads git's patches. Unlike `diff`'s own parser, it takes merge conflicts, commit headers and a cut-off end. */
import type { Line } from "../../text/lines.ts";

export interface Hunk {
  /** In the new file. For a pure removal, the line before it. */
  startLine: number;
  /** Verbatim, with their signs. */
  texts: string[];
  /** How many columns of signs each line has: more than one only in a merge conflict. */
  parents?: number;
  symbol?: string;
}

export interface FileDiff {
  path: string;
  oldPath?: string;
  /** `new`, `deleted`, `binary`, `conflict`, `mode 100644 → 100755`, and the like. */
  notes: string[];
  hunks: Hunk[];
  added: number;
  removed: number;
  /** The ids of the old and the new contents. */
  oldBlob?: string;
  blob?: string;
  /** The raw lines after the `diff` line. */
  body: Line[];
}

const HEAD = /^diff --(git|cc|combined) (.+)$|^\* Unmerged path (.+)$/s;
const HUNK = /^(@{2,8}) (?:-\d+(?:,\d+)? )+\+(\d+)(?:,\d+)? @@/;
const HEADER =
  /^(?:(?:old|new|new file|deleted file) mode|mode|index|(?:dis)?similarity index|(?:rename|copy) (?:from|to)|Binary files|---|\+\+\+) /;
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** Git puts a name with unusual characters in C's quotes. */
function unquote(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  return name.slice(1, -1).replace(/(?:\\[0-3][0-7]{2})+|\\(.)/g, (octals, letter?: string) => {
    if (letter !== undefined) return ESCAPES[letter] ?? letter;
    return Buffer.from(octals.match(/\d+/g)?.map((digits) => Number.parseInt(digits, 8)) ?? []).toString();
  });
}

export function newChange(path: string, ...notes: string[]): FileDiff {
  return { path, notes, hunks: [], added: 0, removed: 0, body: [] };
}

/** Whether the hunks hold all of the file, and so need no line numbers. */
export function isWholeFile({ notes }: FileDiff): boolean {
  return notes.some((note) => /^(?:new|deleted|untracked|submodule)\b/.test(note));
}

/** A remark is git's `\ No newline at end of file`, which belongs to the line before it. */
export function kindOfLine(text: string, hunk?: Hunk): "added" | "removed" | "unchanged" | "remark" {
  if (text.startsWith("\\")) return "remark";
  const signs = text.slice(0, hunk?.parents ?? 1);
  if (signs.includes("+")) return "added";
  return signs.includes("-") ? "removed" : "unchanged";
}

/** Adds a line to the file's last hunk, and counts it. */
export function addHunkLine(file: FileDiff, text: string): void {
  const hunk = file.hunks.at(-1);
  const kind = kindOfLine(text, hunk);
  hunk?.texts.push(text);
  if (kind === "added" || kind === "removed") file[kind]++;
}

function readHead(text: string): FileDiff | undefined {
  const [, form, names = "", unmerged] = HEAD.exec(text) ?? [];
  if (unmerged !== undefined) return newChange(unquote(unmerged), "conflict");
  if (form === undefined) return undefined;
  if (form !== "git") return newChange(unquote(names), "conflict");
  // Both halves name the same file, whatever spaces it holds. A rename is corrected by its own header.
  return newChange(unquote(names.slice(Math.ceil(names.length / 2))).replace(/^\w\//, ""));
}

function readHeader(text: string, file: FileDiff): void {
  const [, word = "", value = ""] = /^(\w+ (?:mode|from|to|file mode|files)|index) (.*)$/s.exec(text) ?? [];
  if (word === "new file mode") file.notes.push(value === "100644" ? "new" : `new, mode ${value}`);
  else if (word === "deleted file mode") file.notes.push("deleted");
  else if (word === "old mode") file.notes.push(`mode ${value}`);
  else if (word === "new mode") file.notes.push(`${file.notes.pop()} → ${value}`);
  else if (word === "Binary files") file.notes.push("binary");
  else if (word.endsWith(" from")) file.oldPath = unquote(value);
  else if (word.endsWith(" to")) file.path = unquote(value);
  else if (word === "index") [, file.oldBlob, file.blob] = /^(\w+)[\w,]*\.\.(\w+)/.exec(value) ?? [];
  if (/(?:^| )160000$/.test(value) && /mode$|^index$/.test(word)) file.notes.push("submodule");
}

/** False for a line that is no part of the file's patch, such as the next commit's header. */
function readBodyLine(text: string, file: FileDiff): boolean {
  const [, ats, start] = HUNK.exec(text) ?? [];
  const isInHunk = file.hunks.length > 0;
  if (ats) file.hunks.push({ startLine: Number(start), parents: ats.length - 1, texts: [] });
  else if (isInHunk && /^[-+ \\]/.test(text)) addHunkLine(file, text);
  else if (!isInHunk && HEADER.test(text)) readHeader(text, file);
  else return false;
  return true;
}

export function parsePatch(lines: readonly Line[]): FileDiff[] {
  const files: FileDiff[] = [];
  let file: FileDiff | undefined;
  for (const line of lines) {
    const next = readHead(line.text);
    if (next) files.push(next);
    if (!next && file && readBodyLine(line.text, file)) file.body.push(line);
    else file = next;
  }
  return files;
}
