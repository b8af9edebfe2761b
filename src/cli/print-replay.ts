/** Lays out what `thresh replay` found, for a terminal or as JSON. */
import { type BillLine, SAVINGS, SINKS } from "../replay/bill.ts";
import type { ReplaySummary } from "../replay/summary.ts";
import { formatCount, plural } from "../text/words.ts";
import { chartColumnsOf, formatChart, formatTable } from "./layout.ts";

const LABELS: Record<BillLine, string> = {
  prefix: "The host's prompt and tools",
  user: "Your words, and summaries",
  prose: "The model's prose",
  calls: "The model's calls and edits",
  read: "File reads",
  shell: "Shell output",
  search: "Searches and listings",
  other: "Other results",
  reduce: "Reduce logs and test runs",
  thin: "Thin line numbers",
  group: "Group paths",
  point: "Point at repeats",
  clear: "Clear old results",
  misses: "Asking again after a miss",
  definitions: "Our tool definitions",
};

/** Below this share, the saving is within what the model of the bill can get wrong. */
const LITTLE = 0.03;

const percent = (share: number) => `${(Math.round(share * 1000) / 10).toFixed(1)}%`;
const countOf = (count: number, noun: string) => plural(count, noun).replace(/^\d+/, formatCount(count));

function describeVerdict(summary: ReplaySummary): string {
  const { savedShare, medianSavedShare, transcripts } = summary;
  const median = transcripts.length > 2 ? ` (${percent(medianSavedShare)} in the median conversation)` : "";
  if (savedShare < LITTLE && transcripts.every(({ wasShortened }) => wasShortened))
    return "Thresh was at work here, and left little more to save. For what it did save, run: thresh ledger";
  if (savedShare >= LITTLE) return `Thresh would have saved ${percent(savedShare)} of the modelled bill${median}.`;
  const figure = savedShare < 0 ? `added ${percent(-savedShare)} to` : `saved ${percent(savedShare)} of`;
  return `Thresh would save you little here: it would have ${figure} the modelled bill${median}.`;
}

function describeScope(summary: ReplaySummary): string {
  const formats = [...new Set(summary.transcripts.map(({ format }) => format))].join(", ");
  const [requests, calls] = [
    countOf(summary.count("requests"), "request"),
    countOf(summary.count("calls"), "tool call"),
  ];
  return `Replayed ${countOf(summary.transcripts.length, "conversation")} (${formats}): ${requests}, ${calls}.`;
}

function tableOf(summary: ReplaySummary, heading: string, lines: readonly BillLine[], total: string[] = []): string {
  const rows = lines.map((line) => [
    LABELS[line],
    summary.lines[line].tokens,
    percent(summary.lines[line].cost / summary.bill || 0),
  ]);
  return formatTable([heading, "Tokens", "Of the bill"], [...rows, ...(total.length > 0 ? [total] : [])]);
}

function describeMisses(summary: ReplaySummary): string {
  const [calls, missedCalls] = [summary.count("calls"), summary.count("missedCalls")];
  const edits = `${formatCount(summary.count("missedEdits"))} of ${countOf(summary.count("edits"), "edit")}`;
  return `The agent would have missed something in ${formatCount(missedCalls)} of ${countOf(calls, "call")} (${percent(missedCalls / calls || 0)}), and a line to quote in ${edits}.\nEach miss is priced above, as one more request.`;
}

function chartLargest({ largest }: ReplaySummary): string | undefined {
  if (!largest) return undefined;
  const [without, withThresh] = [chartColumnsOf(largest.without), chartColumnsOf(largest.with)];
  const [peakWithout, peakWith] = [Math.max(...without), Math.max(...withThresh)];
  const chart = formatChart(Math.max(peakWithout, peakWith), (floor, height) => {
    const reaches = (tokens = 0) => tokens >= floor + height / 2;
    return without.map((tokens, at) => (reaches(withThresh[at]) ? "█" : reaches(tokens) ? "░" : " ")).join("");
  });
  const legend = `█ with Thresh, up to ${formatCount(peakWith)} tokens   ░ without, up to ${formatCount(peakWithout)}`;
  return `The largest context, request by request (${largest.name})\n${chart}\n       ${legend}`;
}

function listNotes(summary: ReplaySummary): string[] {
  const { transcripts, passedOver } = summary;
  const shortened = transcripts.filter(({ wasShortened }) => wasShortened).length;
  const thinking = transcripts.filter(({ hasThinking }) => hasThinking).length;
  const skipped = [
    passedOver.unreadable > 0 && `${countOf(passedOver.unreadable, "line")} that did not parse`,
    passedOver.unknown > 0 && `${countOf(passedOver.unknown, "record")} of an unknown kind`,
  ].filter(Boolean);
  return [
    shortened > 0 &&
      `Thresh had already shortened ${countOf(shortened, "conversation")}. What it cut then is not counted again.`,
    thinking > 0 &&
      `Clearing discards signed thinking, so in ${countOf(thinking, "conversation")} it waits until the context fills half the window.`,
    skipped.length > 0 && `Passed over ${skipped.join(" and ")}.`,
  ].filter((note) => note !== false);
}

function describeMethod({ prices }: ReplaySummary): string {
  return `The bill is modelled, not measured: o200k estimates, at ${prices.cacheRead} for a cached token, ${prices.cacheWrite} to cache one and ${prices.output} for output.\nThe recorded calls stay as they were, so this cannot show how the model would have acted on the shorter text.`;
}

export function describeReplay(summary: ReplaySummary, notes: readonly string[]): string {
  const sinks = SINKS.toSorted((a, b) => summary.lines[b].cost - summary.lines[a].cost);
  return [
    `${describeScope(summary)}\n${describeVerdict(summary)}`,
    tableOf(summary, "Where the tokens went", sinks),
    tableOf(summary, "What each step would save  ", SAVINGS, ["Net", "", percent(summary.savedShare)]),
    describeMisses(summary),
    chartLargest(summary),
    [...listNotes(summary), ...notes].join("\n"),
    describeMethod(summary),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function replayAsJson(summary: ReplaySummary, notes: readonly string[]): object {
  const { prices, savedShare, medianSavedShare, transcripts, passedOver, largest } = summary;
  const figuresOf = (lines: readonly BillLine[]) =>
    Object.fromEntries(
      lines.map((line) => [line, { tokens: summary.lines[line].tokens, cost: Math.round(summary.lines[line].cost) }]),
    );
  const counts = (["requests", "calls", "edits", "missedCalls", "missedEdits"] as const).map((key) => [
    key,
    summary.count(key),
  ]);
  return {
    isModelled: true,
    prices,
    bill: Math.round(summary.bill),
    savedShare,
    medianSavedShare,
    ...Object.fromEntries(counts),
    sinks: figuresOf(SINKS),
    steps: figuresOf(SAVINGS),
    passedOver,
    notes: [...listNotes(summary), ...notes],
    transcripts,
    largest,
  };
}
