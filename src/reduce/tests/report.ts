/** The report that every runner's parser fills. Parsers decide what is a fact; `render.ts` words it. */
import type { Line, LineRange } from "../../text/lines.ts";

export interface Frame {
  file: string;
  line?: number;
  /** The code on that line, where the runner shows it. */
  source?: string;
  /** Set where the path alone does not tell that the code is a dependency's. */
  isLibrary?: boolean;
  /** Where the runner prints only a file's name, the paths that it may have. `file` is the likeliest. */
  candidates?: string[];
  /** The Rust crate whose folder a relative `file` starts from. */
  crate?: string;
}

/** One error: where it happened, outermost frame first, and what it said. */
export interface Trace {
  frames: Frame[];
  message: string[];
}

export interface Failure extends Trace {
  /** Whole, and the same from run to run. */
  name: string;
  /** A suite is a file or package that did not load. A problem is an error that no test owns. */
  kind: "test" | "suite" | "problem";
  /** The file, class or package that holds the test. Where names start with it, it is said once for all of them. */
  scope?: string;
  /** For one case of a parametrised test, the start of `name` that all its cases share. */
  caseOf?: string;
  /** The folder that relative paths in the frames start from, where that is not the command's own. */
  folder?: string;
  /** The same for Go, which prints a package's import path and not its folder. */
  importPath?: string;
  /** The errors that led to this one, nearest first. */
  causes: Trace[];
  /** What the test printed. */
  output: string[];
  /** The raw lines that tell the whole story. */
  range: LineRange;
}

/**
 * Keyed by the status line's own words: `passed`, `failed`, `skipped`, `xfailed` for a test that failed as expected,
 * `xpassed`. A noun is singular: `error`, `warning`, `package ok`. Tests that did not run may keep their runner's word,
 * such as `pending`, if `SKIPPED_WORDS` in summarise.ts has it.
 */
export type Counts = Record<string, number>;

export interface Report {
  runner: string;
  /** The indexes of the run's first line and of the line after its last. */
  start: number;
  end: number;
  counts: Counts;
  failures: Failure[];
  /** The skipped tests that the output names, spelt as a failure's name would be. `counts` may tell of more. */
  skipped: string[];
  /** The tests that had started and not ended when the output stopped. A file stands in where no test is named. */
  running: string[];
  /** How long the run took by the runner's own account. */
  durationSeconds?: number;
  /** Lines that say why the run failed, other than through a test: a build error, a coverage gate. */
  problems: Line[];
  /** Reports that the command asked for: coverage, durations, benchmarks. */
  requested: Line[];
  /** Lines that the parser cannot place, such as what tests print while they run. */
  stray: Line[];
  /** The command asked to see what tests print (`pytest -s`, `go test -v`), so `stray` is shown even after a pass. */
  showsOutput: boolean;
  /** The output shows that something failed, whether or not it says what. */
  sawFailure: boolean;
  hasSummary: boolean;
  stoppedEarly: boolean;
  /** The lines only show that a run failed to start. They stay with the output around them, which says why. */
  isSignOnly?: boolean;
}

/** Where a parser is to read. */
export interface Sighting {
  lines: readonly Line[];
  /** The index of the first line that matched the runner's signature. */
  at: number;
  /** The run may begin before `at`, but not before this index. */
  floor: number;
  /** The command and the package scripts that it ran, or "" when unknown. */
  command: string;
  /** Nothing but a test runner ran, so the lines from `floor` on are its own or its tests'. */
  isAlone: boolean;
  /** The lines come from one start of one runner, so of several summaries all but one were printed by its tests. */
  isOnlyRun?: boolean;
  /** The runner's own exit code, where the command's is known to be that. */
  exitCode?: number;
}

export interface Runner {
  /** Matches, from their start, lines that hardly any other program prints. Output is often cut, so from every part of a run. */
  signature: RegExp;
  /** Reads one run. Gives undefined when the lines are no test run after all, and is then not asked again. */
  read(sighting: Sighting): Report | undefined;
  /** Each package or binary has its own summary and the run has none, so a cut output can look complete. */
  hasPartialSummaries?: boolean;
}

export function newReport(runner: string, start: number, end: number): Report {
  const lists = { failures: [], skipped: [], running: [], problems: [], requested: [], stray: [] };
  const flags = { showsOutput: false, sawFailure: false, hasSummary: false, stoppedEarly: false };
  return { runner, start, end, counts: {}, ...lists, ...flags };
}

/** A failure told by `lines`, which must not be empty. */
export function newFailure(name: string, lines: readonly Line[], details: Partial<Failure> = {}): Failure {
  const [first = 1, last = 1] = [lines[0]?.number, lines.at(-1)?.number];
  const range = { startLine: Math.min(first, last), endLine: Math.max(first, last) };
  return { name, kind: "test", frames: [], message: [], causes: [], output: [], range, ...details };
}

/** The last of a chain of errors, with the others as its causes. */
export function chainOf([first, ...causes]: readonly Trace[]): Pick<Failure, "frames" | "message" | "causes"> {
  return { frames: first?.frames ?? [], message: first?.message ?? [], causes };
}

export function addCount(counts: Counts, word: string, count = 1): void {
  counts[word] = (counts[word] ?? 0) + count;
}

export function addCounts(counts: Counts, more: Counts): void {
  for (const [word, count] of Object.entries(more)) addCount(counts, word, count);
}

/** Reads `3 failed, 10 passed | 1 skipped`. `words` maps the runner's words to ours; other words are ignored. */
export function readCounts(text: string, words: Record<string, string>): Counts {
  const counts: Counts = { passed: 0, failed: 0 };
  for (const [, count, word = ""] of text.matchAll(/\b(\d+) ([a-z]+(?: (?!in\b)[a-z]+)*)/g)) {
    if (Object.hasOwn(words, word)) addCount(counts, words[word] ?? word, Number(count));
  }
  return counts;
}

export function hasFailed(report: Report): boolean {
  const { failures, problems, counts, sawFailure } = report;
  return sawFailure || failures.length + problems.length + (counts.failed ?? 0) + (counts.error ?? 0) > 0;
}

/** Whether the counts prove that no test ran. A test that failed as expected did run, and a skipped one did not. */
export function ranNoTest(counts: Counts): boolean {
  return counts.passed === 0 && !counts.failed && !counts.xfailed && !counts.xpassed;
}

const UNIT_SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600 };

/** Reads a duration such as `75.2s`, `830 ms`, `1m 15s`, `2 minutes 3 seconds` or `01:15.2`. */
export function readSeconds(text: string): number | undefined {
  const clock = /\b\d+(?::\d\d){1,2}(?:\.\d+)?/.exec(text)?.[0];
  if (clock) return clock.split(":").reduce((total, part) => total * 60 + Number(part), 0);
  const parts = [...text.matchAll(/(\d+(?:\.\d+)?) ?(ms|milli|[smh])/g)];
  if (parts.length === 0) return undefined;
  const unitOf = (word = "") => UNIT_SECONDS[word === "milli" ? "ms" : word] ?? 0;
  return parts.reduce((total, [, amount, word]) => total + Number(amount) * unitOf(word), 0);
}
