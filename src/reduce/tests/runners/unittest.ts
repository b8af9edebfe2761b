/** Python's unittest, and Django's runner, which is built on it. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, reachBack, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import { chainOf, type Failure, newFailure, newReport, type Report, type Runner, type Sighting } from "../report.ts";
import { readDoctests, readTraceback } from "../traces/python.ts";

const HEAD = /^(FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([^()\s]+)\)(.*)$/;
const RAN = /^Ran (\d+) tests? in [\d.]+s$/;
const OUTCOME = /^(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?$/;
const RULE = /^(?:={70}|-{70})$/;
const VERBOSE = /^\s*\w+ \([\w.]+\).* \.\.\. /;
const PROGRESS =
  /^[.sxuFE]*$|^(?:ok|FAIL|ERROR|expected failure|skipped .*)$|^\w+ \([\w.]+\)$| \.\.\. (?:ok|FAIL|ERROR|skipped .*)$/;
const ECHO = /^First differing element \d+:$/;

function readFailure(block: readonly Line[]): Failure {
  const [, word, method = "", owner = "", parameters = ""] = HEAD.exec(textAt(block, 0)) ?? [];
  const body = block.slice(seek(block, 1, RULE) + 1).filter((line) => !RULE.test(line.text));
  const [told, ...captured] = splitAt(body, (text) => /^Std(?:out|err):$/.test(text));
  const output = captured.flatMap((part) => textsOf(part.slice(1)));
  if (owner.startsWith("unittest.loader.")) {
    const traces = readTraceback(textsOf(told).slice(1));
    return newFailure(method, block, { kind: "suite", ...chainOf(traces), output });
  }
  // Python 3.11 began to add the method to its class.
  const name = (owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`) + parameters;
  const texts = textsOf(told);
  const [example, ...others] = readDoctests(texts);
  const scope = name.replace(/\.\w+(?: .*)?$/, "");
  if (example) {
    const more = others.flatMap(({ frames: [frame], message }) => [
      `and at line ${frame?.line}: ${frame?.source?.trim()}`,
      ...message,
    ]);
    return newFailure(name, block, { ...example, message: [...example.message, ...more], output, scope });
  }
  const echo = texts.findIndex((text) => ECHO.test(text));
  if (echo > 0 && !/\[\d+ chars\]|\.\.\./.test(texts[echo - 2] ?? "")) texts.splice(echo, 3);
  const trace = word === "UNEXPECTED SUCCESS" ? { message: ["unexpected success"] } : chainOf(readTraceback(texts));
  return newFailure(name, block, { ...trace, output, scope });
}

function readSummary(report: Report, total: number, outcome: string): void {
  const count = (word: string) => Number(new RegExp(`(?:\\(|, )${word}=(\\d+)`).exec(outcome)?.[1] ?? 0);
  const [skipped, xfailed] = [count("skipped"), count("expected failures")];
  // Each failed subtest is a failure, but its test counts once in the total. A failed class set-up is no test.
  const names = report.failures.map(({ name }) => name.split(" ")[0] ?? "");
  const failing = new Set(names.filter((name) => !/\.(?:setUp|tearDown)(?:Class|Module)$/.test(name))).size;
  const [failed, error] = [count("failures") + count("unexpected successes"), count("errors")];
  const isWhole = names.length === failed + error;
  const passed = Math.max(0, total - skipped - xfailed - (isWhole ? failing : failed + error));
  report.counts = { passed, failed, error, skipped, xfailed };
  report.sawFailure = outcome.startsWith("FAILED");
  report.hasSummary = true;
}

function read({ lines, at, floor, command, isAlone }: Sighting): Report | undefined {
  const ran = seek(lines, at, (text, index) => RAN.test(text) && OUTCOME.test(textAt(lines, index + 2)));
  const start = isAlone ? floor : reachBack(lines, at, floor, anyOf(PROGRESS, RULE, VERBOSE));
  const report = newReport("unittest", start, Math.min(lines.length, ran + 3));
  const body = lines.slice(start, ran);
  const [progress, ...blocks] = splitAt(
    body,
    (text, index) => HEAD.test(text) && (index === 0 || [1, 2].some((back) => RULE.test(textAt(body, index - back)))),
  );
  if (ran === lines.length && RAN.test(textAt(lines, at)) && !RULE.test(textAt(lines, at - 1))) return undefined;
  report.failures = blocks.map(readFailure);
  if (ran < lines.length) readSummary(report, Number(RAN.exec(textAt(lines, ran))?.[1]), textAt(lines, ran + 2));
  else report.sawFailure = progress.some((line) => / \.\.\. (?:FAIL|ERROR)$/.test(line.text));

  const isKept = (text: string) => !report.hasSummary && /\.\.\. (?:FAIL|ERROR)$/.test(text);
  append(
    report.stray,
    progress.filter(({ text }) => isKept(text) || !(PROGRESS.test(text) || RULE.test(text) || /\.\.\. $/.test(text))),
  );
  report.stoppedEarly = /\s(?:-f|--failfast)\b/.test(command);
  return report;
}

export const unittest: Runner = {
  signature: anyOf(RAN, /^(?:FAIL|ERROR): \w+ \([\w.]+\)/, /^test\w* \([\w.]+\) \.\.\. /),
  read,
};
