/** Finds where a pytest run ends. Tests print summaries too, and whole sessions. */
import type { Line } from "../../../text/lines.ts";
import { textAt } from "../../scan.ts";
import type { Sighting } from "../report.ts";
import { CAPTURED } from "../traces/pytest.ts";
import { PYTEST_DOTS } from "./pytest-progress.ts";

export const PYTEST_SESSION = /^=+ test session starts =+$/;
/** A run that dies leaves its line of progress open, so the next run's header follows on that line. */
export const PYTEST_LATE_SESSION = /^(?!=)((?:\S+\.py(?:::\S+)? )?[.FEsxX]*)=+ test session starts =+$/;
export const PYTEST_SUMMARY =
  /^(?:=+ )?(?:no tests (?:ran|collected)|\d+ (?:passed|failed|errors?|skipped|deselected|x(?:passed|failed)|warnings?|subtests \w+)|[\d/]+ tests? collected)(?:, \d+ [a-z ]+| \(\d+ deselected\))* in \d+\.\d+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/;
export const PYTEST_FAILURES = /^=+ (?:FAILURES|ERRORS) =+$/;
/** pytest pads a title to the terminal's width, which it never takes to be under 40. */
export const PYTEST_TITLE = /^(?=.{39})_+ (.*[^_ ].*) _+$/;
const REPORT_SECTION = /^=+ (?:FAILURES|ERRORS|PASSES|short test summary info|warnings summary) =+$/;
const PERCENT = / +\[ *\d+(?:%|\/\d+)\]$/;
/** The result of a test, which follows whatever that test printed. */
const RESULT = /^(?:[.FEsxX]+|PASSED|FAILED)(?: +\[.*\])?$/;

export interface PytestExtent {
  end: number;
  summary?: Line;
  /** The lines of pytest runs that a test printed. */
  nested: Set<Line>;
}

interface Scan extends PytestExtent {
  hasHeader: boolean;
  isOnlyRun: boolean;
  /** How many printed sessions are open. */
  depth: number;
  /** The line is within a test's captured output. */
  isCapturing: boolean;
  sawFailure: boolean;
  /** `summary` agrees with the failures seen before it. */
  isCredible: boolean;
  /** The index of the line on which the run died. */
  diedAt?: number;
}

/** A summary must have the style of the run's header. Tells whether nothing of this run can follow it. */
function takeSummary(line: Line, index: number, scan: Scan): boolean {
  const isConsistent = /\d (?:subtests )?(?:failed|error)/.test(line.text) === scan.sawFailure;
  if ((scan.hasHeader && !line.text.startsWith("=")) || (scan.isCapturing && !isConsistent)) return false;
  Object.assign(scan, { summary: line, end: index + 1, isCredible: isConsistent });
  return isConsistent && !scan.isCapturing && !scan.isOnlyRun && (!scan.hasHeader || scan.sawFailure);
}

/** A line that shows the run going on takes back the summary before it. */
function followRun(text: string, scan: Scan): void {
  const isHead = PYTEST_TITLE.test(text) || REPORT_SECTION.test(text);
  if (isHead || (scan.isOnlyRun && RESULT.test(text))) Object.assign(scan, { summary: undefined, isCredible: false });
  scan.isCapturing = CAPTURED.test(text) || (scan.isCapturing && !isHead);
  if (scan.isCapturing) return;
  scan.sawFailure ||=
    PYTEST_FAILURES.test(text) ||
    /^(?:FAILED|ERROR) \S+(?:::|\.py)/.test(text) ||
    /[FE]/.test(PYTEST_DOTS.exec(text)?.[1] ?? "");
}

/** Whether the line opens another run: a header that no test printed, or the progress of `pytest -q`. */
function opensNextRun(text: string, { isOnlyRun, isCapturing, isCredible, depth }: Scan): boolean {
  if (isOnlyRun || depth > 0) return false;
  if (PYTEST_SESSION.test(text)) return !isCapturing || isCredible;
  return isCredible && PERCENT.test(text) && (isCapturing || !/^\S+(?:::|\.py )/.test(text));
}

/** Tells whether the line is the run's last. */
function takeLine(line: Line, index: number, scan: Scan): boolean {
  const isSummary = PYTEST_SUMMARY.test(line.text);
  const isLateHeader = PYTEST_LATE_SESSION.test(line.text);
  if (isLateHeader && !scan.isOnlyRun && !scan.isCapturing && scan.depth === 0) {
    Object.assign(scan, { summary: undefined, diedAt: index });
    return true;
  }
  if (isLateHeader || PYTEST_SESSION.test(line.text)) scan.depth++;
  if (scan.depth > 0) {
    scan.nested.add(line);
    if (isSummary) scan.depth--;
    return false;
  }
  if (!isSummary) followRun(line.text, scan);
  return isSummary && takeSummary(line, index, scan);
}

export function findPytestExtent({ lines, at, isOnlyRun = false }: Sighting): PytestExtent {
  const hasHeader = PYTEST_SESSION.test(textAt(lines, at));
  const flags = { hasHeader, isOnlyRun, isCapturing: false, sawFailure: false, isCredible: false };
  const scan: Scan = { end: lines.length, nested: new Set(), depth: 0, ...flags };
  let index = hasHeader ? at + 1 : at;
  for (; index < lines.length; index++) {
    if (opensNextRun(textAt(lines, index), scan) || takeLine(lines[index] as Line, index, scan)) break;
  }
  const stop = scan.diedAt === undefined ? index : scan.diedAt + 1;
  return { end: scan.summary ? scan.end : stop, summary: scan.summary, nested: scan.nested };
}
