/** Finds the cases of a parametrised test that fail in one way, each with its own values, and lists them briefly. */
import { keep, type Span } from "../../text/reduction.ts";
import { plural } from "../../text/words.ts";
import { listAt } from "../scan.ts";
import { placeOf } from "./frames.ts";
import type { FailureGroup } from "./groups.ts";
import { NAMED_CASES, omitFailures, packRows, splitName } from "./names.ts";
import type { Failure } from "./report.ts";

/** Fewer further cases save too little for the messages that they give up. */
const MIN_FURTHER_CASES = 10;
/** About as much of a message as the briefest form of a failure shows. */
const COMPARED = { lines: 3, characters: 300 };

const VALUE = /'[^'\n]*'|"[^"\n]*"|-?\d+(?:\.\d+)?/g;

const comparedLines = (message: readonly string[]) =>
  message.slice(0, COMPARED.lines).map((text) => text.slice(0, COMPARED.characters));

/** Equal for cases of one test that fail through the same frames, and whose messages differ only in values. */
function wayOfFailing(failure: Failure): string {
  const traces = [failure, ...failure.causes].map(({ frames, message }) => [
    frames.map(placeOf),
    comparedLines(message).map((text) => text.replace(VALUE, "0")),
  ]);
  return JSON.stringify([failure.scope, failure.caseOf, traces]);
}

/** Each set of `further` is the cases of one test that fail as three of `leading` do. */
export function splitAlikeCases(groups: readonly FailureGroup[]): { leading: FailureGroup[]; further: FailureGroup[] } {
  const byWay = new Map<string, FailureGroup[]>();
  for (const group of groups) {
    const [first] = group;
    const isOneTest = first.caseOf !== undefined && group.every(({ caseOf }) => caseOf === first.caseOf);
    if (isOneTest && first.message.length > 0) listAt(byWay, wayOfFailing(first)).push(group);
  }
  const sets = [...byWay.values()]
    .map((alike) => alike.slice(NAMED_CASES))
    .filter((rest) => rest.length >= MIN_FURTHER_CASES);
  const hidden = new Set(sets.flat());
  return {
    leading: groups.filter((group) => !hidden.has(group)),
    further: sets.map((rest) => rest.flat() as FailureGroup),
  };
}

/** For each case, the values in its message that not all the cases share. */
function ownValues(cases: FailureGroup): string[][] {
  const all = cases.map(({ message }) => comparedLines(message).join("\n").match(VALUE) ?? []);
  const isShared = (all[0] ?? []).map((value, at) => all.every((values) => values[at] === value));
  return all.map((values) => values.filter((_, at) => !isShared[at]));
}

/** Names the cases, several to a line and without their file. */
export function formatFurtherCases(cases: FailureGroup, showsValues: boolean): Span[] {
  const [{ caseOf = "", frames }] = cases;
  const place = frames.slice(-1).map((frame) => ` at ${placeOf(frame)}`);
  const count = plural(cases.length, "more case");
  const heading = `${caseOf} fails alike${place.join("")} in ${count}${showsValues ? ", with these values" : ""}:`;
  const values = showsValues ? ownValues(cases) : [];
  const names = cases.map((failure, index) => {
    const own = values[index]?.join(" ");
    return splitName(failure).rest + (own ? ` (${own})` : "");
  });
  return [...packRows(heading, names).map((text) => keep(text)), omitFailures(cases, "their details")];
}
