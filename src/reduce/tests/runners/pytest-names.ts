/** pytest titles a traceback `Class.test[id]` and lists the test elsewhere as `file::Class::test[id]`. This joins the two. */
import type { Line } from "../../../text/lines.ts";
import { listAt } from "../../scan.ts";
import { type Failure, newFailure } from "../report.ts";

/** A failed test as a progress line or the short summary lists it. */
export interface PytestListing {
  id: string;
  isError: boolean;
  /** The start of the message, cut to the terminal's width. */
  reason?: string;
  line: Line;
}

/** A traceback. Its name is its title, which --tb=line leaves out. */
export interface PytestEntry {
  failure: Failure;
  isError: boolean;
}

const LISTED = /^(?:\[gw\d+\] (?:\[[ \d/%]+\] )?)?(FAILED|ERROR|SUBFAIL(?:ED)?) ?(.+?) ?$/;
const VERBOSE = /^(\S+::.+?)(?: <- \S+)? (FAILED|ERROR)(?: +\[[ \d/%]+\])?$/;

/** A parameter's id may itself hold " - ", so the reason starts only after the brackets have closed. */
function splitReason(text: string): [id: string, reason?: string] {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/[[\]]| - /g)) {
    if (token !== " - ") depth += token === "[" ? 1 : -1;
    else if (depth <= 0 && (depth === 0 || text[index - 1] === "]"))
      return [text.slice(0, index), text.slice(index + 3)];
  }
  const end = text.indexOf("] - ");
  return depth === 0 || end === -1 ? [text] : [text.slice(0, end + 1), text.slice(end + 4)];
}

export function readListing(line: Line): PytestListing | undefined {
  const [, verboseId, outcome] = VERBOSE.exec(line.text) ?? [];
  const [, word, rest = ""] = LISTED.exec(line.text) ?? [];
  if (word === undefined) return verboseId ? { id: verboseId, isError: outcome === "ERROR", line } : undefined;
  const [, subtest, test = rest] = word.startsWith("SUB") ? (/^(.*?[\])]) (\S+::.*)$/.exec(rest) ?? []) : [];
  const [id, reason] = splitReason(test);
  if (!/^[^:]+::|^\S+$|\.py$/.test(id)) return undefined;
  return { id: subtest ? `${id} ${subtest}` : id, isError: word === "ERROR", reason, line };
}

function titleOf(id: string): string {
  const [, path = id, parameters = ""] = /^[^:]*::([^[]*)(.*)$/.exec(id) ?? [];
  return path.replaceAll("::", ".") + parameters;
}

/** Without a listing, the outermost frame is taken to be in the test's own file. */
function guessId({ name, frames, kind }: Failure): string {
  const file = frames[0]?.file;
  if (kind === "suite" || !file?.endsWith(".py") || name.startsWith("[")) return name;
  return `${file}::${name.replace(/^[^[ ]*/, (path) => path.replaceAll(".", "::"))}`;
}

const baseName = (path: string) => path.split(/[\\/]/).at(-1) ?? path;

function withId(failure: Failure, name: string): Failure {
  return { ...failure, name, scope: name.split("::")[0], caseOf: /^([^:]+::[^[ ]+)[[ ]/.exec(name)?.[1] };
}

export function nameEntries(entries: readonly PytestEntry[], listings: readonly PytestListing[]): Failure[] {
  const keyOf = (isError: boolean, title: string) => `${isError} ${title.replace(/^\[doctest\] /, "")}`;
  const unnamed = new Set(listings);
  const byTitle = new Map<string, PytestListing[]>();
  for (const listing of listings.toReversed())
    listAt(byTitle, keyOf(listing.isError, titleOf(listing.id))).push(listing);
  const inOrder = listings.filter((listing) => !listing.isError).reverse();

  // A file's title starts at pytest's root, and its listing at the working folder.
  const files = new Map<string, PytestListing[]>();
  for (const listing of listings) if (listing.isError) listAt(files, baseName(listing.id)).push(listing);
  const findFile = (title: string) => files.get(baseName(title))?.find((listing) => unnamed.has(listing));

  const failures = entries.map(({ failure, isError }) => {
    const titled = failure.name === "" ? inOrder.pop() : byTitle.get(keyOf(isError, failure.name))?.pop();
    const listing = titled ?? (failure.kind === "suite" ? findFile(failure.name) : undefined);
    if (listing) unnamed.delete(listing);
    return withId(failure, listing?.id ?? (failure.name ? guessId(failure) : "(name not printed)"));
  });
  for (const { id, reason, line, isError } of unnamed) {
    const kind = isError && !id.includes("::") ? "suite" : "test";
    failures.push(withId(newFailure(id, [line], { kind, message: reason ? [reason] : [] }), id));
  }
  return failures;
}
