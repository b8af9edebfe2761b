/** Reads the diagnostics of compilers and linters: tsc, eslint, ruff, mypy, rustc, gcc, clang, javac and go vet. */
import type { Line } from "../../text/lines.ts";
import { isBlank, seek, textAt } from "../scan.ts";

export interface Diagnostic {
  severity: "error" | "warning";
  /** As printed: `a.c:3:9` or `a.ts(3,9)`. */
  place: string;
  /** With its severity and code. */
  message: string;
  /** Set where the first raw line lacks the place, so that only `place` and `message` together tell it. */
  isSplit: boolean;
  /** How many lines of preamble come before the message. */
  head?: number;
  /** For an error inside a template, the line that names the code which used it. */
  origin?: Line;
}

const ONE_LINE =
  /^(?:\[(ERROR|WARNING)\] |vet: )?((?:[A-Za-z]:)?[^\s:(][^:(]{0,250}\.\w{1,8}(?::\d+(?::\d+)?|\(\d+,\d+\)|:\[\d+,\d+\]))(?::| -)? (.+)/;
const SEVERITY = /^(?:fatal )?(error)\b|^(\w*[Ww]arning)\b|^([A-Z]{1,4}\d{3,4})\b/;
const ARROW = /^\s*--> (.+:\d+:\d+)$/;
const ESLINT_ROW = /^ +(\d+:\d+) +(error|warning) +(.+)/;
const ESLINT_FILE = /^(?:[A-Za-z]:)?[\\/].*\.\w+$/;
/** gcc says where it is before it says what is wrong. */
const PREAMBLE =
  /^[^\s:]+: (?:In (?:\w+ ){0,2}(?:function|constructor|destructor|instantiation|substitution)|At top level)|^In file included from |^ +from \S+:\d+[,:]$/;
const INSTANTIATION = /^([^\s:]+:\d+(?::\d+)?): +(?:recursively )?required (?:from|by) /;
const MAX_PREAMBLE_LINES = 40;
const NOTE = /^[^\s:]+:\d+(?::\d+)?: +note:/;
const FOLLOWER = /^\s+\S|^\d+ +\||^[^\s:]+:\d+(?::\d+)?: +(?:note:|required from) /;

export class DiagnosticReader {
  readonly #lines: readonly Line[];
  #eslintFile = "";

  constructor(lines: readonly Line[]) {
    this.#lines = lines;
  }

  /** Call in order. Gives the diagnostic that starts at `at` and the index after its last line. */
  readAt(at: number): { diagnostic: Diagnostic; end: number } | undefined {
    const lines = this.#lines;
    const start = this.#skipPreamble(at);
    const [text, next] = [textAt(lines, start), textAt(lines, start + 1).slice(0, 500)];

    const isFile = ESLINT_ROW.test(next) && ESLINT_FILE.test(text.slice(0, 500));
    if (isFile) this.#eslintFile = text;
    const [, position, level, said = ""] = (this.#eslintFile && ESLINT_ROW.exec(isFile ? next : text)) || [];
    if (position) {
      const message = `${level}: ${said.replace(/ {2,}/g, "  ").trimEnd()}`;
      const severity = level === "error" ? "error" : "warning";
      const place = `${this.#eslintFile}:${position}`;
      return { diagnostic: { severity, place, message, isSplit: true }, end: start + (isFile ? 2 : 1) };
    }

    const arrow = ARROW.exec(next)?.[1];
    if (arrow && /^\w/.test(text)) {
      const severity = text.startsWith("warning") ? "warning" : "error";
      const end = seek(lines, start + 2, (each) => isBlank(each) || /^(?:error|warning)\b/.test(each));
      return { diagnostic: { severity, place: arrow, message: text, isSplit: true }, end };
    }

    const [, tag, place, message = ""] = ONE_LINE.exec(text) ?? [];
    const [, error, warning, code] = SEVERITY.exec(message) ?? [];
    if (!place || !(tag || error || warning || code || /\.go:\d+:\d+$/.test(place))) return undefined;
    const severity = warning || tag === "WARNING" ? "warning" : "error";
    const origin = lines.slice(at, start).findLast((line) => line.text.endsWith(" required from here"));
    return {
      diagnostic: { severity, place, message, isSplit: false, head: start - at, origin },
      end: this.#endOfFollowers(start + 1),
    };
  }

  #skipPreamble(at: number): number {
    const isPreamble = (text: string) => PREAMBLE.test(text) || INSTANTIATION.test(text);
    return seek(
      this.#lines,
      at,
      (text) => !isPreamble(text.slice(0, 300)),
      Math.min(this.#lines.length, at + MAX_PREAMBLE_LINES),
    );
  }

  /** `tsc --pretty` sets its snippet apart with a blank line, and numbers it without a bar. */
  #endOfFollowers(from: number): number {
    const lines = this.#lines;
    const isStep = (text: string) => /^ {2}[A-Z]{2,6} {2,}\S|^ +(?:Compiling|Checking|Finished) /.test(text);
    const isOther = (text: string) => !FOLLOWER.test(text.slice(0, 300)) || isStep(text) || PREAMBLE.test(text);
    let end = seek(lines, from, isOther);
    // A note in a header comes after the chain of files that included it.
    for (
      let note = this.#skipPreamble(end);
      note > end && NOTE.test(textAt(lines, note).slice(0, 300));
      note = this.#skipPreamble(end)
    ) {
      end = seek(lines, note + 1, isOther);
    }
    const hasSnippet = isBlank(textAt(lines, end)) && /^\s+~+\s*$/.test(textAt(lines, end + 2).slice(0, 500));
    return hasSnippet ? end + 3 : end;
  }
}

const QUOTED = /`[^`]*`|‘[^’]*’|'[^']*'|"[^"]*"/g;

/** What warnings share when one rule or flag raised them. */
export function kindOf({ message }: Diagnostic): string {
  const text = message.slice(0, 500);
  return /\[(-W[\w=+-]+)\]$| {2}([\w@/-]+)$/.exec(text)?.[0] ?? text.replace(QUOTED, "").replace(/\d+/g, "");
}

/** The names in a message, which set it apart from others of its kind. */
export function namesIn({ message }: Diagnostic): string {
  return message.slice(0, 500).match(QUOTED)?.join(" ") ?? "";
}
