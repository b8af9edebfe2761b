/** pytest, with the output of xdist, pytest-cov, pytest-timeout and other plugins. A run is progress, then sections. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, reachBack, seek, splitAt, textAt } from "../../scan.ts";
import { newFailure, newReport, type Report, type Runner, readCounts, type Sighting } from "../report.ts";
import { CAPTURED, readPytestEntry } from "../traces/pytest.ts";
import { countWarnings } from "../warnings.ts";
import { addCutEntry } from "./pytest-cut-entry.ts";
import {
  findPytestExtent,
  PYTEST_FAILURES,
  PYTEST_LATE_SESSION,
  PYTEST_SESSION,
  PYTEST_SUMMARY,
  PYTEST_TITLE,
} from "./pytest-extent.ts";
import { nameEntries, type PytestEntry, type PytestListing, readListing } from "./pytest-names.ts";
import { PYTEST_DOTS, PYTEST_HEADER, readPytestProgress } from "./pytest-progress.ts";

const SECTION = /^=+ (.+?) =+$|^-+ ((?:coverage|benchmark|generated|snapshot report)\b.*?) -+$/;
const INTERRUPTION = /^!+ (.+) !+$/;
const CONFTEST = /^ImportError while loading conftest '(.+)'\.$/;
const GATE = /^(?:FAIL Required test coverage|ERROR: Coverage failure)/;
const ASKS_FOR_PRINTS =
  /\s(?:-(?!r)[a-z]*s[a-z]*|--capture[= ](?:no|tee-sys)|--log-cli-level\S*|--setup-(?:show|plan|only))(?!\S)|log_cli=(?:1|[Tt]rue)/;
const LIVE_LOG = /^-+ live log \w+ -+$/;

const WORDS = {
  passed: "passed",
  failed: "failed",
  error: "error",
  errors: "error",
  skipped: "skipped",
  deselected: "deselected",
  xfailed: "xfailed",
  xpassed: "xpassed",
  rerun: "rerun",
  "subtests failed": "subtest failed",
};

/** What the sections of one run add to. */
interface Run {
  report: Report;
  command: string;
  /** The lines of pytest runs that a test printed. */
  nested: ReadonlySet<Line>;
  entries: PytestEntry[];
  /** The failed tests of the short summary. */
  listings: PytestListing[];
}

/** With --tb=line an entry has no title, and ends with `file:line: message`. */
function readLineEntries(lines: readonly Line[], report: Report): PytestEntry[] {
  const entries: PytestEntry[] = [];
  let from = 0;
  for (const [index, { text }] of lines.entries()) {
    const [, file, line, reason = ""] = /^((?:[A-Za-z]:)?[^\s:][^:]*\.\w+):(\d+): (.+)$/.exec(text) ?? [];
    if (file === undefined || text.startsWith("E   ")) continue;
    const failure = newFailure("", lines.slice(from, index + 1), readPytestEntry(lines.slice(from, index)));
    if (!lines.slice(from, index).some((each) => each.text.startsWith("E "))) failure.message = [reason];
    entries.push({ failure: { ...failure, frames: [{ file, line: Number(line) }] }, isError: false });
    from = index + 1;
  }
  append(report.stray, lines.slice(from));
  return entries;
}

function readEntry(block: readonly Line[], command: string): PytestEntry {
  const title = PYTEST_TITLE.exec(textAt(block, 0))?.[1] ?? "";
  const [, stage, name = title] = /^ERROR (collecting|at \w+ of) (.+)$/.exec(title) ?? [];
  const details = readPytestEntry(block.slice(1), /\s(?:-[a-z]*l[a-z]*|--showlocals)(?!\S)/.test(command));
  const failure = newFailure(name, block, { ...details, kind: stage === "collecting" ? "suite" : "test" });
  return { failure, isError: stage !== undefined };
}

/** Reads the titled tracebacks, and gives the lines before the first. */
function readEntries(lines: readonly Line[], { nested, entries, command }: Run): Line[] {
  const [untitled, ...blocks] = splitAt(
    lines,
    (text, index) => PYTEST_TITLE.test(text) && !nested.has(lines[index] as Line),
  );
  for (const block of blocks) entries.push(readEntry(block, command));
  return untitled;
}

