/** Chooses the stretches of a new result that a pointer can stand for, because the agent already has them. */
import { findSharedRuns, indexLines, type SharedRun } from "./match.ts";
import type { Pointer, ResultRecord } from "./record.ts";

/** A model that fixed bugs on such reads wanted this many lines on each side of anything new. */
const CONTEXT_LINES = 3;

/** A pointer takes about 70 characters and some of the reader's attention, so it must stand for well over that. */
const MIN_POINTED_CHARACTERS = 180;
const MIN_POINTED_LINES = 4;

/** An earlier result to compare with. */
export interface EarlierResult {
  record: ResultRecord;
  /** It is the same file or the same call, so what differs from it has changed. */
  isEarlierVersion: boolean;
}

export interface Comparison {
  record: Pick<ResultRecord, "lines" | "firstLine" | "result" | "subject">;
  /** Newest first. */
  sources: readonly EarlierResult[];
}

/** What has been decided for each line of the new result. */
const OPEN = 0;
const KNOWN = 1;
const CHANGED = 2;

type SourcedRun = SharedRun & { source: ResultRecord };

/** The indexes of the new result that an earlier version covered. Lines in there that did not match have changed. */
function spanOf(runs: readonly SharedRun[], source: ResultRecord, { record }: Comparison): [number, number] {
  const [first, last] = [runs[0], runs.at(-1)];
  const isRead = (each: Comparison["record"]) => each.result.call.kind === "read";
  if (first && last) return [first.start - first.earlierStart, last.start + source.lines.length - last.earlierStart];
  const start = source.firstLine - record.firstLine;
  return isRead(source) && isRead(record) ? [start, start + source.lines.length] : [0, 0];
}

/** The parts of `run` that no newer source has decided. They are marked as known. */
function claimOpenParts(run: SourcedRun, states: Uint8Array): SourcedRun[] {
  const parts: SourcedRun[] = [];
  for (let at = run.start; at < run.start + run.count; at++) {
    if (states[at] !== OPEN) continue;
    states[at] = KNOWN;
    const last = parts.at(-1);
    if (last && last.start + last.count === at) last.count++;
    else parts.push({ source: run.source, start: at, earlierStart: run.earlierStart + at - run.start, count: 1 });
  }
  return parts;
}

/** Marks the lines around each place where lines were added, changed or removed between the runs. */
function markSeams(runs: readonly SharedRun[], source: ResultRecord, comparison: Comparison, shown: Uint8Array): void {
  const { lines, firstLine, result } = comparison.record;
  const markAround = (at: number) => shown.fill(1, Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES);
  for (const { start, earlierStart, count } of runs) {
    const [end, earlierEnd] = [start + count, earlierStart + count];
    // A range of a file may start and end anywhere, with nothing removed.
    if (start > 0 ? earlierStart > 0 : earlierStart > 0 && firstLine === 1) markAround(start);
    if (earlierEnd < source.lines.length && (end < lines.length || lines.length !== result.call.limit)) markAround(end);
  }
}

/** The runs that the agent has seen, and the lines that must be shown because they are new or near something new. */
function compare(comparison: Comparison): { runs: SourcedRun[]; shown: Uint8Array } {
  const { lines } = comparison.record;
  const index = indexLines(lines);
  const [states, shown] = [new Uint8Array(lines.length), new Uint8Array(lines.length)];
  const claimed: SourcedRun[] = [];
  for (const { record: source, isEarlierVersion } of comparison.sources) {
    if (!states.includes(OPEN)) break;
    const runs = findSharedRuns(lines, index, source.lines);
    const parts = runs.flatMap((run) => claimOpenParts({ ...run, source }, states));
    claimed.push(...parts);
    const seams = new Uint8Array(lines.length);
    markSeams(runs, source, comparison, seams);
    // A change since an older version is no news where a newer one has shown it.
    for (const { start, count } of parts) shown.set(seams.subarray(start, start + count), start);
    const [from, to] = isEarlierVersion ? spanOf(runs, source, comparison) : [0, 0];
    for (let at = Math.max(0, from); at < Math.min(to, lines.length); at++) states[at] ||= CHANGED;
  }
  states.forEach((state, at) => {
    if (state !== KNOWN) shown.fill(1, Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1);
  });
  return { runs: claimed, shown };
}

