/** Lists the names of failed tests, saying once what many of them share. */
import { keep, type Span } from "../../text/reduction.ts";
import { plural } from "../../text/words.ts";
import { listAt } from "../scan.ts";
import { placeOf } from "./frames.ts";
import type { Failure } from "./report.ts";

/** How many cases of a parametrised test are named when they share a cause. */
export const NAMED_CASES = 3;

/** With fewer names than this, a heading costs as much as it saves. */
const MIN_NAMES_UNDER_HEADING = 3;

const MAX_PACKED_CHARACTERS = 1000;

export function nameSpan(failure: Failure, text = failure.name): Span {
  return keep(text, { failure: failure.name });
}

/** A marker for the raw lines of `failures`. */
export function omitFailures(failures: readonly Failure[], label?: string): Span {
  const startLine = failures.reduce((least, { range }) => Math.min(least, range.startLine), Infinity);
  const endLine = failures.reduce((most, { range }) => Math.max(most, range.endLine), 0);
  return { kind: "omitted", startLine, endLine, label };
}

/** A failure to name, and the further cases of its test that it stands for. */
export interface NamedFailure {
  failure: Failure;
  moreCases: Failure[];
}

/** For failures with one cause. A single further case is named, since its name is no longer than a marker. */
export function collapseCases(failures: readonly Failure[]): NamedFailure[] {
  const tests = new Map<string | number, Failure[]>();
  for (const [index, failure] of failures.entries()) {
    listAt(tests, failure.caseOf === undefined ? index : `${failure.scope} ${failure.caseOf}`).push(failure);
  }
  return [...tests.values()].flatMap((cases) => {
    const named = cases.length > NAMED_CASES + 1 ? cases.slice(0, NAMED_CASES) : cases;
    return named.map((failure) => ({ failure, moreCases: failure === named.at(-1) ? cases.slice(named.length) : [] }));
  });
}

/** The file, class or Go package that the name holds, and the rest of the name. */
export function splitName({ name, scope }: Failure): { heading: string; rest: string } {
  if (!scope) return { heading: "", rest: name };
  if (name.endsWith(` (${scope})`)) return { heading: scope, rest: name.slice(0, -scope.length - 3) };
  const tail = name.startsWith(scope) ? name.slice(scope.length) : "";
  const [, classes = "", rest] = /^(?:((?:::\w+)*)::| [>›] |[ .])(.+)$/.exec(tail) ?? [];
  return rest ? { heading: scope + classes, rest } : { heading: "", rest: name };
}

/** Where the test is. Where the heading or the name is its file, the line is enough. */
function formatPlace({ name, frames: [outer], scope }: Failure, isUnderHeading: boolean): string {
  if (!outer) return "";
  return outer.file === (isUnderHeading ? scope : name) && outer.line !== undefined
    ? `  line ${outer.line}`
    : `  ${placeOf(outer)}`;
}

/** The names of failures with one cause, each on its line. `showsPlaces` adds where each test is. */
export function listNames(failures: readonly Failure[], showsPlaces: boolean): Span[] {
  const byHeading = new Map<string, NamedFailure[]>();
  for (const named of collapseCases(failures)) listAt(byHeading, splitName(named.failure).heading).push(named);
  return [...byHeading].flatMap(([heading, members]) => {
    const hasHeading = heading !== "" && members.length >= MIN_NAMES_UNDER_HEADING;
    const rows = members.flatMap(({ failure, moreCases }) => {
      const name = hasHeading ? `  ${splitName(failure).rest}` : failure.name;
      const row = nameSpan(failure, name + (showsPlaces ? formatPlace(failure, hasHeading) : ""));
      return moreCases.length > 0 ? [row, omitFailures(moreCases, plural(moreCases.length, "more case"))] : [row];
    });
    return hasHeading ? [keep(`${heading}:`), ...rows] : rows;
  });
}

const formatMoreCases = ({ length }: readonly Failure[]) => (length > 0 ? ` and ${length} more cases` : "");

/** One whole name to a line. */
export function listWholeNames(names: readonly NamedFailure[]): Span[] {
  return names.map(({ failure, moreCases }) => nameSpan(failure, failure.name + formatMoreCases(moreCases)));
}

export function scopeOf({ scope, frames }: Failure): string {
  return scope ?? frames[0]?.file ?? "";
}

/** `names` after `opening`, with commas, on as few lines as stay readable. */
export function packRows(opening: string, names: readonly string[]): string[] {
  const rows: string[] = [];
  let row = opening;
  for (const name of names) {
    if (row.length > MAX_PACKED_CHARACTERS) {
      rows.push(row);
      row = " ";
    }
    row += ` ${name},`;
  }
  return [...rows, row.slice(0, -1)];
}

/** Several names to a line, under the file that they share. */
export function packNames(names: readonly NamedFailure[]): Span[] {
  const byHeading = new Map<string, string[]>();
  for (const { failure, moreCases } of names) {
    const { heading, rest } = splitName(failure);
    listAt(byHeading, heading || scopeOf(failure)).push(rest + formatMoreCases(moreCases));
  }
  return [...byHeading].flatMap(([heading, members]) =>
    packRows(heading && `${heading}:`, members).map((text) => keep(text)),
  );
}
