/** Reads git's patches. Unlike `diff`'s own parser, it takes merge conflicts, commit headers and a cut-off end. */
import type { Line } from "../../text/lines.ts";

export interface Hunk {
  /** In the new file. For a pure removal, the line before it. */
  startLine: number;
  /** Verbatim, with their signs. */
  texts: string[];
  symbol?: string;
}

export interface FileChange {
  path: string;
  oldPath?: string;
  /** `new`, `deleted`, `binary`, `conflict`, `mode 100644 → 100755`, and the like. */
  notes: string[];
  hunks: Hunk[];
  added: number;
  removed: number;
  /** The id of the new contents. */
  blob?: string;
  /** The raw lines after the `diff` line. */
  body: Line[];
}

const HEAD = /^diff --(git|cc|combined) (.+)$|^\* Unmerged path (.+)$/;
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

export function newChange(path: string, ...notes: string[]): FileChange {
  return { path, notes, hunks: [], added: 0, removed: 0, body: [] };
}

function readHead(text: string): FileChange | undefined {
  const [, form, names = "", unmerged] = HEAD.exec(text) ?? [];
  if (unmerged !== undefined) return newChange(unquote(unmerged), "conflict");
  if (form === undefined) return undefined;
  if (form !== "git") return newChange(unquote(names), "conflict");
  // Both halves name the same file, whatever spaces it holds. A rename is corrected by its own header.
  return newChange(unquote(names.slice(Math.ceil(names.length / 2))).replace(/^\w\//, ""));
}

function readHeader(text: string, file: FileChange): void {
  const [, word = "", value = ""] = /^(\w+ (?:mode|from|to|file mode|files)|index) (.*)$/.exec(text) ?? [];
  if (word === "new file mode") file.notes.push(value === "100644" ? "new" : `new, mode ${value}`);
  else if (word === "deleted file mode") file.notes.push("deleted");
  else if (word === "old mode") file.notes.push(`mode ${value}`);
  else if (word === "new mode") file.notes.push(`${file.notes.pop()} → ${value}`);
  else if (word === "Binary files") file.notes.push("binary");
  else if (word.endsWith(" from")) file.oldPath = unquote(value);
  else if (word.endsWith(" to")) file.path = unquote(value);
  else if (word === "index") file.blob = /\.\.(\w+)/.exec(value)?.[1];
  if (value.endsWith("160000")) file.notes.push("submodule");
}

export function parsePatch(lines: readonly Line[]): FileChange[] {
  const files: FileChange[] = [];
  let file: FileChange | undefined;
  let signs = 1;
  for (const line of lines) {
    const { text } = line;
    const head = readHead(text);
    const [, ats, start] = HUNK.exec(text) ?? [];
    const hunk = file?.hunks.at(-1);
    if (head) files.push(head);
    if (head || !file) {
      file = head;
      continue;
    }
    if (ats) {
      signs = ats.length - 1;
      file.hunks.push({ startLine: Number(start), texts: [] });
    } else if (hunk && /^[-+ \\]/.test(text)) {
      hunk.texts.push(text);
      if (text.slice(0, signs).includes("+")) file.added++;
      else if (text.slice(0, signs).includes("-")) file.removed++;
    } else if (!hunk && HEADER.test(text)) {
      readHeader(text, file);
    } else {
      file = undefined;
    }
    file?.body.push(line);
  }
  return files;
}