function readFailures([, ...body]: readonly Line[], run: Run): void {
  run.report.sawFailure = true;
  append(run.entries, readLineEntries(readEntries(body, run), run.report));
}

function readShortSummary(section: readonly Line[], { report, command, listings }: Run): void {
  append(
    listings,
    section.flatMap((line) => readListing(line) ?? []),
  );
  if (!/\s-r ?\w*[asxXA]/.test(command)) return;
  append(
    report.requested,
    section.filter((line) => /^(?:SKIPPED|XFAIL|XPASS) /.test(line.text)),
  );
}

function readInterruption(section: readonly Line[], { report }: Run): void {
  report.stoppedEarly = true;
  if (/stopping after|during collection/.test(textAt(section, 0))) return;
  report.hasSummary = false;
  append(report.stray, section);
}

function readWarnings([, ...body]: readonly Line[], { report, command }: Run): void {
  report.counts.warning ??= countWarnings(body);
  if (!/\s-W ?(?:d|a|once|module)/.test(command)) return;
  append(
    report.requested,
    body.filter((line) => !line.text.startsWith("-- Docs: ")),
  );
}

function readPasses([, ...body]: readonly Line[], { report, command }: Run): void {
  if (!/\s-r ?\w*[PA]/.test(command)) return;
  // pytest titles every passed test, whether or not it printed.
  const blocks = splitAt(body, (text) => PYTEST_TITLE.test(text)).filter((block) => block.length > 1);
  const shorten = (line: Line) => ({ ...line, text: line.text.replace(PYTEST_TITLE, "$1:") });
  append(
    report.requested,
    blocks
      .flat()
      .filter(({ text }) => !CAPTURED.test(text))
      .map(shorten),
  );
}

/** A section that is not known is a report that the command or the project's settings asked for. */
function readRequested(section: readonly Line[], { report }: Run): void {
  const isShown = ({ text }: Line) => !GATE.test(text) && !/ tests coverage | coverage: platform /.test(text);
  append(report.requested, section.filter(isShown));
}

/** A section's reader is the first whose pattern matches its head. */
const SECTION_READERS: [RegExp, (section: readonly Line[], run: Run) => void][] = [
  [PYTEST_FAILURES, readFailures],
  [/ short test summary info /, readShortSummary],
  [INTERRUPTION, readInterruption],
  [/ warnings summary /, readWarnings],
  [/ PASSES /, readPasses],
  [/ (?:XFAILURES|XPASSES|rerun test summary info) /, () => {}],
];

function splitRun(lines: readonly Line[], nested: ReadonlySet<Line>): [Line[], ...Line[][]] {
  let isCapturing = false;
  return splitAt(lines, (text, index) => {
    if (nested.has(lines[index] as Line)) return false;
    const isSection = INTERRUPTION.test(text) || (SECTION.test(text) && !PYTEST_SUMMARY.test(text));
    // A test's own banner is rarely as wide as the terminal.
    const isHead = isSection && (text.length >= 70 || (!isCapturing && /FAILURES|ERRORS|summary/.test(text)));
    isCapturing = CAPTURED.test(text) || (isCapturing && !isHead);
    return isHead;
  });
}

function withoutLateHeader(line: Line): Line {
  const progress = PYTEST_LATE_SESSION.exec(line.text)?.[1];
  return progress === undefined ? line : { ...line, text: progress };
}

function readBody(lines: readonly Line[], run: Run): void {
  const { report, nested } = run;
  const [progress, ...sections] = splitRun(lines, nested);
  const inProgress = readPytestProgress(readEntries(progress, run).map(withoutLateHeader), report);
  for (const section of sections) {
    const [, readSection = readRequested] = SECTION_READERS.find(([head]) => head.test(textAt(section, 0))) ?? [];
    readSection(section, run);
  }
  report.failures = [
    ...nameEntries(run.entries, run.listings.length > 0 ? run.listings : inProgress),
    ...report.failures,
  ];
  append(report.problems, lines.filter((line) => GATE.test(line.text) && !nested.has(line)).slice(-1));
  report.stray = report.stray.filter((line) => !GATE.test(line.text) && !isBlank(line.text));
  if (sections.length > 0) report.running = [];
}

