/** Finds the runs of lines that two texts share. */

/** `count` lines from index `start` of the new text equal those from `earlierStart` of the earlier one. */
export interface SharedRun {
  start: number;
  earlierStart: number;
  count: number;
}

/** Shorter runs are mostly chance: braces and blank lines. */
const MIN_RUN_LINES = 3;

/** A line that occurs more often is tried only at the places nearest to where it is expected. */
const MAX_PLACES_TRIED = 8;

/** Where each line of a text occurs, in rising order. */
export type LineIndex = Map<string, number[]>;

interface Texts {
  lines: readonly string[];
  index: LineIndex;
  earlier: readonly string[];
}

export function indexLines(lines: readonly string[]): LineIndex {
  const index: LineIndex = new Map();
  lines.forEach((line, at) => {
    const places = index.get(line);
    if (places) places.push(at);
    else index.set(line, [at]);
  });
  return index;
}

function placesNear(places: readonly number[], expected: number): readonly number[] {
  if (places.length <= MAX_PLACES_TRIED) return places;
  let [low, high] = [0, places.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((places[middle] ?? 0) < expected) low = middle + 1;
    else high = middle;
  }
  const from = Math.max(0, low - MAX_PLACES_TRIED / 2);
  return places.slice(from, from + MAX_PLACES_TRIED);
}

/** The longest run that starts at `earlierStart`. Among equals, the one nearest to where it is `expected`. */
function longestRunAt(earlierStart: number, expected: number, { lines, index, earlier }: Texts): SharedRun {
  let best = { start: 0, earlierStart, count: 0 };
  for (const start of placesNear(index.get(earlier[earlierStart] ?? "") ?? [], expected)) {
    let count = 1;
    while (start + count < lines.length && lines[start + count] === earlier[earlierStart + count]) count++;
    const isNearer = Math.abs(start - expected) < Math.abs(best.start - expected);
    if (count > best.count || (count === best.count && isNearer)) best = { start, earlierStart, count };
  }
  return best;
}

/** Walks the earlier text, and takes the longest run at each line that is not in one yet. */
function findRuns(texts: Texts): SharedRun[] {
  const runs: SharedRun[] = [];
  let shift = 0;
  for (let at = 0; at < texts.earlier.length; at++) {
    const run = longestRunAt(at, at + shift, texts);
    if (run.count < MIN_RUN_LINES) continue;
    runs.push(run);
    shift = run.start - at;
    at += run.count - 1;
  }
  return runs;
}

/** The part of `run` that lies between its neighbours in the new text too. */
function fitBetween(run: SharedRun, before: SharedRun | undefined, after: SharedRun | undefined): SharedRun {
  const start = Math.max(run.start, before ? before.start + before.count : 0);
  const end = Math.min(run.start + run.count, after?.start ?? Number.POSITIVE_INFINITY);
  return { start, earlierStart: run.earlierStart + start - run.start, count: end - start };
}

/**
 * The shared runs, in the same order in both texts. Long runs are placed first, so a block that was moved or copied
 * counts as new. `index` is that of `lines`.
 */
export function findSharedRuns(lines: readonly string[], index: LineIndex, earlier: readonly string[]): SharedRun[] {
  const placed: SharedRun[] = [];
  for (const run of findRuns({ lines, index, earlier }).sort((a, b) => b.count - a.count)) {
    const at = placed.findLastIndex((each) => each.earlierStart < run.earlierStart) + 1;
    const fitted = fitBetween(run, placed[at - 1], placed[at]);
    if (fitted.count >= MIN_RUN_LINES) placed.splice(at, 0, fitted);
  }
  return placed;
}