/** How programs and the system say that they gave up, without the word "error". */
const SYSTEM_FAILURE =
  /\bfatal\b|\bERR!|: \*\*\* |: (?:cannot|can't|could not|unable to) |: (?:command )?not found|no such file|permission denied|connection refused|segmentation fault|undefined reference/i;

/** Each is looked for in its order: first as runners and compilers write it, then as any word. */
const FAILURE_SIGNS = [
  [/\bFAIL|^not ok |[✗✖×●]/, /\bfailed\b/],
  [/\w(?:Error|Exception)\b|\berror\b[^:]{0,12}:|\bassert\b|\bpanic|^\s*Expected\b/, /error|exception|expected/i],
  [SYSTEM_FAILURE],
];
const STATUS_LINE = /^(?:exit (?:code )?\d|timeout\b|signal SIG)/i;
const GOOD_STATUS = /^exit 0\b/i;

/** The inner heading comes first, so that showing it also shows the outer one. */
const PATCH_HEADINGS = ["@@ ", "diff --git "];

function markFailure(lines: readonly string[], hasStatus: boolean, shown: Uint8Array): void {
  const firstWith = (sign: RegExp) => lines.findIndex((line, at) => at >= Number(hasStatus) && sign.test(line));
  const firsts = FAILURE_SIGNS.map((signs) => signs.map(firstWith).find((at) => at >= 0) ?? -1);
  const found = firsts.filter((at) => at >= 0);
  // A reduced failure's name comes first, and a runner's summary last.
  for (const at of [...found, hasStatus ? 1 : -1, found.length > 0 && !hasStatus ? lines.length - 1 : -1])
    shown[at] = 1;
  // A program that fails in words of its own mostly says why at its end.
  if (found.length === 0 && hasStatus && !GOOD_STATUS.test(lines[0] ?? "")) shown.fill(1, -CONTEXT_LINES);
}

/** A rerun keeps its status and the first signs of failure. New lines of a patch keep their file and their hunk. */
function markLandmarks({ lines, subject, result }: Comparison["record"], shown: Uint8Array): void {
  if (result.call.kind !== "shell") return;
  const hasStatus = STATUS_LINE.test(lines[0] ?? "");
  const isPatch = lines.some((line) => line.startsWith("diff --git "));
  for (const opening of isPatch ? PATCH_HEADINGS : []) {
    let heading = -1;
    lines.forEach((line, at) => {
      if (line.startsWith(opening)) heading = at;
      if (shown[at] && heading >= 0) shown[heading] = 1;
    });
  }
  if (hasStatus) shown[0] = 1;
  if (subject.hasProgramOutput && (hasStatus || !isPatch)) markFailure(lines, hasStatus, shown);
}

/** A pointer never leads to another pointer: lines that the source did not show are traced to the result that did. */
function holderOf(source: ResultRecord, index: number): [ResultRecord, number] {
  const pointer = source.pointers.find(({ start, count }) => start <= index && index < start + count);
  return pointer ? [pointer.holder, pointer.holderStart + index - pointer.start] : [source, index];
}

/** One pointer for each stretch of lines that need not be shown and that one result holds in the same order. */
function joinHiddenLines(runs: readonly SourcedRun[], shown: Uint8Array): Pointer[] {
  const pointers: Pointer[] = [];
  for (const { source, start, earlierStart, count } of runs.toSorted((a, b) => a.start - b.start)) {
    for (let at = start; at < start + count; at++) {
      if (shown[at]) continue;
      const [holder, holderStart] = holderOf(source, earlierStart + at - start);
      const last = pointers.at(-1);
      const continues =
        last?.holder === holder && last.start + last.count === at && last.holderStart + last.count === holderStart;
      if (continues) last.count++;
      else pointers.push({ start: at, count: 1, holder, holderStart });
    }
  }
  return pointers;
}

export function choosePointers(comparison: Comparison): Pointer[] {
  const { lines } = comparison.record;
  if (lines.length < MIN_POINTED_LINES || comparison.sources.length === 0) return [];
  const { runs, shown } = compare(comparison);
  if (runs.length === 0) return [];
  markLandmarks(comparison.record, shown);

  const pointers = joinHiddenLines(runs, shown);
  const charactersOf = ({ start, count }: Pointer) =>
    lines.slice(start, start + count).reduce((sum, line) => sum + line.length + 1, 0);
  // A part of a search would lose its file's name and its hits' numbers, so a search is pointed at whole or not at all.
  const { kind } = comparison.record.result.call;
  const minLines = kind === "search" || kind === "list" ? lines.length : MIN_POINTED_LINES;
  return pointers.filter((each) => each.count >= minLines && charactersOf(each) >= MIN_POINTED_CHARACTERS);
}
