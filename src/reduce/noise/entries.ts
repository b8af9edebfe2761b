/** Cuts a log into entries: a diagnostic with its snippet, an error with its trace, or a line on its own. */
import type { Line } from "../../text/lines.ts";
import { isBlank, seek, textAt } from "../scan.ts";
import { type Diagnostic, DiagnosticReader } from "./diagnostics.ts";
import { noiseRuleFor } from "./rules.ts";
import { isErrorLine, isWarningLine } from "./salience.ts";

export interface Entry {
  lines: [Line, ...Line[]];
  role: "error" | "warning" | "plain" | "noise" | "blank";
  diagnostic?: Diagnostic;
  /** The name of the rule that made it noise. */
  noise?: string;
}

const PYTHON_TRACE = /Traceback \(most recent call last\):$/;
const GO_TRACE = /^(?:panic: |fatal error: )/;
const GO_TRACE_LINE = /^(?:$|\s|goroutine \d|\[signal |created by |panic|[\w./*()[\]-]+\(.*\)$)/;
const FRAME = /^\s+at \S/;
const DETAIL = /^\s+\S|^Caused by: /;

/** Indented lines belong to an error up to this many. Past that they are more likely a report of their own. */
const MAX_DETAIL_LINES = 12;

/** GoogleTest and TAP producers put a failure's values on lines that are not indented. */
const GTEST_FAILURE = /^\S+:\d+: Failure$/;
const TAP_FAILURE = /^\s*(?:not ok \d|# +Failed test)/;
const MAX_BLOCK_LINES = 40;

function endOfBlock(lines: readonly Line[], at: number, isInside: (text: string) => boolean): number {
  return seek(lines, at + 1, (text) => !isInside(text), Math.min(lines.length, at + MAX_BLOCK_LINES));
}

/** The index after the trace or details that go with the line at `at`. */
function endOfError(lines: readonly Line[], at: number): number {
  const text = textAt(lines, at).slice(0, 300);
  if (PYTHON_TRACE.test(text)) return Math.min(lines.length, seek(lines, at + 1, (each) => !/^\s/.test(each)) + 1);
  if (GO_TRACE.test(text)) return seek(lines, at + 1, (each) => !GO_TRACE_LINE.test(each.slice(0, 500)));
  if (GTEST_FAILURE.test(text))
    return endOfBlock(lines, at, (each) => !isBlank(each) && !each.startsWith("[ ") && !GTEST_FAILURE.test(each));
  if (TAP_FAILURE.test(text))
    return endOfBlock(lines, at, (each) => /^\s*#|^ {2}/.test(each) && !/^\s*(?:not )?ok /.test(each));
  const indent = text.search(/\S/);
  let details = 0;
  return seek(lines, at + 1, (each) => {
    if (FRAME.test(each) || /^Caused by: |^\s+\.\.\. \d+ (?:more|common)/.test(each)) return false;
    return !DETAIL.test(each) || each.search(/\S/) <= indent || ++details > MAX_DETAIL_LINES || isErrorLine(each);
  });
}

const STARTED = /^\[ RUN {6}\] |^ +Start +\d+: /;
const PASSED = /^\[ {7}OK \] \S|^ *\d+\/\d+ Test +#\d+: \S+ \.* +Passed +[\d.]+ sec$/;

/** In GoogleTest and CTest. A test's opening line stays unless its pass follows at once, since it may have crashed. */
function isPassingTest(lines: readonly Line[], at: number): boolean {
  return PASSED.test(textAt(lines, STARTED.test(textAt(lines, at)) ? at + 1 : at).slice(0, 500));
}

export function readEntries(lines: readonly Line[]): Entry[] {
  const entries: Entry[] = [];
  const diagnostics = new DiagnosticReader(lines);
  for (let at = 0, end = 1; at < lines.length; at = end) {
    const text = textAt(lines, at);
    const noise = isPassingTest(lines, at) ? "passing tests" : noiseRuleFor(text)?.name;
    const found = noise || isBlank(text) ? undefined : diagnostics.readAt(at);
    let role: Entry["role"] = "plain";
    end = at + 1;
    if (found) [role, end] = [found.diagnostic.severity, found.end];
    else if (noise) role = "noise";
    else if (isBlank(text) || /^[\s─━]+$/.test(text)) role = "blank";
    else if (isErrorLine(text) || FRAME.test(textAt(lines, at + 1))) [role, end] = ["error", endOfError(lines, at)];
    else if (isWarningLine(text)) role = "warning";
    entries.push({ lines: lines.slice(at, end) as Entry["lines"], role, noise, diagnostic: found?.diagnostic });
  }
  return entries;
}
