/** `pytest | tail` starts inside a traceback. This gives what is left of it to the test that the short summary names. */
import type { Line } from "../../../text/lines.ts";
import { reachBack, textAt } from "../../scan.ts";
import type { Report, Sighting } from "../report.ts";
import { readPytestEntry } from "../traces/pytest.ts";
import { PYTEST_FAILURES } from "./pytest-extent.ts";
import type { PytestListing } from "./pytest-names.ts";

const LAST_FRAME = /^\S+\.py:\d+: [A-Z]\w*$/;
const ERROR_LINE = /^(?:E(?: {3}.*)?|)$/;

/** Tracebacks stand in the order of their listings, errors first. So the cut one is that of the last listing without one. */
function findOwner(report: Report, listings: readonly PytestListing[], own: readonly Line[]) {
  const isError = own.some(({ text }) => PYTEST_FAILURES.test(text)) || listings.every((each) => each.isError);
  const untold = new Map(report.failures.map((failure) => [failure.range.startLine, failure]));
  return untold.get(
    listings.findLast((each) => each.isError === isError && untold.has(each.line.number))?.line.number ?? 0,
  );
}

export function addCutEntry(sighting: Sighting, report: Report, listings: readonly PytestListing[]): void {
  const { lines, floor, isAlone } = sighting;
  const last = report.start - 1;
  if (last < floor || !LAST_FRAME.test(textAt(lines, last))) return;
  const owner = findOwner(report, listings, lines.slice(report.start, report.end));
  if (!owner) return;
  const start = isAlone ? floor : reachBack(lines, last, floor, ERROR_LINE);
  // Where the cut took the first line of the message, the listing has it.
  const reason = (owner.message[0] ?? "").replace(/\.{3}$/, "");
  const isWhole = lines.slice(start, last).some(({ text }) => text.startsWith(">") || text.includes(reason));
  const opening = isWhole ? [] : owner.message.map((text) => ({ number: 0, text: `E   ${text}` }));
  const { frames, message, causes } = readPytestEntry([...opening, ...lines.slice(start, last + 1)]);
  Object.assign(owner, { frames, message, causes });
  owner.range.startLine = (lines[start] as Line).number;
  report.start = start;
}
