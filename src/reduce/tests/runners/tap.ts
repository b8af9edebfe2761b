/** TAP, as node:test, Mocha and Vitest print it. Only leaf tests count: a parent fails with its subtests. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, dedent, indentOf, isBlank, seek, textAt, textsOf } from "../../scan.ts";
import {
  addCount,
  chainOf,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  type Sighting,
} from "../report.ts";
import { readJavaScriptError } from "../traces/javascript.ts";
import { explainCrash, readNodeSummary } from "./node-test.ts";

const VERSION = /^TAP version \d+$/;
const POINT = /^( *)(not )?ok \d+(?: -)? (.*?)(?: # (.*?))?( \{)?$/;
const PLAN = /^ *1\.\.(\d+)$/;
const SUBTEST = /^( *)# Subtest: (.*)/;
const COUNTS = /^# (?:tests|pass) +\d+$/;

const unquote = (text: string) => text.replace(/^(['"`])(.*)\1$/, "$2");
const nameOf = (text: string) => text.replace(/\\([#\\])/g, "$1");

/** The YAML is read by its lines: Vitest's is not valid, and a cut one must still give what it has. */
function readDetails(texts: readonly string[]) {
  const fields = new Map<string, string[]>();
  let field: string[] = [];
  for (const text of dedent(texts)) {
    const [, key, value = ""] =
      /^(\w+):(?: (.*))?$/.exec(text) ??
      /^ +(name|message|at|actual|expected): (.*)$/.exec(fields.has("stack") || fields.has("code") ? "" : text) ??
      [];
    if (key) field = /^[|>]-?$|^$/.test(value) ? [] : [unquote(value)];
    if (key) fields.set(key, field);
    else field.push(text);
  }
  return (key: string) => fields.get(key) ?? [];
}

function readFailure(name: string, block: readonly Line[]): Failure | undefined {
  const texts = textsOf(block.slice(1));
  if (texts[0]?.trim() !== "---") {
    // Mocha prints the message, then the stack, which starts with the message again.
    const stack = texts.findIndex((text, index) => index > 0 && text.endsWith(`: ${texts[0]?.trim()}`));
    return newFailure(name, block, chainOf(readJavaScriptError(texts.slice(Math.max(0, stack)))));
  }
  const field = readDetails(texts.slice(1).filter((text) => text.trim() !== "..."));
  if (field("failureType")[0] === "subtestsFailed") return undefined;
  const [first = "", ...rest] = dedent([...field("error"), ...field("message")]);
  const hasValues = rest.length > 0 || field("expected").every((text) => first.includes(text.trim()));
  const values = hasValues
    ? []
    : ["expected", "actual"].map((key) => `${key}: ${field(key).join(" ").replace(/\s+/g, " ")}`);
  const stack = [...field("stack"), ...field("at")].map((text) => `at ${text.trim()}`);
  const message = [[...field("name"), first].join(": "), ...rest, ...values];
  const trace = chainOf(readJavaScriptError([...message, ...stack.filter((text) => /:\d+:\d+\)?$/.test(text))]));
  const [, file, line] = /^(.+):(\d+):\d+$/.exec(field("location")[0] ?? "") ?? [];
  if (file && !trace.frames.some((frame) => frame.file === file)) trace.frames.unshift({ file, line: Number(line) });
  return newFailure(name, block, { ...trace, scope: file });
}

/** The index after a test point's details. */
function endOfPoint(lines: readonly Line[], at: number, limit: number): number {
  const next = textAt(lines, at + 1);
  if (next.trim() === "---")
    return Math.min(limit, seek(lines, at + 2, (text) => text === next.replace("---", "..."), limit) + 1);
  return /^not ok \d+ [^-]/.test(textAt(lines, at)) ? seek(lines, at + 1, /^\S/, limit) : at + 1;
}

function read({ lines, at, command }: Sighting): Report | undefined {
  const summary = seek(lines, at, COUNTS);
  const lastPoint = lines.findLastIndex(({ text }) => POINT.test(text) || PLAN.test(text) || text === "}");
  const limit = summary < lines.length ? summary : endOfPoint(lines, Math.max(at, lastPoint), lines.length);
  const end =
    summary < lines.length ? seek(lines, summary, (text) => !text.startsWith("# ") && !PLAN.test(text)) : limit;
  const isNode = seek(lines, at, /^ *# Subtest: |^# duration_ms /, end) < end;
  if (!isNode && summary === lines.length && !VERSION.test(textAt(lines, at))) return undefined;
  const report = newReport(isNode ? "node:test" : (/vitest|mocha/.exec(command)?.[0] ?? "tap"), at, end);

  const parents: string[] = [];
  const top = { planned: -1, seen: 0 };
  let printed: Line[] = [];
  for (let index = at, next = at + 1; index < limit; index = next++) {
    const line = lines[index] as Line;
    const [, indent, not, title = "", directive = "", opens] = POINT.exec(line.text) ?? [];
    const [, subtestIndent, subtest] = SUBTEST.exec(line.text) ?? [];
    const depth = Math.floor(indentOf(line.text) / 4);
    if (indent !== undefined || subtestIndent !== undefined) parents.length = Math.min(parents.length, depth);
    if (subtest !== undefined || opens) parents.push(nameOf(subtest ?? title));
    if (indent === "") top.seen++;
    if (/^1\.\./.test(line.text)) top.planned = Number(PLAN.exec(line.text)?.[1]);
    if (indent === undefined) {
      const isOwn =
        subtest !== undefined || PLAN.test(line.text) || VERSION.test(line.text) || /^ *\}$/.test(line.text);
      if (!isOwn && !isBlank(line.text)) printed.push({ ...line, text: nameOf(line.text.replace(/^ *# ?/, "")) });
      continue;
    }
    next = endOfPoint(lines, index, limit);
    const isSkipped = /^(?:SKIP|TODO)/i.test(directive);
    if (!opens) addCount(report.counts, isSkipped ? "skipped" : not ? "failed" : "passed");
    report.sawFailure ||= Boolean(not) && !isSkipped;
    const name = [...parents.slice(0, depth), nameOf(title)].join(" › ");
    const failure = not && !isSkipped && !opens ? readFailure(name, lines.slice(index, next)) : undefined;
    if (failure?.message.join() === "test failed") report.failures.push(explainCrash(failure, textsOf(printed)));
    else if (failure) report.failures.push({ ...failure, output: textsOf(printed) });
    else append(report.stray, printed);
    printed = [];
  }
  append(report.stray, printed);
  if (summary < lines.length) {
    // Mocha leaves out a count of skipped tests, and tape one of no failures.
    report.counts = { failed: 0, ...(!isNode && { skipped: report.counts.skipped ?? 0 }) };
    readNodeSummary(lines.slice(summary, end), report);
  } else if (isNode) report.counts = {};
  else report.hasSummary = top.planned === top.seen;
  return report;
}

export const tap: Runner = {
  signature: anyOf(VERSION, /^ *# Subtest: |^(?:not )?ok \d+ \S/, /^# (?:pass|fail) \d+$/),
  read,
};
