/**
 * Reads the diagnostics of compilers and linters. Tools are many but layouts are few, so there is one reader for each
 * way to set a place beside a message, and a linter that we have never seen is read like the others.
 */
import type { Line } from "../../text/lines.ts";
import { anyOf, indentOf, isBlank, seek, textAt, textsOf } from "../scan.ts";
import { isErrorLine } from "./salience.ts";

export interface Diagnostic {
  severity: "error" | "warning";
  /** As printed: `a.c:3:9` or `a.ts(3,9)`. */
  place: string;
  /** With its severity and its rule. */
  message: string;
  /** The exact format of a compiler. Only such diagnostics are shortened in output that fits its budget. */
  isFromCompiler?: boolean;
  /** A row under its file's name, whose own line does not tell its place. */
  isRow?: boolean;
  /** How many lines of includes and instantiations come before the message. */
  preambleLines?: number;
  /** For an error inside a template, the line that names the code which used it. */
  origin?: Line;
}

/** A diagnostic, and the index after its last line. */
export interface DiagnosticAt {
  diagnostic: Diagnostic;
  end: number;
}

type Found = DiagnosticAt | undefined;

/** Patterns see only this much of a line, which bounds their cost. */
const startOf = (lines: readonly Line[], at: number) => textAt(lines, at).slice(0, 500);

