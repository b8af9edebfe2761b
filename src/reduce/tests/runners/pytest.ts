/** pytest, with the output of xdist, pytest-cov, pytest-timeout and other plugins. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, reachBack, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import {
  chainOf,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readCounts,
  type Sighting,
} from "../report.ts";
import { CAPTURED, readPytestEntry } from "../traces/pytest.ts";
import { readPythonFrame, readTraceback } from "../traces/python.ts";
import { type Entry, type Listing, nameEntries, readListing } from "./pytest-names.ts";

const SESSION = /^=+ test session starts =+$/;
const SUMMARY =
  /^(?:=+ )?(?:no tests (?:ran|collected)|\d+ (?:passed|failed|errors?|skipped|deselected|x(?:passed|failed)|warnings?|subtests \w+)|[\d/]+ tests? collected)(?:, \d+ [a-z ]+| \(\d+ deselected\))* in \d+\.\d+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/;
const SECTION = /^=+ (.+?) =+$|^-+ ((?:coverage|benchmark|generated|snapshot report)\b.*?) -+$/;
const FAILING_SECTION = /^=+ (?:FAILURES|ERRORS) =+$/;
/** pytest pads a title to the terminal's width, which it never takes to be under 40. */
const TITLE = /^(?=.{39})_+ (.*[^_ ].*) _+$/;
const INTERRUPTION = /^!+ (.+) !+$/;
const PERCENT = / +\[ *\d+(?:%|\/\d+)\]$/;
const DOTS = /^(?:\S+\.\w+ )?([.FEsxXRu,-]*) *(?:\[ *\d+(?:%|\/\d+)\])?$/;
const CRASH = /Fatal Python error: .*|Windows fatal exception: .*|\+{3} Timeout \+{3}/;
const CONFTEST = /^ImportError while loading conftest '(.+)'\.$/;
const GATE = /^(?:FAIL Required test coverage|ERROR: Coverage failure)/;
const HEADER = anyOf(
  /^(?:platform \S+ -- |(?:cachedir|rootdir|configfile|testpaths|plugins|asyncio|benchmark|django|metadata|timeout[\w ]*): )/,
  /^(?:collect(?:ing|ed) |created: \d|\d+ workers? \[|gw\d+ [[I]|\[gw\d+\] |scheduling tests|bringing up nodes)/,
  /^(?:hypothesis profile|Using --random|run-last-failure: |stepwise: )/,
);
const VERBOSE_PROGRESS =
  /^\S+::\S.*? (?:PASSED|SKIPPED|XFAIL|XPASS|RERUN|SUB[A-Z]+)\b|^\S+::\S+ $|^(?:PASSED|SKIPPED|XFAIL|XPASS|FAILED|ERROR)(?: +\[.*\])?$/;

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

interface Extent {
  end: number;
  summary?: Line;
  /** The indexes of lines that belong to a pytest run which a test captured. */
  nested: Set<number>;
}

/**
 * Tests print summaries too, and whole sessions. A summary is the run's own when it has the style of the run's
 * header and agrees with the failures seen so far, and no further part of the same run follows it.
 */
function findExtent({ lines, at }: Sighting): Extent {
  const hasHeader = SESSION.test(textAt(lines, at));
  const extent: Extent = { end: lines.length, nested: new Set() };
  let [depth, isCapturing, sawFailure, isCredible] = [0, false, false, false];
  for (let index = hasHeader ? at + 1 : at; index < lines.length; index++) {
    const text = textAt(lines, index);
    if (SESSION.test(text)) {
      if (!isCapturing || (isCredible && depth === 0)) return extent.summary ? extent : { ...extent, end: index };
      depth++;
    }
    if (depth > 0) {
      extent.nested.add(index);
      if (SUMMARY.test(text)) depth--;
    } else if (SUMMARY.test(text) && (!hasHeader || text.startsWith("="))) {
      const isConsistent = /\d (?:subtests )?(?:failed|error)/.test(text) === sawFailure;
      if (isCapturing && !isConsistent) continue;
      Object.assign(extent, { summary: lines[index], end: index + 1 });
      isCredible = isConsistent;
      if (isCredible && !isCapturing && (!hasHeader || sawFailure)) return extent;
    } else if (isCredible && PERCENT.test(text) && (isCapturing || !/^\S+(?:::|\.py )/.test(text))) {
      return extent;
    } else if (CAPTURED.test(text)) {
      isCapturing = true;
    } else if (
      TITLE.test(text) ||
      /^=+ (?:FAILURES|ERRORS|PASSES|short test summary info|warnings summary) =+$/.test(text)
    ) {
      Object.assign(extent, { summary: undefined, end: lines.length });
      [isCapturing, isCredible] = [false, false];
      sawFailure ||= FAILING_SECTION.test(text);
    } else if (!isCapturing) {
      sawFailure ||= /^(?:FAILED|ERROR) \S+(?:::|\.py)/.test(text) || /[FE]/.test(DOTS.exec(text)?.[1] ?? "");
    }
  }
  return extent;
}

/** A fault handler lists frames deepest first, and pytest-timeout outermost first. */
function readCrash(lines: readonly Line[], report: Report): void {
  const cause = CRASH.exec(textAt(lines, 0))?.[0].replace(/^\+.*/, "Timeout") ?? "";
  const [, ...threads] = splitAt(lines, (text) => /^(?:Current thread|Thread|~+ Stack of) /.test(text));
  const thread = threads.find((each) => each.some((line) => line.text.includes("_pytest"))) ?? threads[0] ?? lines;
  const frames = textsOf(thread).flatMap((text) => readPythonFrame(text) ?? []);
  if (cause !== "Timeout") frames.reverse();
  const inTest = frames.slice(frames.findLastIndex((frame) => /[\\/](?:_pytest|pluggy)[\\/]/.test(frame.file)) + 1);
  const test = inTest.find((frame) => frame.symbol?.startsWith("test"));
  const details: Partial<Failure> = { frames: inTest, message: [cause], kind: test ? "test" : "problem" };
  report.failures.push(newFailure(test?.symbol ?? "pytest crashed", lines, details));
  report.stoppedEarly = true;
}

function readProgress(lines: readonly Line[], report: Report, listings: Listing[]): void {
  const crash = seek(lines, 0, CRASH);
  const failingDots: Line[] = [];
  const internal: Line[] = [];
  for (const line of lines.slice(0, crash)) {
    const listing = readListing(line);
    const dots = DOTS.exec(line.text)?.[1];
    if (listing?.id.includes("::")) listings.push(listing);
    else if (line.text.startsWith("INTERNALERROR>")) internal.push(line);
    else if (/^ERROR: (?:file or directory )?not found/.test(line.text)) report.problems.push(line);
    else if (dots !== undefined) failingDots.push(...(/[FE]/.test(dots) ? [line] : []));
    else if (!HEADER.test(line.text) && !VERBOSE_PROGRESS.test(line.text)) report.stray.push(line);
  }
  if (!report.hasSummary && failingDots.length > 0) {
    report.sawFailure = true;
    append(report.stray, failingDots);
  }
  if (internal.length > 0) {
    const traces = readTraceback(internal.map((line) => line.text.replace(/^INTERNALERROR> ?/, "")));
    report.failures.push(newFailure("INTERNALERROR", internal, { kind: "problem", ...chainOf(traces) }));
  }
  if (crash < lines.length) {
    const dump = lines.slice(crash);
    const end = dump.findLastIndex((line) => readPythonFrame(line.text) || CRASH.test(line.text)) + 1;
    readCrash(dump.slice(0, end), report);
    append(
      report.stray,
      dump.slice(end).filter((line) => !/^Extension modules: |^ {4}\S/.test(line.text)),
    );
  }
}

/** With --tb=line an entry has no title, and ends with `file:line: message`. */
function readLineEntries(lines: readonly Line[], report: Report): Entry[] {
  const entries: Entry[] = [];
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

function readEntry(block: readonly Line[], command: string): Entry {
  const title = TITLE.exec(textAt(block, 0))?.[1] ?? "";
  const [, stage, name = title] = /^ERROR (collecting|at \w+ of) (.+)$/.exec(title) ?? [];
  const details = readPytestEntry(block.slice(1), /\s(?:-[a-z]*l[a-z]*|--showlocals)(?!\S)/.test(command));
  const failure = newFailure(name, block, { ...details, kind: stage === "collecting" ? "suite" : "test" });
  return { failure, isError: stage !== undefined };
}

function readSections(lines: readonly Line[], isOwn: (line: Line) => boolean, report: Report, command: string): void {
  let isCapturing = false;
  const [progress, ...sections] = splitAt(lines, (text, index) => {
    if (!isOwn(lines[index] as Line)) return false;
    // A test's own banner is rarely as wide as the terminal.
    const isSection = INTERRUPTION.test(text) || (SECTION.test(text) && !SUMMARY.test(text));
    const isHead = isSection && (text.length >= 70 || (!isCapturing && /FAILURES|ERRORS|summary/.test(text)));
    isCapturing = CAPTURED.test(text) || (isCapturing && !isHead);
    return isHead;
  });
  const entries: Entry[] = [];
  const running: Listing[] = [];
  const summarised: Listing[] = [];
  const readEntries = (body: readonly Line[], readUntitled: (lines: readonly Line[]) => void) => {
    const [untitled, ...blocks] = splitAt(body, (text, index) => TITLE.test(text) && isOwn(body[index] as Line));
    readUntitled(untitled);
    for (const block of blocks) entries.push(readEntry(block, command));
  };
  readEntries(progress, (untitled) => readProgress(untitled, report, running));

  for (const section of sections) {
    const [head, body] = [textAt(section, 0), section.slice(1)];
    if (FAILING_SECTION.test(head)) {
      report.sawFailure = true;
      readEntries(body, (untitled) => append(entries, readLineEntries(untitled, report)));
    } else if (head.includes(" short test summary info ")) {
      append(
        summarised,
        body.flatMap((line) => readListing(line) ?? []),
      );
      const isAsked = /\s-r ?\w*[asxXA]/.test(command);
      append(
        report.requested,
        body.filter((line) => isAsked && /^(?:SKIPPED|XFAIL|XPASS) /.test(line.text)),
      );
    } else if (INTERRUPTION.test(head)) {
      report.stoppedEarly = true;
      if (/stopping after|during collection/.test(head)) continue;
      report.hasSummary = false;
      append(report.stray, section);
    } else if (/ (?:warnings summary|XFAILURES|XPASSES|rerun test summary info|PASSES) /.test(head)) {
      if (head.includes("PASSES") && /\s-r ?\w*P/.test(command)) append(report.requested, body);
      if (head.includes("warnings") && /\s-W ?(?:d|a|once|module)/.test(command))
        append(
          report.requested,
          body.filter((line) => !line.text.startsWith("-- Docs: ")),
        );
    } else {
      append(
        report.requested,
        section.filter((line) => !GATE.test(line.text) && !/ tests coverage | coverage: platform /.test(line.text)),
      );
    }
  }
  const listings = summarised.length > 0 ? summarised : running;
  report.failures = [...nameEntries(entries, listings), ...report.failures];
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
  const { lines, at, floor, command } = sighting;
  const first = textAt(lines, at);
  if (CONFTEST.test(first)) return readConftestError(sighting);
  if (CRASH.test(first) && seek(lines, at, /[\\/]_pytest[\\/]/) === lines.length) return undefined;
  const { end, summary, nested } = findExtent(sighting);
  if (summary?.text.includes(" collected")) return undefined;

  const start = SESSION.test(first) ? at : reachBack(lines, at, floor, anyOf(DOTS, HEADER));
  const report = newReport("pytest", start, end);
  report.hasSummary = summary !== undefined;
  report.counts = summary ? readCounts(summary.text, WORDS) : {};
  report.showsOutput = /\s(?:-[a-z]*s[a-z]*|--capture[= ](?:no|tee-sys)|--log-cli-level\S*|--setup-show)(?!\S)/.test(
    command.replace(/\s-r\w+/g, ""),
  );
  report.showsOutput ||= /log_cli=(?:1|true)/i.test(command);
  const quoted = new Set([...nested].map((index) => lines[index]));
  const body = lines.slice(SESSION.test(first) ? at + 1 : start, summary ? end - 1 : end);
  readSections(body, (line) => !quoted.has(line), report, command);

  const gates = body.filter((line) => GATE.test(line.text) && !quoted.has(line));
  append(report.problems, gates.slice(-1));
  report.stray = report.stray.filter((line) => !GATE.test(line.text) && !isBlank(line.text));
  return report;
}

export const pytest: Runner = {
  signature: anyOf(
    SESSION,
    SUMMARY,
    FAILING_SECTION,
    CONFTEST,
    /^=+ (?:short test summary info|warnings summary) =+$/,
    /^(?:\S+\.py )?[.FEsxX][.FEsxXRu,-]* +\[ *\d+%\]$/,
    /^(?:FAILED|ERROR) \S+\.py::|^\S+\.py::\S.* (?:PASSED|FAILED) +\[/,
    /^_{3,} (?:ERROR (?:at \w+ of|collecting) \S+|(?:Test\w*\.)?test\w*(?:\[.*\])?) _{3,}$/,
    /^[.FEsxX]*Fatal Python error: /,
  ),
  read,
};
