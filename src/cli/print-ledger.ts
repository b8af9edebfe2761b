/** Lays the ledger out for a terminal: tables of days, sessions and sinks, and a chart of the latest context. */
import { zoneOf } from "../deliver/account.ts";
import { type LedgerSummary, summariseLedger } from "../deliver/ledger-summary.ts";
import { loadSettings } from "../system/settings.ts";
import { formatCount, plural } from "../text/words.ts";
import { chartColumnsOf, formatChart, formatTable } from "./layout.ts";
import { COMMAND_LINE_SESSION } from "./session.ts";

const MAX_ROWS = 10;
const BLOCKS = " ▁▂▃▄▅▆▇█";

/** Each row names the zone that its middle lies in. */
function chart(history: readonly number[], zones: LedgerSummary["zones"]): string {
  const columns = chartColumnsOf(history);
  return formatChart(Math.max(zones.red * 1.2, ...columns), (floor, height) => {
    const bars = columns.map((tokens) => BLOCKS[Math.max(0, Math.min(8, Math.ceil((8 * (tokens - floor)) / height)))]);
    return `${bars.join("")}  ${zoneOf(floor + height / 2, zones)}`;
  });
}

function describeSavings(summary: LedgerSummary, period: string): string {
  const { saved, calls, shown, savedAtMost, billSaved, definitionTokens, prices } = summary;
  const steps = Object.entries(summary.steps).map(([step, tokens]) => `${step} ${formatCount(tokens)}`);
  return [
    `Net saved ${formatCount(saved)} tokens in ${period}: ${plural(calls, "call")} showed ${formatCount(shown)}.`,
    `In the hosts' own tools: ${steps.join(", ")}. Tool definitions cost ${formatCount(definitionTokens)}.`,
    `Over all requests that is worth ${formatCount(billSaved)} input tokens, with the cache at ${prices.cacheRead} to read and ${prices.cacheWrite} to write.`,
    savedAtMost > 0 &&
      `Outlines and slices saved at most ${formatCount(savedAtMost)} more. That upper bound takes each of their files as read whole.`,
    "Counts are o200k estimates.",
  ]
    .filter(Boolean)
    .join("\n");
}

function describeLedger(summary: LedgerSummary, period: string): string {
  const { sessions, days, tools } = summary;
  if (sessions.length === 0) return `Nothing is booked for ${period}. Thresh books each reply of its tools and hooks.`;
  const charted = sessions.find(({ id, history }) => id !== COMMAND_LINE_SESSION && history.length > 0);
  const bound = charted?.isLowerBound ? " (a lower bound: no usage from the host)" : "";
  return [
    describeSavings(summary, period),
    formatTable(
      ["Day (UTC)", "Sessions", "Calls", "Shown", "Saved"],
      days.map((each) => [each.day, each.sessions, each.calls, each.shown, each.saved]),
    ),
    formatTable(
      ["Session", "Last used", "Calls", "Shown", "Saved", "Context"],
      sessions.slice(0, MAX_ROWS).map((each) => {
        const context = `${each.isLowerBound ? "≥ " : ""}${formatCount(each.contextTokens)} ${each.zone}`;
        const when = each.lastUsed.slice(0, 16).replace("T", " ");
        return [
          each.id.slice(0, 16),
          when,
          each.calls,
          each.shown,
          each.saved,
          each.id === COMMAND_LINE_SESSION ? "" : context,
        ];
      }),
    ),
    charted && `Context of ${charted.id.slice(0, 16)}, step by step${bound}\n${chart(charted.history, summary.zones)}`,
    formatTable(
      ["Largest sinks", "Calls", "Shown", "Saved", "At most"],
      tools.slice(0, MAX_ROWS).map((each) => [each.tool, each.calls, each.shown, each.saved, each.savedAtMost]),
    ),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export async function printLedger(flags: { days: number; session?: string; json?: boolean }): Promise<void> {
  const { zones, prices } = await loadSettings(process.cwd());
  const summary = summariseLedger(flags.days, zones, flags.session, prices);
  console.log(
    flags.json ? JSON.stringify(summary, null, 2) : describeLedger(summary, `the last ${plural(flags.days, "day")}`),
  );
}