/**
 * At -qq pytest prints no summary, and its progress reaching 100% is all that closes a run. That is trusted only
 * beside pytest's own exit code, which tells of any failure that a filter hid.
 */
function isQuietlyComplete(body: readonly Line[], { exitCode }: Sighting): boolean {
  const percents = body.filter(({ text }) => text.endsWith("%]") && PYTEST_DOTS.test(text));
  return exitCode !== undefined && percents.at(-1)?.text.endsWith("[100%]") === true;
}

/** A conftest.py that cannot be imported stops pytest before its session starts. */
function readConftestError({ lines, at }: Sighting): Report {
  const end = seek(lines, seek(lines, at, /^E /), (text) => !text.startsWith("E "));
  const name = CONFTEST.exec(textAt(lines, at))?.[1] ?? "conftest.py";
  const failure = newFailure(name, lines.slice(at, end), {
    ...readPytestEntry(lines.slice(at + 1, end)),
    kind: "suite",
  });
  return { ...newReport("pytest", at, end), failures: [failure] };
}

function read(sighting: Sighting): Report | undefined {
  const { lines, at, floor, command, isAlone } = sighting;
  const first = textAt(lines, at);
  if (CONFTEST.test(first)) return readConftestError(sighting);
  if (first.includes("Fatal Python error: ") && seek(lines, at, /[\\/]_pytest[\\/]/) === lines.length) return undefined;
  const { end, summary, nested } = findPytestExtent(sighting);
  if (summary?.text.includes(" collected")) return undefined;

  const hasHeader = PYTEST_SESSION.test(first);
  const showsOutput = ASKS_FOR_PRINTS.test(command) || seek(lines, at, LIVE_LOG, end) < end;
  // With -q -s, the first test's prints come before any line of pytest's.
  const quietStart = showsOutput && isAlone ? floor : reachBack(lines, at, floor, anyOf(PYTEST_DOTS, PYTEST_HEADER));
  const report = { ...newReport("pytest", hasHeader ? at : quietStart, end), showsOutput };
  if (summary) {
    report.hasSummary = true;
    report.counts = {
      ...readCounts(summary.text, WORDS),
      warning: Number(/(\d+) warning/.exec(summary.text)?.[1] ?? 0),
    };
    report.durationSeconds = Number(/ in ([\d.]+)/.exec(summary.text)?.[1]);
  }
  const body = lines.slice(hasHeader ? at + 1 : report.start, summary ? end - 1 : end);
  const listings: PytestListing[] = [];
  readBody(body, { report, command, nested, entries: [], listings });
  if (!hasHeader) addCutEntry(sighting, report, listings);
  if (!summary && !hasHeader && !report.stoppedEarly && isQuietlyComplete(body, sighting)) {
    report.hasSummary = true;
    report.counts = { passed: 0, failed: 0, ...report.counts };
    report.stray = report.stray.filter(({ text }) => !PYTEST_DOTS.test(text));
  }
  return report;
}

export const pytest: Runner = {
  signature: anyOf(
    PYTEST_SESSION,
    PYTEST_LATE_SESSION,
    PYTEST_SUMMARY,
    PYTEST_FAILURES,
    CONFTEST,
    /^=+ (?:short test summary info|warnings summary) =+$/,
    /^(?:\S+\.py )?[.FEsxX][.FEsxXRu,-]* +\[ *\d+%\]$/,
    /^(?:FAILED|ERROR) \S+\.py::|^\S+\.py::\S.* (?:PASSED|FAILED) +\[/,
    /^_{3,} (?:ERROR (?:at \w+ of|collecting) \S+|(?:Test\w*\.)?test\w*(?:\[.*\])?) _{3,}$/,
    /^[.FEsxX]*Fatal Python error: /,
  ),
  read,
};
