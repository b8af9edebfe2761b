/** Gives each line of a Go package's output to the test that printed it. */
import type { Line } from "../../../text/lines.ts";
import { listAt } from "../../scan.ts";

export const GO_PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(?:[\t ](.*))?$|^\t(\S+)\t+coverage: /;
export const GO_SWITCH = /^=== (RUN|PAUSE|CONT|NAME) +(.*)$/;
export const GO_OUTCOME = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+m?s\)$/;
export const GO_CHATTER =
  /^(?:PASS|FAIL|exit status \d+|(?:goos|goarch|pkg|cpu): .*|Benchmark\S*|testing: warning: no tests to run|={18})$/;
const BENCHMARK = /^Benchmark\S*\s+\d+\s/;

export interface GoTest {
  outcome?: string;
  /** The line with its outcome, or else the first that names it. */
  head: Line;
  lines: Line[];
  /** A parallel test waits until the others have started. */
  isPaused?: boolean;
}

export interface GoOutput {
  tests: Map<string, GoTest>;
  /** Race reports by test. Those of no test are under "". */
  races: Map<string, Line[][]>;
  benchmarks: Line[];
  coverage?: Line;
  /** Lines of no test. */
  loose: Line[];
  /** The test that was named last. */
  current?: string;
}

/** With -v, the index of each top-level test's outcome, by the index of its start. */
function findFinishedTests(lines: readonly Line[]): Map<number, number> {
  const starts = new Map<string, number>();
  const ends = new Map<number, number>();
  for (const [index, { text }] of lines.entries()) {
    const [, action, started = ""] = GO_SWITCH.exec(text) ?? [];
    const ended = GO_OUTCOME.exec(text)?.[2] ?? "";
    if (action === "RUN" && !started.includes("/")) starts.set(started, index);
    const start = starts.get(ended);
    if (start !== undefined) ends.set(start, index);
    starts.delete(ended);
  }
  return ends;
}

/**
 * The lines that look like go's own but that a test printed. While a test runs that later reports its outcome, its
 * package cannot end, no other top-level test starts unless it has paused, and only started tests have outcomes.
 */
export function findPrintedResults(lines: readonly Line[]): Set<Line> {
  const ends = findFinishedTests(lines);
  const printed = new Set<Line>();
  const started = new Set<string>();
  const rootOf = (name: string) => name.split("/")[0] ?? name;
  let active: { name: string; end: number } | undefined;
  let lastEnd = -1;
  const isPrinted = (text: string, index: number): boolean => {
    const [, action, switched] = GO_SWITCH.exec(text) ?? [];
    const name = switched || GO_OUTCOME.exec(text)?.[2];
    if (index >= lastEnd) return false;
    if (name === undefined) return GO_PACKAGE.test(text) || /^(?:PASS|FAIL)$/.test(text);
    return !started.has(rootOf(name)) && (action !== "RUN" || index < (active?.end ?? -1));
  };
  for (const [index, line] of lines.entries()) {
    const [, action, name = ""] = GO_SWITCH.exec(line.text) ?? [];
    if (isPrinted(line.text, index)) printed.add(line);
    else if (action === "PAUSE" && name === active?.name) active = undefined;
    else if (action === "RUN" && !name.includes("/")) {
      started.add(name);
      active = { name, end: ends.get(index) ?? -1 };
      lastEnd = Math.max(lastEnd, active.end);
    }
  }
  return printed;
}

/** Follows a line that names a test, and tells whether it was one. */
function followTest(line: Line, output: GoOutput): boolean {
  const ended = GO_OUTCOME.exec(line.text);
  const [, word, name] = ended ?? GO_SWITCH.exec(line.text) ?? [];
  if (name === undefined) return false;
  output.current = name || undefined;
  if (!name) return true;
  const test = output.tests.get(name) ?? { lines: [], head: line };
  output.tests.set(name, test);
  test.isPaused = word === "PAUSE";
  if (!ended) return true;
  // With -count, a test runs several times, and one failure is enough.
  if (test.outcome !== "FAIL") Object.assign(test, { outcome: word, head: line });
  // A print that ends without a newline shares the outcome's line.
  const before = line.text.slice(0, ended.index);
  if (before.trim()) test.lines.push({ ...line, text: before });
  const races = word === "FAIL" ? output.races.get("") : undefined;
  if (races) output.races.set(name, races).delete("");
  return true;
}

/** Without -v, what follows a result unindented was printed by a later test. An example's diff is the exception. */
function linesOfSpeaker({ text }: Line, { tests, current = "", loose }: GoOutput): Line[] {
  const test = tests.get(current);
  return test && (!test.outcome || /^\s/.test(text) || current.startsWith("Example")) ? test.lines : loose;
}

function startRace({ tests, current = "", races }: GoOutput): Line[] {
  const race: Line[] = [];
  listAt(races, tests.get(current)?.outcome ? "" : current).push(race);
  return race;
}

function placeLine(line: Line, output: GoOutput): void {
  if (followTest(line, output)) return;
  if (line.text.startsWith("coverage: ")) output.coverage = line;
  else if (BENCHMARK.test(line.text)) output.benchmarks.push(line);
  else if (!GO_CHATTER.test(line.text)) linesOfSpeaker(line, output).push(line);
}

export function attributeLines(lines: readonly Line[], printed: ReadonlySet<Line>): GoOutput {
  const output: GoOutput = { tests: new Map(), races: new Map(), benchmarks: [], loose: [] };
  let race: Line[] | undefined;
  for (const line of lines) {
    if (line.text === "WARNING: DATA RACE") race = startRace(output);
    if (/^={18}$/.test(line.text)) race = undefined;
    if (race) race.push(line);
    else if (printed.has(line)) linesOfSpeaker(line, output).push(line);
    else placeLine(line, output);
  }
  return output;
}
