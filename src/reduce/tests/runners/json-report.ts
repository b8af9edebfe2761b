/** The JSON reporters of Jest, Vitest and Mocha. Vitest's has Jest's shape. */
import { seek, textAt, textsOf } from "../../scan.ts";
import { chainOf, newFailure, newReport, type Report, type Runner, type Sighting } from "../report.ts";
import { readJavaScriptError } from "../traces/javascript.ts";

const JEST = /^\{"(?:numFailedTestSuites|numTotalTestSuites)":\d/;
const MOCHA = /^ {2}"stats": \{$/;

type Json = Record<string, unknown>;

const objectOf = (value: unknown): Json => (typeof value === "object" && value !== null ? (value as Json) : {});
const listOf = (value: unknown): Json[] => (Array.isArray(value) ? value.map(objectOf) : []);

function read({ lines, at, floor, command }: Sighting): Report | undefined {
  const runner = /jest|vitest|mocha/.exec(command)?.[0];
  const isMocha = MOCHA.test(textAt(lines, at));
  const [start, end] = isMocha ? [Math.max(floor, at - 1), seek(lines, at, /^\}/) + 1] : [at, at + 1];
  const own = lines.slice(start, end);
  let json: Json;
  try {
    json = objectOf(JSON.parse(isMocha ? `{${textsOf(own.slice(1)).join("\n")}` : textAt(lines, at)));
  } catch {
    return undefined;
  }
  if (!runner) return undefined;
  const report = { ...newReport(runner, start, Math.min(end, lines.length)), hasSummary: true };
  // Jest prints its usual report as well, which has been read by now.
  if (floor > 0 && runner === "jest") return report;

  const fail = (name: string, told: unknown, kind: "test" | "suite") => {
    const texts = [told].flat().join("\n").split("\n", 500);
    report.failures.push(
      newFailure(name, own, { kind, ...chainOf(readJavaScriptError(texts.map((text) => text.slice(0, 2000)))) }),
    );
  };
  const stats = objectOf(json.stats);
  const [passed, failed] = isMocha ? [stats.passes, stats.failures] : [json.numPassedTests, json.numFailedTests];
  report.counts = { passed: Number(passed) || 0, failed: Number(failed) || 0 };
  report.sawFailure = json.success === false;
  for (const test of listOf(json.failures)) fail(String(test.fullTitle), objectOf(test.err).stack, "test");
  for (const file of listOf(json.testResults)) {
    const failures = listOf(file.assertionResults).filter((test) => test.status === "failed");
    for (const test of failures) fail(String(test.fullName).trim(), test.failureMessages, "test");
    if (file.status === "failed" && failures.length === 0) fail(String(file.name), file.message, "suite");
  }
  return report;
}

export const jsonReport: Runner = { signature: new RegExp(`${JEST.source}|${MOCHA.source}`), read };
