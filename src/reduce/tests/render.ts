/** Words failures within a budget. Equal causes are grouped, then details go, then causes, and names last. */
import type { LineRange } from "../../text/lines.ts";
import { keep, type Span } from "../../text/reduction.ts";
import { isOverdrawn, minus, type Size } from "../../text/size.ts";
import { plural } from "../../text/words.ts";
import { append, listAt } from "../scan.ts";
import { MARKER_SIZE, sizeOf } from "../size.ts";
import { placeOf } from "./frames.ts";
import { type Detail, type Group, groupFailures, nameSpan, wordGroup } from "./groups.ts";
import type { Failure } from "./report.ts";

export interface Room extends Size {
  /** The caller chose `tokens`, so nothing but names may exceed it. */
  isStrict: boolean;
}

/** A default budget is a guess, and a lost cause costs a second run. So terse levels may `stretch` it. */
type Level = Detail & { stretch: number };

const BRIEF: Level = {
  messageLines: 3,
  lineCharacters: 160,
  frames: 2,
  causes: 1,
  outputLines: 0,
  isSpread: false,
  stretch: 4,
};

/** Richest first. */
const LEVELS: Level[] = [
  { messageLines: 30, lineCharacters: 600, frames: 6, causes: 4, outputLines: 5, isSpread: true, stretch: 1 },
  { messageLines: 12, lineCharacters: 300, frames: 3, causes: 2, outputLines: 2, isSpread: true, stretch: 1 },
  { messageLines: 7, lineCharacters: 240, frames: 2, causes: 2, outputLines: 0, isSpread: false, stretch: 1.5 },
  BRIEF,
];

const stretched = (room: Room, { stretch }: Level): Room => ({
  ...room,
  tokens: room.tokens * (room.isStrict ? 1 : stretch),
});

function marker(failures: readonly Failure[], what: string): Span {
  const range: LineRange = { startLine: Infinity, endLine: 0 };
  for (const failure of failures) {
    range.startLine = Math.min(range.startLine, failure.range.startLine);
    range.endLine = Math.max(range.endLine, failure.range.endLine);
  }
  return { kind: "omitted", ...range, label: `${what} of ${plural(failures.length, "failure")}` };
}

/** Every group at `level`, or undefined when that does not fit. What room is left gives the first groups more. */
function wordAll(groups: readonly Group[], level: Level, room: Room): Span[] | undefined {
  const word = (group: Group, index: number, detail: Detail) => wordGroup(group, detail, groups[index - 1]?.[0]);
  const worded: Span[][] = [];
  let left = minus(stretched(room, level), MARKER_SIZE);
  for (const [index, group] of groups.entries()) {
    const spans = word(group, index, level);
    left = minus(left, sizeOf(spans));
    if (isOverdrawn(left)) return undefined;
    worded.push(spans);
  }

  const richer = LEVELS[LEVELS.indexOf(level) - 1];
  left.tokens -= stretched(room, level).tokens - room.tokens;
  let enriched = 0;
  for (const [index, group] of groups.entries()) {
    if (!richer) break;
    const spans = word(group, index, richer);
    left = minus(left, minus(sizeOf(spans), sizeOf(worded[index] ?? [])));
    if (isOverdrawn(left)) break;
    worded[enriched++] = spans;
  }
  const terse = level.isSpread ? [] : groups.slice(richer?.isSpread ? enriched : 0).flat();
  return [...worded.flat(), ...(terse.length > 0 ? [marker(terse, "details")] : [])];
}

function byScope(failures: readonly Failure[]): Map<string, Failure[]> {
  const scopes = new Map<string, Failure[]>();
  for (const failure of failures) listAt(scopes, failure.scope ?? failure.frames[0]?.file ?? "").push(failure);
  return scopes;
}

/** Several names to a line, under the file that they share. */
function packNames(failures: readonly Failure[]): Span[] {
  const spans: Span[] = [];
  for (const [scope, members] of byScope(failures)) {
    let row = scope && `${scope}:`;
    for (const { name } of members) {
      if (row.length > 1000) {
        spans.push(keep(row));
        row = " ";
      }
      const rest = name.startsWith(scope) ? name.slice(scope.length).replace(/^(?:::| [>›] |[ .])/, "") : name;
      row += ` ${rest || name},`;
    }
    spans.push(keep(row.slice(0, -1)));
  }
  return spans;
}

