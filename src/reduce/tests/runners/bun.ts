/** `bun test`. A test's error is printed above its result line, and a run closes with a column of counts. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, reachBack, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import {
  addCount,
  chainOf,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readCounts,
  readSeconds,
  type Sighting,
  type Trace,
} from "../report.ts";
import { classifyLines, findSummary, type OutputSection, splitSections } from "../sections.ts";
import { readJavaScriptError } from "../traces/javascript.ts";

const ASKS_FOR_PRINTS = /\s(?:-t|--test-name-pattern)(?![\w-])/;
const BANNER = /^bun test v\d/;
const RAN = /^Ran \d+ tests? across \d+ files?\. \[(.*)\]$/;
const NO_TESTS =
  /^(?:error: regex .* matched 0 tests\.|The following filters did not match any test files|No tests found!|error: 0 test files matching)/;
const COUNT =
  /^ ?(?:\d+ (?:pass|fail|skip|todo|errors?|filtered out|(?:snapshots?, \d+ )?expect\(\) calls)$|snapshots: |--seed=\d+$)/;
const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/;
const RESULT = /^(?:\((pass|fail|skip|todo)\)|([✓✗»✎])) (.*?)( \(attempt \d+\))?(?: \[[\d.]+m?s\])?$/;
const RECAP = /^\d+ tests? (?:failed|skipped|todo):$/;
const UNHANDLED = /^# Unhandled error between tests$/;
const RULE = /^-{31}$/;
const CODE = /^\s*(\d+) \|(?: (.*))?$/;
const CARET = /^\s*\^$/;
const ERROR = /^(?:error|\w*Error|\w*Exception): /;
/** Says why the test above failed, where it threw nothing. */
const REASON = /^ {2}\^ (?=\S)/;
const COVERAGE = /^[^|]*(?:\|[^|]*){3}$/;
const FILLER = anyOf(BANNER, /^(?:\.*|::endgroup::)$/);

const MARKS: Record<string, string> = { "✓": "pass", "✗": "fail", "»": "skip", "✎": "todo" };
const WORDS: Record<string, string> = {
  pass: "passed",
  fail: "failed",
  skip: "skipped",
  todo: "todo",
  error: "error",
  errors: "error",
  "filtered out": "filtered out",
};

/** One error: the code up to the failing line, a caret, the message and the stack. */
function readError(lines: readonly Line[]): Trace {
  const caret = seek(lines, 0, (text) => !CODE.test(text));
  const isQuoted = CARET.test(textAt(lines, caret));
  const [, line, source] = CODE.exec(textAt(lines, caret - 1)) ?? [];
  const texts = textsOf(lines.slice(isQuoted ? caret + 1 : 0)).filter(
    (text) => !/^[-+] (?:Expected|Received) +[-+] \d+$/.test(text),
  );
  const [{ frames, message } = { frames: [], message: [] }] = readJavaScriptError(texts);
  const quoted = frames.findLast((frame) => isQuoted && frame.line === Number(line));
  if (quoted) quoted.source = source;
  // Bun prints the legend under the diff, and the renderer looks for it above.
  const hasDiff = lines.some(({ text }) => text.startsWith("+ Received  + "));
  return { frames, message: hasDiff ? message.toSpliced(1, 0, "- Expected", "+ Received") : message };
}

/** What a test printed, and then its errors. An error starts with its code, or without any after a gap. */
function splitErrors(lines: readonly Line[]): [Line[], ...Line[][]] {
  let isInError = false;
  return splitAt(lines, (text, index) => {
    const above = textAt(lines, index - 1);
    const startsCode =
      CODE.test(text) &&
      !CODE.test(above) &&
      CARET.test(
        textAt(
          lines,
          seek(lines, index, (each) => !CODE.test(each)),
        ),
      );
    const isStart =
      startsCode ||
      (ERROR.test(text) && !CARET.test(above) && (!isInError || (isBlank(above) && text.startsWith("error: "))));
    isInError ||= isStart;
    return isStart;
  });
}

/** Follows a run from section to section. `above` holds what was printed since the last result. */
interface Reader {
  report: Report;
  file: string;
  above: Line[];
}

