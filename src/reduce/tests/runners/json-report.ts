/** The JSON reporters of Jest, Vitest and Mocha. Vitest's has Jest's shape. */
import type { Line } from "../../../text/lines.ts";
import { seek, textAt, textsOf } from "../../scan.ts";
import { chainOf, type Failure, newFailure, newReport, type Report, type Runner, type Sighting } from "../report.ts";
import { readJavaScriptError } from "../traces/javascript.ts";

const JEST = /^\{"(?:numFailedTestSuites|numTotalTestSuites)":\d/;
const MOCHA = /^ {2}"stats": \{$/;

type Json = Record<string, unknown>;

const objectOf = (value: unknown): Json => (typeof value === "object" && value !== null ? (value as Json) : {});
const listOf = (value: unknown): Json[] => (Array.isArray(value) ? value.map(objectOf) : []);

function parse(text: string): Json | undefined {
  try {
    return objectOf(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** `errors` is a stack or a list of them. The whole report is the failure's raw text. */
function readFailure(name: unknown, errors: unknown, kind: Failure["kind"], lines: readonly Line[]): Failure {
  const texts = [errors]
    .flat()
    .join("\n")
    .split("\n", 500)
    .map((text) => text.slice(0, 2000));
  return newFailure(String(name).trim(), lines, { kind, ...chainOf(readJavaScriptError(texts)) });
}

const countOf = (value: unknown) => Number(value) || 0;

function readMocha(json: Json, lines: readonly Line[]): Partial<Report> {
  const { passes, failures, pending, duration } = objectOf(json.stats);
  return {
    counts: { passed: countOf(passes), failed: countOf(failures), pending: countOf(pending) },
    failures: listOf(json.failures).map((test) => readFailure(test.fullTitle, objectOf(test.err).stack, "test", lines)),
    skipped: listOf(json.pending).map((test) => String(test.fullTitle).trim()),
    durationSeconds: countOf(duration) / 1000,
  };
}

function readJestFile(file: Json, lines: readonly Line[]): Failure[] {
  const failed = listOf(file.assertionResults).filter((test) => test.status === "failed");
  if (file.status === "failed" && failed.length === 0) return [readFailure(file.name, file.message, "suite", lines)];
  return failed.map((test) => readFailure(test.fullName, test.failureMessages, "test", lines));
}

function readJest(json: Json, lines: readonly Line[]): Partial<Report> {
  const files = listOf(json.testResults);
  const skipped = files
    .flatMap((file) => listOf(file.assertionResults))
    .filter(({ status }) => status === "pending" || status === "skipped");
  const endTime = files.reduce((latest, file) => Math.max(latest, countOf(file.endTime)), 0);
  return {
    counts: { passed: countOf(json.numPassedTests), failed: countOf(json.numFailedTests), skipped: skipped.length },
    failures: files.flatMap((file) => readJestFile(file, lines)),
    skipped: skipped.map((test) => String(test.fullName).trim()),
    sawFailure: json.success === false,
    durationSeconds: endTime && json.startTime ? (endTime - countOf(json.startTime)) / 1000 : undefined,
  };
}

function read({ lines, at, floor, command }: Sighting): Report | undefined {
  const runner = /jest|vitest|mocha/.exec(command)?.[0];
  const isMocha = MOCHA.test(textAt(lines, at));
  const [start, end] = isMocha ? [Math.max(floor, at - 1), seek(lines, at, /^\}/) + 1] : [at, at + 1];
  const own = lines.slice(start, end);
  const json = parse(isMocha ? `{${textsOf(own.slice(1)).join("\n")}` : textAt(lines, at));
  if (!runner || !json) return undefined;
  const report = { ...newReport(runner, start, Math.min(end, lines.length)), hasSummary: true };
  // Jest prints its usual report as well, which has been read by now.
  if (floor > 0 && runner === "jest") return report;
  return { ...report, ...(isMocha ? readMocha : readJest)(json, own) };
}

export const jsonReport: Runner = { signature: new RegExp(`${JEST.source}|${MOCHA.source}`), read };
