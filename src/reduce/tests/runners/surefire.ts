/** Maven's Surefire and Failsafe, with JUnit 4, JUnit 5 or TestNG. One run is one module. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import {
  chainOf,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  type Sighting,
  type Trace,
} from "../report.ts";

const BANNER = /^(?:\[INFO\] )? T E S T S$/;
const TOTAL = /^(?:\[\w+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: (\d+))?$/;
const CLASS = /^(?:\[\w+\] )?(?:Tests run: \d+, .*Time elapsed|Running [\w.$]+$)/;
const HEAD = /^(?:\[ERROR\] )?(?!Tests run: )(?=.*!$)(\S.*?)(?<! ) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$/;
const RESULTS = /^(?:\[INFO\] )?Results ?:$|^\[ERROR\] (?:Failures|Errors): $/;
const LISTED = /^\[ERROR\] {3}([\w$.]+(?:[([].*?[)\]])*)(?::(\d+))?(?:->\S+)? (?:» )?(.*)$/;
const FRAME = /^\tat (?:[\w.@]*\/+)?([\w$.]+)\.[\w$<>-]+\(([\w$]+\.\w+):(\d+)\)$/;
const LIBRARY =
  /^(?:java|javax|jakarta|jdk|sun|kotlin|scala|junit|org\.(?:junit|opentest4j|testng|hamcrest|assertj|mockito|springframework|apache\.maven))\./;
const UNBUILT = /^\[ERROR\] (?:COMPILATION ERROR|Failed to execute goal \S+:(?:test)?[cC]ompile )/;
const NO_TESTS =
  /^\[INFO\] No tests to run\.$|^\[ERROR\] Failed to execute goal .*: No tests (?:were executed|matching)/;
const ADVICE =
  /^\[ERROR\] (?:Failed to execute goal .*There (?:are test failures|was a timeout)|(?:Please refer to|See) .*(?:surefire|failsafe|dump)|After correcting the| {2}mvn <args>|-> \[Help|\[Help|To see the full|Re-run Maven|For more information|$)/;

/** A frame names only a file, so its path is taken from its class's package and Maven's layout. */
function readTrace(texts: readonly string[]): Trace {
  const trace: Trace = { frames: [], message: [] };
  // `assertAll` lists each failure in its message, and again as a suppressed error.
  const said = new Set(texts.map((text) => text.trim()));
  const isRepeat = (text: string) =>
    text.startsWith("\tSuppressed: ") && said.has(text.replace("Suppressed: ", "").trim());
  for (const text of texts) {
    const [, owner = "", file, line] = FRAME.exec(text) ?? [];
    const folder = `src/${/(?:Tests?|IT)\./.test(file ?? "") ? "test" : "main"}/${file?.endsWith(".kt") ? "kotlin" : "java"}`;
    const path = [folder, ...owner.split(".").slice(0, -1), file].join("/");
    if (file) trace.frames.unshift({ file: path, line: Number(line), isLibrary: LIBRARY.test(owner) });
    else if (!/^\t+(?:at |\.\.\. \d+ )/.test(text) && !isRepeat(text))
      trace.message.push(
        text.replace(/^(?:Caused by: )?(?:[a-z\d]+\.)*/, "").replace(/^\torg\.opentest4j\.\w+: /, "  "),
      );
  }
  return trace;
}

function readFailure(block: readonly Line[]): Failure {
  const title = HEAD.exec(textAt(block, 0))?.[1] ?? "";
  const name = title.replace(/^([\w$]+(?:\[.*\])?)\(([\w$]+\.[\w$.]+)\)$/, "$2.$1");
  const links = splitAt(block.slice(1), (text) => text.startsWith("Caused by: "));
  return newFailure(name, block, {
    ...chainOf(links.map((link) => readTrace(textsOf(link)))),
    scope: /^(.+)\.\w/.exec(name)?.[1],
  });
}

function read({ lines, at, floor, command, isAlone }: Sighting): Report | undefined {
  if (UNBUILT.test(textAt(lines, at))) {
    const report = { ...newReport("surefire", at, at + 1), sawFailure: true, stoppedEarly: true, isSignOnly: true };
    return /\bmvnw?\b.*\b(?:test|verify)\b/.test(command) ? report : undefined;
  }
  const isEmpty = NO_TESTS.test(textAt(lines, at));
  const total = isEmpty ? at : seek(lines, at, TOTAL);
  // Maven's own lines around the tests belong to the run, up to the next module's tests.
  const end = seek(lines, total + 1, (text) => BANNER.test(text) || !/^(?:\[(?:INFO|WARNING|ERROR)\]|$)/.test(text));
  const report = newReport("surefire", isAlone ? floor : seek(lines, floor, /^\[INFO\] /, at), end);
  const [, run, failed = 0, error = 0, skipped = 0, flaky = 0] = (TOTAL.exec(textAt(lines, total)) ?? []).map((each) =>
    Number(each ?? 0),
  );
  report.hasSummary = total < lines.length;
  if (report.hasSummary)
    report.counts = { passed: (run ?? 0) - failed - error - skipped, failed, error, skipped, flaky };

  const results = seek(lines, at, RESULTS, total);
  const isHead = (text: string) => HEAD.test(text) || CLASS.test(text) || /^\[(?:INFO|ERROR|WARNING)\] /.test(text);
  for (const block of splitAt(lines.slice(at, results), isHead)) {
    if (HEAD.test(textAt(block, 0))) report.failures.push(readFailure(block));
    else
      append(
        report.stray,
        block.filter(({ text }) => !CLASS.test(text) && !/^\[INFO\]|^-+$| T E S T S$/.test(text)),
      );
  }
  // A test that passed when it was run again is no failure.
  if (report.hasSummary && failed + error === 0) report.failures = [];
  const told = report.failures.map(({ name }) => name).join("\n");
  for (const line of report.failures.length < failed + error ? lines.slice(at, total) : []) {
    const [, name, , said = ""] = LISTED.exec(line.text) ?? [];
    if (name && !told.includes(name))
      report.failures.push(
        newFailure(name, [line], {
          message: [
            line.text
              .slice(10 + name.length)
              .replace(/^:/, "line ")
              .trim() || said,
          ],
        }),
      );
  }

  const around = [...lines.slice(report.start, at), ...lines.slice(total + 1, end)].filter(
    ({ text }) => !isBlank(text),
  );
  append(
    report.problems,
    around.filter(({ text }) => text.startsWith("[ERROR]") && !ADVICE.test(text) && !/^\[ERROR\] \tat /.test(text)),
  );
  append(
    report.stray,
    around.filter(({ text }) => !text.startsWith("[")),
  );
  report.stoppedEarly = around.some(({ text }) => text.endsWith(" SKIPPED"));
  return report;
}

export const surefire: Runner = {
  signature: anyOf(
    BANNER,
    TOTAL,
    /^(?:\[\w+\] )?Tests run: \d+, Failures: \d+, .*Time elapsed/,
    /^\[ERROR\] (?:Failures|Errors): $/,
    UNBUILT,
    NO_TESTS,
  ),
  read,
  hasPartialSummaries: true,
};
