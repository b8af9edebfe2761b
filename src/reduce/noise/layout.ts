/** Puts the chosen entries of a log in order, with a marker for what lies between them. */
import { type OmittedSpan, omit, type Span } from "../../text/reduction.ts";
import { append, listAt } from "../scan.ts";
import { type LogEntry, MIN_MARKED_NOISE } from "./entries.ts";
import { type EntrySpans, keepLine } from "./format-entry.ts";
import { tally } from "./similar.ts";

/** A rule whose lines come in more runs than this gets one marker for them all. */
const MAX_MARKED_RUNS = 4;

/** The number of the last raw line that `entries` stand for, with the repeats that were set aside. */
function lastNumberOf(entries: readonly LogEntry[]): number {
  return entries.reduce((last, { lines }) => Math.max(last, lines[0].lastRepeat ?? lines.at(-1)?.number ?? 0), 0);
}

function markNoise(noise: readonly LogEntry[]): OmittedSpan {
  const [commonest] = [...tally(noise.map((entry) => entry.noise?.name))].sort((a, b) => b[1] - a[1]);
  const label = commonest?.[0];
  return { kind: "omitted", startLine: noise[0]?.lines[0].number ?? 1, endLine: lastNumberOf(noise), label };
}

/** The first of `markers` with each label takes over the later ones, where those are many. */
function mergeNoiseMarkers(spans: readonly Span[], markers: readonly OmittedSpan[]): Span[] {
  const byLabel = new Map<string | undefined, OmittedSpan[]>();
  for (const marker of markers) listAt(byLabel, marker.label).push(marker);
  const merged = new Set<Span>();
  for (const [first, ...later] of byLabel.values()) {
    if (!first || later.length < MAX_MARKED_RUNS) continue;
    first.endLine = later.reduce((last, marker) => Math.max(last, marker.endLine), first.endLine);
    for (const marker of later) merged.add(marker);
  }
  return spans.filter((span) => !merged.has(span));
}

/** Cut entries get a marker, and so does a run of noise. Other entries that are not shown have been told elsewhere. */
export function layOut(entries: readonly LogEntry[], shown: EntrySpans, isCut: (entry: LogEntry) => boolean): Span[] {
  const spans: Span[] = [];
  const noiseMarkers: OmittedSpan[] = [];
  // A blank line is worth keeping only above a line that is shown as it was printed.
  const isVerbatim = (entry: LogEntry | undefined) => entry && shown.get(entry)?.[0]?.startLine !== undefined;
  const closeGap = (gap: readonly LogEntry[], next: LogEntry | undefined) => {
    const noise = gap.filter((entry) => entry.noise);
    if (gap.some(isCut)) {
      const marker = omit(gap.flatMap((entry) => entry.lines));
      spans.push({ ...marker, endLine: Math.max(marker.endLine, (next?.lines[0].number ?? 0) - 1) });
    } else if (noise.length >= (shown.size > 0 ? MIN_MARKED_NOISE : 1)) {
      noiseMarkers.push(markNoise(noise));
      spans.push(noiseMarkers.at(-1) as Span);
    } else if (gap[0] && spans.length > 0 && isVerbatim(next) && gap.every((entry) => entry.role === "blank")) {
      spans.push(keepLine(gap[0].lines[0]));
    }
  };
  let gapStart = 0;
  for (const [index, entry] of entries.entries()) {
    const own = shown.get(entry);
    if (!own) continue;
    closeGap(entries.slice(gapStart, index), entry);
    append(spans, own);
    gapStart = index + 1;
  }
  closeGap(entries.slice(gapStart), undefined);
  return mergeNoiseMarkers(spans, noiseMarkers);
}

/** In a huge output, the lines that no other marker counts: there was no room to hold even one of their kind. */
export function markUnmatched(entries: readonly LogEntry[]): Span[] {
  const owner = entries.find(({ lines }) => lines.some((line) => line.unmatched));
  const unmatched = owner?.lines.find((line) => line.unmatched)?.unmatched;
  if (!unmatched) return [];
  return [
    { kind: "omitted", startLine: unmatched.startLine, endLine: unmatched.endLine, label: `${unmatched.count} others` },
  ];
}