/** As many of `parts`, from the start, as fit. */
function takeFitting<T>(parts: readonly T[], room: Size, word: (part: T) => Span[]): Span[][] {
  const taken: Span[][] = [];
  let left = room;
  for (const part of parts) {
    const spans = word(part);
    left = minus(left, sizeOf(spans));
    if (isOverdrawn(left)) break;
    taken.push(spans);
  }
  return taken;
}

/** The causes that explain most failures come first, but no place has a second turn before each has had one. */
function rankCauses(groups: readonly Group[]): Group[] {
  const turns = new Map<string, number>();
  const ranked = groups
    .toSorted((a, b) => b.length - a.length)
    .map((group) => {
      const place = group[0].frames.slice(-1).map(placeOf).join();
      const turn = turns.get(place) ?? 0;
      turns.set(place, turn + 1);
      return { group, turn };
    });
  return ranked.sort((a, b) => a.turn - b.turn).map(({ group }) => group);
}

/** The first causes by rank, each under its first name. */
function wordCommonest(groups: readonly Group[], room: Size): Span[][] {
  return takeFitting(rankCauses(groups), room, ([first, ...others]) => {
    const name = others.length > 0 ? `${first.name} and ${others.length} more` : first.name;
    return [nameSpan(first, name), ...wordGroup([first], BRIEF).slice(1)];
  });
}

/** Every name, and causes as far as the budget goes. Past the reply limit, counts per file and the names that fit. */
function wordNames(groups: readonly Group[], room: Room): Span[] {
  const failures = groups.flat();
  const limit = { ...minus(minus(room, MARKER_SIZE), MARKER_SIZE), tokens: Infinity };
  const whole = failures.map((failure) => nameSpan(failure));
  const names = [whole, packNames(failures)].find((spans) => !isOverdrawn(minus(limit, sizeOf(spans))));
  if (names) {
    const left = minus({ ...limit, tokens: room.tokens }, sizeOf(names));
    // Names alone say nothing about what to fix, so the commonest causes get a share even when names overdraw.
    const causes = wordCommonest(groups, {
      ...left,
      tokens: Math.max(left.tokens, room.tokens / (room.isStrict ? 3 : 1)),
    });
    const alone = new Set(
      rankCauses(groups)
        .slice(0, causes.length)
        .flatMap((group) => (group.length === 1 ? group : [])),
    );
    const rest = failures.filter((failure) => !alone.has(failure));
    const listed = names === whole ? rest.map((failure) => nameSpan(failure)) : packNames(rest);
    return [
      ...causes.flat(),
      ...listed,
      marker(failures, causes.length < groups.length ? "places and causes" : "details"),
    ];
  }

  const share = (part: number) => ({
    tokens: Infinity,
    characters: limit.characters * part,
    lines: limit.lines * part,
  });
  const spans = wordCommonest(groups, { ...share(0.2), tokens: room.tokens }).flat();
  const scopes = [...byScope(failures)];
  const counts = takeFitting(scopes, share(0.7), ([scope, members]) => [
    keep(`${scope || "elsewhere"}: ${members.length} failed`),
  ]);
  append(spans, counts.flat());
  if (counts.length < scopes.length) spans.push(keep(`and ${plural(scopes.length - counts.length, "more file")}`));
  append(spans, takeFitting(packNames(failures), minus(limit, sizeOf(spans)), (span) => [span]).flat());
  return [...spans, marker(failures, "the other names and the details")];
}

export function renderFailures(failures: readonly Failure[], room: Room, cwd: string | undefined): Span[] {
  if (failures.length === 0) return [];
  const groups = groupFailures(failures, cwd);
  for (const level of LEVELS) {
    const spans = wordAll(groups, level, room);
    if (spans) return spans;
  }
  return wordNames(groups, room);
}
