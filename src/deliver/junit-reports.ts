/** Collects the JUnit XML that a command wrote or printed, for the reducers. The XML library loads only if there is any. */
import path from "node:path";
import type { CommandPart } from "../command/model.ts";
import { parseCommand } from "../command/parse.ts";
import { failedCases, type JUnitReport, storedLines } from "../reduce/tests/junit/model.ts";
import { type RawOutput, readBytes, readChunks, sizeOf } from "../store/capture.ts";
import { findWrittenXml } from "../system/report-files.ts";
import { decodeText } from "../text/decode.ts";
import { countLines, type LineRange } from "../text/lines.ts";

/** Parsing holds up the server, and takes about ten times a file's size in memory. Reports past this total are not read. */
const MAX_REPORT_BYTES = 32 * 1024 * 1024;
const ROOT_SEARCH_BYTES = 4096;

const JUNIT_ROOT = /^\s*(?:<\?[^>]*>\s*|<!--[^>]*-->\s*|<!DOCTYPE[^<]*(?:<![^<]*)*)*<testsuites?[\s>/]/;
const PRINTED_START = /^(?:<\?xml[^>]*>\s*)?<(testsuites?)[\s>]/m;
const REPORT_OPTION = /^-.*(?:junit|xunit|xml|report|result|output)/i;

/** A run that the caller watched from its start. */
export interface WatchedRun {
  command: string;
  cwd: string;
  startedAtMs: number;
  expectsTests: boolean;
}

interface XmlSource {
  /** Absent when it is too large to read. */
  xml?: string;
  path?: string;
  printedAt?: LineRange;
}

function mayWriteReports({ role, program, args }: CommandPart, expectsTests: boolean): boolean {
  if (role === "tests" || /^gradlew?$/.test(program)) return true;
  return (role === "unknown" || role === "log") && (expectsTests || args.some((word) => /[jx]unit/i.test(word)));
}

/** The folder that a part ran in, and the paths that its options for reports name, which may lie outside that. */
function placesOf({ args, folder = "." }: CommandPart, cwd: string): string[] {
  const values = args.flatMap((word, index) =>
    REPORT_OPTION.test(word) ? [/=(?:xml:)?(.+)/.exec(word)?.[1] ?? args[index + 1] ?? "."] : [],
  );
  return [".", ...values].map((value) => path.resolve(cwd, folder, value));
}

function readStart(file: string, bytes: number): string {
  try {
    return decodeText(readBytes({ file, fileBytes: bytes, rest: new Uint8Array() }));
  } catch {
    return "";
  }
}

function readWritten({ command, cwd, startedAtMs, expectsTests }: WatchedRun): XmlSource[] {
  const writers = parseCommand(command).filter((part) => mayWriteReports(part, expectsTests));
  if (writers.length === 0) return [];
  let roomBytes = MAX_REPORT_BYTES;
  return findWrittenXml([cwd, ...writers.flatMap((part) => placesOf(part, cwd))], startedAtMs)
    .filter(({ file, bytes }) => JUNIT_ROOT.test(readStart(file, Math.min(bytes, ROOT_SEARCH_BYTES))))
    .map(({ file, bytes }) => {
      roomBytes -= bytes;
      return {
        path: path.relative(cwd, file).replaceAll(path.sep, "/"),
        xml: roomBytes >= 0 ? readStart(file, bytes) : undefined,
      };
    });
}

function readPrinted(raw: RawOutput): XmlSource[] {
  const bytes = sizeOf(raw) <= MAX_REPORT_BYTES ? readBytes(raw) : undefined;
  const text = bytes?.includes("<testsuite") ? decodeText(bytes) : "";
  const opening = PRINTED_START.exec(text);
  const closingTag = `</${opening?.[1]}>`;
  const closing = text.lastIndexOf(closingTag);
  if (!opening || closing < opening.index) return [];
  const xml = text.slice(opening.index, closing + closingTag.length);
  const startLine = countLines(text.slice(0, opening.index)) + 1;
  return [{ xml, printedAt: { startLine, endLine: startLine + countLines(xml) - 1 } }];
}

/**
 * A report that was copied or restored from a cache is a new file, but the time inside it is old. Writers give that
 * in whole seconds, and often without saying whether it is local or UTC.
 */
function isOlderThan({ timestamp }: JUnitReport, startedAtMs: number): boolean {
  const readings = [Date.parse(timestamp ?? ""), Date.parse(`${timestamp}Z`)].filter((time) => !Number.isNaN(time));
  return readings.length > 0 && readings.every((time) => time < startedAtMs - 1000);
}

/** Gives each failed test its place in the stored copy, where `storedFailures` will put it. */
function numberFailures(reports: readonly JUnitReport[], raw: RawOutput): void {
  let next = 2;
  for (const chunk of readChunks(raw)) {
    for (let at = chunk.indexOf(10); at !== -1; at = chunk.indexOf(10, at + 1)) next++;
  }
  for (const report of reports) {
    for (const test of failedCases(report)) {
      test.storedAt = next;
      next += storedLines(test, report).length;
    }
  }
}

/** Without `run`, nothing tells which files are new, so only a report in the output is read. */
export async function collectJUnitReports(raw: RawOutput, run?: WatchedRun): Promise<JUnitReport[]> {
  const found = [...(run ? readWritten(run) : []), ...readPrinted(raw)];
  if (found.length === 0) return [];
  const { parseJUnit } = await import("../reduce/tests/junit/parse.ts");
  // A report that was both printed and saved, or saved twice, counts once.
  const sources = new Map(found.map((source) => [source.xml?.trim(), source]));
  const reports = [...sources.values()]
    .map(({ xml = "", ...origin }) => ({ ...parseJUnit(xml), ...origin }))
    .filter((report) => !run || !isOlderThan(report, run.startedAtMs));
  numberFailures(reports, raw);
  return reports;
}