const FILE_AND_LINE = String.raw`(?:[A-Za-z]:|file:)?[^\s:(][^:(]{0,250}\.[A-Za-z]\w{0,7}(?::\d+(?::\d+)?|\(\d+,\d+\)|:\[\d+,\d+\])`;
/** Most lines of most logs show neither sign, which spares them the readers' larger patterns. */
const SIGN_OF_A_PLACE = /\.[A-Za-z]\w{0,7}(?::\[?\d|\(\d|: [IA])| line \d+:$|━━━/;
const SIGN_OF_DETAILS = /^(?:\s|$|[-,╭┌]|Location: |File: )/;

const WARNING_MARK = /^\W{0,4}warn(?:ing)?\b|^[!⚠▲ℹi] /i;
export const severityOf = (message: string) => (WARNING_MARK.test(message) ? "warning" : "error");

/** gcc says where it is before it says what is wrong. */
const PREAMBLE = anyOf(
  /^[^\s:]+: (?:In (?:\w+ ){0,2}(?:function|constructor|destructor|instantiation|substitution)|At top level)/,
  /^In file included from |^ +from \S+:\d+[,:]$|^[^\s:]+:\d+(?::\d+)?: +(?:recursively )?required (?:from|by) /,
);
const MAX_PREAMBLE_LINES = 40;
const NOTE = /^[^\s:]+:\d+(?::\d+)?: +note:/;
const SNIPPET = /^ *\d* +\|(?: |$)|^\s*[~^][~^ ]*$/;
const CARETS = /^\s*[~^][~^ ]*$/;
const INDENTED = /^(?:\[ERROR\] )?\s+\S/;
const BUILD_STEP = /^ {2}[A-Z]{2,6} {2,}\S|^ +(?:Compiling|Checking|Finished) /;
const PLACE_FIRST = new RegExp(
  String.raw`^(?:\[(ERROR|WARN(?:ING)?)\] |([ew]): |vet: | {2}(?=\S+ - (?:error|warning)))?(${FILE_AND_LINE})(?::| -)? +(.+)`,
);
const COMPILER_SEVERITY = /^(?:fatal )?error\b|^(\w*[Ww]arning)\b/;
const RULE_CODE = /^[A-Z]{1,4}\d{3,4}\b/;

function skipPreamble(lines: readonly Line[], at: number): number {
  const limit = Math.min(lines.length, at + MAX_PREAMBLE_LINES);
  return seek(lines, at, (text) => !PREAMBLE.test(text.slice(0, 300)), limit);
}

/** The index after the snippets and notes from `from` on. An error also owns the indented lines that explain it. */
function endOfSnippets(lines: readonly Line[], from: number, ownsIndented: boolean): number {
  const belongs = (index: number) => {
    const text = startOf(lines, index);
    if (PREAMBLE.test(text) || BUILD_STEP.test(text) || (PLACE_FIRST.test(text) && !NOTE.test(text))) return false;
    const isSource = !isBlank(text) && CARETS.test(startOf(lines, index + 1));
    return SNIPPET.test(text) || NOTE.test(text) || isSource || (ownsIndented && INDENTED.test(text));
  };
  let end = from;
  // A note in a header comes after the chain of files that included it.
  for (let next = from; next === from || NOTE.test(startOf(lines, next)); next = skipPreamble(lines, end)) {
    end = seek(lines, next, (_, index) => !belongs(index));
    if (end === next) break;
  }
  // `tsc --pretty` sets its snippet apart with a blank line.
  return isBlank(textAt(lines, end)) && CARETS.test(startOf(lines, end + 2)) ? end + 3 : end;
}

/** `a.c:3:9: error: message`, as from gcc, clang, javac, tsc, mypy, go vet, flake8 and golangci-lint. */
function readPlaceFirst(lines: readonly Line[], at: number): Found {
  const start = skipPreamble(lines, at);
  const [, tag, letter, place, said = ""] = PLACE_FIRST.exec(textAt(lines, start)) ?? [];
  if (!place) return undefined;
  const stated = COMPILER_SEVERITY.exec(said);
  const isFromCompiler = Boolean(tag || letter || stated);
  // Loggers print `main.go:42: started` too, but never with a column.
  if (!isFromCompiler && !RULE_CODE.test(said) && (!/:\d+:\d+$/.test(place) || said.startsWith("note:"))) {
    return undefined;
  }
  const isWarning = stated ? stated[1] !== undefined : /^w/i.test(tag ?? letter ?? "");
  const severity = isWarning ? "warning" : "error";
  const message = isFromCompiler && !stated ? `${severity}: ${said}` : said;
  const origin = lines.slice(at, start).findLast((line) => line.text.endsWith(" required from here"));
  return {
    diagnostic: { severity, place, message, isFromCompiler, preambleLines: start - at, origin },
    end: endOfSnippets(lines, start + 1, !isWarning),
  };
}

const ARROW_PLACE = new RegExp(
  String.raw`^\s*(-->|[,╭┌][-─]+\[? ?|(?:Location|File): )\s*(${FILE_AND_LINE})(?:-\d+)? ?\]?\s*$`,
);
const BARE_PLACE = new RegExp(String.raw`^\s*(?:(?:in|on|file|→):? +)?(?=\S+$)(${FILE_AND_LINE}):?$`, "i");
const FRAME_LINE = /^\s*\d* *[|│]|^─+╯|^(?:note|help)\b|^\.\.\.$/;
const MAX_LINES_TO_PLACE = 4;

/** The line after `at` that holds only a place. Blank lines and indented details may come between. */
function findPlaceLine(
  lines: readonly Line[],
  at: number,
): { index: number; place: string; mark?: string } | undefined {
  const indent = indentOf(textAt(lines, at));
  for (let index = at + 1; index <= at + MAX_LINES_TO_PLACE; index++) {
    const text = startOf(lines, index);
    const namesPlace = SIGN_OF_A_PLACE.test(text);
    const [, mark, place] = (namesPlace && ARROW_PLACE.exec(text)) || [];
    // An arrow points from the line just above it. A labelled place may close a list of details.
    if (place && (index === at + 1 || mark?.endsWith(": "))) return { index, place, mark };
    const bare = namesPlace && indentOf(text) > indent && BARE_PLACE.exec(text)?.[1];
    if (bare) return { index, place: bare };
    if (!isBlank(text) && indentOf(text) <= indent) return undefined;
  }
  return undefined;
}

/** A message and then its place, as from rustc, ruff, oxlint, esbuild and bandit. */
function readMessageFirst(lines: readonly Line[], at: number): Found {
  const found = findPlaceLine(lines, at);
  if (!found) return undefined;
  const text = textAt(lines, at);
  const message = text.trimStart();
  if (!found.mark && !isErrorLine(message) && !WARNING_MARK.test(message)) return undefined;
  const isFromCompiler = found.mark === "-->" && /^(?:error|warning)\b/.test(text);
  const isOutside = (each: string) => {
    if (isBlank(each) || /^(?:error|warning)\b/.test(each)) return true;
    return found.mark !== "-->" && indentOf(each) === 0 && !FRAME_LINE.test(each) && !/^\d+\s/.test(each);
  };
  const isNextMessage = (index: number) => !FRAME_LINE.test(textAt(lines, index)) && findPlaceLine(lines, index);
  const end = seek(lines, found.index + 1, (each, index) => isOutside(each) || Boolean(isNextMessage(index)));
  return { diagnostic: { severity: severityOf(message), place: found.place, message, isFromCompiler }, end };
}

const PLACE_HEADING = new RegExp(
  String.raw`^ ?(?:at )?(${FILE_AND_LINE}|\S+\.\w+(?= \S+ +━))(?: (\S+).* ━{3,})?:?$|^In (.+) line (\d+):$`,
);
const MAX_PARAGRAPH_LINES = 20;
const MARKED_MESSAGE = /^\s*(?:\^[-^]* (.+)|([×✖!⚠ℹi] .+))/;

/** The index after the body of a place heading: its indented lines, or else its paragraph and a suggested fix. */
function endOfBody(lines: readonly Line[], from: number, isIndented: boolean): number {
  if (isIndented) return seek(lines, from, (text) => !isBlank(text) && indentOf(text) < 2);
  const end = seek(lines, from, isBlank, Math.min(lines.length, from + MAX_PARAGRAPH_LINES));
  return textAt(lines, end + 1).startsWith("Did you mean") ? seek(lines, end + 1, isBlank) : end;
}

/** A place on a line of its own and then its message, as from Biome and ShellCheck. */
function readPlaceHeading(lines: readonly Line[], at: number): Found {
  const [, printed, rule, file, line] = PLACE_HEADING.exec(startOf(lines, at)) ?? [];
  if (!printed && !file) return undefined;
  const end = endOfBody(lines, at + 1, file === undefined);
  const body = textsOf(lines.slice(at + 1, end)).filter((text) => !isBlank(text));
  const marked = body.flatMap((text) => MARKED_MESSAGE.exec(text)?.slice(1).find(Boolean) ?? []);
  // ShellCheck puts several messages under one line. After Biome's first, the rest are advice.
  const said = file ? marked.join(" ") : (marked[0] ?? body[0]?.trimStart());
  if (!said) return undefined;
  const message = rule ? `${said}  ${rule}` : said;
  return { diagnostic: { severity: severityOf(message), place: printed ?? `${file}:${line}`, message }, end };
}

const ROW = /^ +(\d+:\d+):? +(\S.*)/;
const FILE_NAME = /^(?:[A-Za-z]:)?[^\s:][^:]*\.\w+:?$/;

/** Rows of `3:9  error  message` under their file's name, as from ESLint, stylelint and yamllint. */
function readRow(lines: readonly Line[], at: number, previous: Found): Found {
  const isFirst = ROW.test(startOf(lines, at + 1)) && FILE_NAME.test(startOf(lines, at));
  const continues = previous?.end === at && previous.diagnostic.isRow;
  if (!isFirst && !continues) return undefined;
  const [, position, said = ""] = ROW.exec(textAt(lines, isFirst ? at + 1 : at)) ?? [];
  if (!position) return undefined;
  const file = isFirst ? textAt(lines, at).replace(/:$/, "") : fileOf(previous?.diagnostic.place ?? "");
  const message = said.replace(/^(error|warning) +/, "$1: ").replace(/ {3,}/g, "  ");
  const diagnostic: Diagnostic = { severity: severityOf(message), place: `${file}:${position}`, message, isRow: true };
  return { diagnostic, end: at + (isFirst ? 2 : 1) };
}

/** The diagnostic that starts at `at`. `previous` is the last one that was found. */
export function readDiagnostic(lines: readonly Line[], at: number, previous: Found): Found {
  const namesPlace = SIGN_OF_A_PLACE.test(startOf(lines, at));
  const found =
    readRow(lines, at, previous) ??
    (namesPlace ? (readPlaceHeading(lines, at) ?? readPlaceFirst(lines, at)) : undefined);
  return (
    found ??
    (at + 1 < lines.length && SIGN_OF_DETAILS.test(textAt(lines, at + 1)) ? readMessageFirst(lines, at) : undefined)
  );
}

export function fileOf(place: string): string {
  return place.replace(/(?::\d+){1,2}$|\(\d+,\d+\)$|:\[\d+,\d+\]$/, "");
}

/** Where tools put the name of a rule. The first group that matches is the name. */
const RULE_NAME = [
  /\[(-W[\w=+-]+)\]$/,
  /^(?:error|warning)?\W*([A-Z]{1,4}\d{3,5})\b/,
  /^[^[]{0,12}\[([A-Z]{1,4}\d{2,5})[\]:]|^([A-Z]{2}\d\d) /,
  /^\W*\w? ?[\w@-]+\(([\w/-]+)\): /,
  /(?: {2}| \[| \()([a-z@][\w@/.-]+)[\])]?(?: \[\d\]| \(warning\))?$/,
];
const QUOTED = /`[^`]*`|‘[^’]*’|'[^']*'|"[^"]*"/g;

/** The rule or flag that raised a diagnostic. Where none is named, its message without names and numbers. */
export function ruleOf({ message }: Diagnostic): string {
  const text = message.length > 500 ? `${message.slice(0, 400)} ${message.slice(-100)}` : message;
  for (const pattern of RULE_NAME) {
    const name = pattern.exec(text)?.slice(1).find(Boolean);
    if (name) return name;
  }
  return text.replace(QUOTED, "…").replace(/\d+/g, "N");
}
