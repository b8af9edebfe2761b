/** `go test`, plain, with -v or with -json. This file finds the run and its packages; `go-package.ts` reads each. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, reachBack, seek, textAt } from "../../scan.ts";
import { newReport, type Report, type Runner, type Sighting } from "../report.ts";
import { GO_EVENT, unwrapEvents } from "./go-json.ts";
import { findPrintedResults, GO_OUTCOME, GO_PACKAGE, GO_SWITCH } from "./go-lines.ts";
import { GO_BUILD_LINE, GO_CRASH, readGoPackage } from "./go-package.ts";

const CLOSING = anyOf(GO_PACKAGE, GO_EVENT, /^(?:FAIL|PASS)$/);
const OWN_LINE = anyOf(CLOSING, GO_SWITCH, GO_OUTCOME);

/** A run opens with the compiler's errors, or with a crash or race that the first failed package explains. */
function findStart({ lines, at, floor }: Sighting): number {
  const start = reachBack(lines, at, floor, GO_BUILD_LINE);
  const isFailure = /^FAIL\t/.test(textAt(lines, at)) || GO_OUTCOME.test(textAt(lines, at));
  return isFailure ? seek(lines, floor, anyOf(GO_CRASH, /^={18}$/), start) : start;
}

/** Each package's output with the line that closes it, and the rest, which no such line closes. */
function splitPackages(lines: readonly Line[], printed: ReadonlySet<Line>) {
  const packages: { output: Line[]; summary: Line }[] = [];
  let output: Line[] = [];
  let isFailing = false;
  for (const line of lines) {
    const text = printed.has(line) ? "" : line.text;
    isFailing = text.startsWith("--- FAIL: ") || (isFailing && text !== "PASS");
    // A package with a failed test is not ok, so such a line is a test's own print.
    if (!GO_PACKAGE.test(text) || (isFailing && text.startsWith("ok"))) {
      output.push(line);
      continue;
    }
    packages.push({ output, summary: line });
    [output, isFailing] = [[], false];
  }
  return { packages, rest: output };
}

/** Without -v, go names no test that passed, so packages are all there is to count. */
function settleCounts({ counts, sawFailure }: Report, isVerbose: boolean): void {
  if (isVerbose || !(counts["package ok"] || counts.benchmark || sawFailure)) counts.passed ??= counts.benchmark ?? 0;
  if (isVerbose) delete counts["package ok"];
}

function read(sighting: Sighting): Report {
  const { lines: all, at, command } = sighting;
  const last = all.findLastIndex((line) => OWN_LINE.test(line.text));
  const isClosed = CLOSING.test(textAt(all, last));
  const report = newReport("go", findStart(sighting), isClosed ? last + 1 : all.length);
  const isJson = GO_EVENT.test(textAt(all, at));
  const own = all.slice(report.start, report.end);
  const lines = isJson ? unwrapEvents(own) : own;
  const isVerbose = lines.some((line) => GO_SWITCH.test(line.text));
  // -json turns on the verbose output whether or not prints are wanted.
  report.showsOutput = isJson ? /\s-v(?!\S)/.test(command) : isVerbose;

  const printed = findPrintedResults(lines);
  const { packages, rest } = splitPackages(lines, printed);
  // Names repeat from package to package.
  const options = { printed, namesPackage: packages.length > 1 };
  for (const { output, summary } of packages) readGoPackage(output, summary, options, report);
  readGoPackage(rest, undefined, options, report);

  const closesWith = (word: string) => rest.some((line) => line.text === word && !printed.has(line));
  report.sawFailure ||= closesWith("FAIL");
  if (!report.sawFailure) append(report.stray, report.problems.splice(0));
  report.hasSummary = isClosed && report.running.length === 0 && (packages.length > 0 || closesWith("PASS"));
  report.stoppedEarly ||= command.includes("-failfast");
  settleCounts(report, isVerbose);
  return report;
}

export const go: Runner = {
  signature: anyOf(
    /^(?:ok {2}|FAIL|\? {3})\t\S+[\t ](?:[\d.]+s|\(cached\)|\[(?:no test files|build failed|setup failed)\])/,
    /^=== (?:RUN {3}|PAUSE |CONT {2}|NAME {2})\S|^\s*--- (?:PASS|FAIL|SKIP): \S+ \([\d.]+s\)$/,
    /^goos: \w+$/,
    GO_EVENT,
  ),
  read,
  hasPartialSummaries: true,
};