function readResult({ head, body, lines }: OutputSection<string>, reader: Reader): Line[] {
  const { report, file, above } = reader;
  const [, named, mark = "", title = "", attempt] = RESULT.exec(head) ?? [];
  const word = named ?? MARKS[mark] ?? "";
  const name = file ? `${file} > ${title}` : title;
  const reasons = body.slice(
    0,
    seek(body, 0, (text) => !REASON.test(text)),
  );
  addCount(report.counts, WORDS[word] ?? word);
  if (word === "skip") report.skipped.push(name);
  if (word === "pass" && attempt) addCount(report.counts, "flaky");
  if (word !== "fail") {
    append(report.stray, attempt ? [] : above);
    return body;
  }
  const [printed, ...errors] = splitErrors(above);
  const { frames, message, causes } = chainOf((attempt ? errors.slice(-1) : errors).map(readError));
  const output = textsOf(printed).filter((text) => !FILLER.test(text));
  const said = [...message, ...textsOf(reasons).map((text) => text.replace(REASON, ""))];
  report.failures.push(
    newFailure(name, [...above, ...lines.slice(0, reasons.length + 1)], {
      scope: file,
      frames: frames.length > 0 || !file ? frames : [{ file }],
      message: said,
      causes,
      output,
    }),
  );
  return body.slice(reasons.length);
}

/** The error stands between two rules. It is a file that did not load, or a rejection that no test awaited. */
function readUnhandled({ body, lines }: OutputSection<string>, { report, file }: Reader): Line[] {
  const end = seek(body, 1, RULE);
  const [lead, ...errors] = splitErrors(body.slice(1, end));
  const traces = [lead, ...errors].filter((part) => part.some(({ text }) => !isBlank(text))).map(readError);
  report.failures.push(
    newFailure(file || "unhandled error", lines.slice(0, end + 2), { kind: "suite", ...chainOf(traces) }),
  );
  return body.slice(end + 1);
}

function readBody(body: readonly Line[], report: Report): void {
  const recap = seek(body, 0, RECAP);
  // `pnpm -r` drops the empty line that stands above each file's name.
  const hasBlanks = body.some((line) => line.text === "");
  const { lead, sections } = splitSections(body.slice(0, recap), {
    result: RESULT,
    unhandled: UNHANDLED,
    file: (text, index) => FILE.test(text) && (!hasBlanks || isBlank(textAt(body, index - 1))),
  });
  const reader: Reader = { report, file: "", above: lead };
  for (const section of sections) {
    if (section.kind !== "result") append(report.stray, reader.above);
    if (section.kind === "file") reader.file = FILE.exec(section.head)?.[1] ?? "";
    const readers = { result: readResult, unhandled: readUnhandled, file: () => section.body };
    reader.above = readers[section.kind](section, reader);
  }
  // The recap repeats result lines. They add a name only where a pipe cut the first ones off.
  const told = new Set(report.failures.map(({ name, scope }) => name.slice(scope ? scope.length + 3 : 0)));
  const closing = classifyLines([...reader.above, ...body.slice(recap)], {
    result: RESULT,
    heading: RECAP,
    coverage: COVERAGE,
  });
  for (const line of closing.result) {
    const [, word, mark, title = ""] = RESULT.exec(line.text) ?? [];
    if ((word === "fail" || mark === "✗") && !told.has(title)) report.failures.push(newFailure(title, [line]));
  }
  report.requested = closing.coverage;
  report.stray = [...report.stray, ...closing.other].filter(({ text }) => !FILLER.test(text));
  if (!report.hasSummary && reader.file) report.running = [reader.file];
}

function read(sighting: Sighting): Report | undefined {
  const { lines, at, floor, command, isAlone } = sighting;
  const ran = findSummary(sighting, anyOf(RAN, NO_TESTS), RESULT);
  const hasSummary = ran < lines.length;
  if (!hasSummary && !BANNER.test(textAt(lines, at)) && !/\bbun\b/.test(command)) return undefined;
  const isBailed = textAt(lines, ran + 1).startsWith("Bailed out after ");
  const isEmpty = NO_TESTS.test(textAt(lines, ran));
  const end = Math.min(lines.length, ran + (isEmpty ? 0 : 1) + (isBailed ? 1 : 0));
  const report = { ...newReport("bun", isAlone ? floor : at, end), hasSummary, stoppedEarly: isBailed };
  const counts = hasSummary ? reachBack(lines, ran, floor, COUNT) : ran;
  readBody(lines.slice(report.start, counts), report);
  const column = textsOf(lines.slice(counts, ran)).join();
  if (isEmpty || column.includes(" pass"))
    report.counts = { ...readCounts(column, WORDS), flaky: report.counts.flaky ?? 0 };
  // A pipe may have left the closing line without the counts that say how the run went.
  else if (!isBailed) report.hasSummary = false;
  report.showsOutput = ASKS_FOR_PRINTS.test(command);
  report.sawFailure = isBailed || /\b[1-9]\d* (?:fail|error)/.test(column);
  report.durationSeconds = readSeconds(RAN.exec(textAt(lines, ran))?.[1] ?? "");
  return report;
}

export const bun: Runner = {
  signature: anyOf(BANNER, RAN, UNHANDLED, /^\((?:pass|fail)\) \S/, /^\d+ tests failed:$/),
  read,
};
