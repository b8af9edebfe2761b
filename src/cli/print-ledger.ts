/** Lays the ledger out for a terminal: tables of days, sessions and sinks, and a chart of the latest context. */
import { zoneOf } from "../deliver/account.ts";
import { type LedgerSummary, summariseLedger } from "../deliver/ledger-summary.ts";
import { loadSettings } from "../system/settings.ts";
import { formatCount, plural } from "../text/words.ts";
import { COMMAND_LINE_SESSION } from "./session.ts";

const MAX_ROWS = 10;
const CHART = { rows: 8, columns: 60 };
const BLOCKS = " ▁▂▃▄▅▆▇█";

/** Numbers are aligned right, under their heading. */
function table(headings: string[], rows: (string | number)[][]): string {
  const cells = [headings, ...rows].map((row) =>
    row.map((cell) => (typeof cell === "number" ? formatCount(cell) : cell)),
  );
  const widths = headings.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number) =>
    typeof rows[0]?.[column] === "number" ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** A column for each step, or for the largest of several. Each row names the zone that its middle lies in. */
function chart(history: readonly number[], zones: LedgerSummary["zones"]): string {
  const step = Math.ceil(history.length / CHART.columns);
  const columns = history.flatMap((_, at) => (at % step === 0 ? Math.max(...history.slice(at, at + step)) : []));
  const rowTokens = Math.ceil(Math.max(zones.red * 1.2, ...columns) / CHART.rows / 1000) * 1000;
  return Array.from({ length: CHART.rows }, (_, index) => {
    const floor = (CHART.rows - 1 - index) * rowTokens;
    const bars = columns.map(
      (tokens) => BLOCKS[Math.max(0, Math.min(8, Math.ceil((8 * (tokens - floor)) / rowTokens)))],
    );
    return `${`${(floor + rowTokens) / 1000}k`.padStart(5)} │${bars.join("")}  ${zoneOf(floor + rowTokens / 2, zones)}`;
  }).join("\n");
}

function describeLedger(summary: LedgerSummary, period: string): string {
  const { sessions, days, tools } = summary;
  if (sessions.length === 0) return `Nothing is booked for ${period}. Thresh books each reply of its tools and hooks.`;
  const charted = sessions.find(({ id, history }) => id !== COMMAND_LINE_SESSION && history.length > 0);
  const bound = charted?.isLowerBound ? " (a lower bound: no usage from the host)" : "";
  return [
    `Net saved ${formatCount(summary.saved)} tokens in ${period}: ${plural(summary.calls, "call")} showed ${formatCount(summary.shown)}.\n` +
      `That counts ${formatCount(summary.tombstoneTokens)} saved by tombstones and ${formatCount(summary.definitionTokens)} spent on tool definitions. Counts are o200k estimates.`,
    table(
      ["Day (UTC)", "Sessions", "Calls", "Shown", "Saved"],
      days.map((each) => [each.day, each.sessions, each.calls, each.shown, each.saved]),
    ),
    table(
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
    table(
      ["Largest sinks", "Calls", "Shown", "Saved"],
      tools.slice(0, MAX_ROWS).map((each) => [each.tool, each.calls, each.shown, each.saved]),
    ),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export async function printLedger(flags: { days: number; session?: string; json?: boolean }): Promise<void> {
  const summary = summariseLedger(flags.days, (await loadSettings(process.cwd())).zones, flags.session);
  console.log(
    flags.json ? JSON.stringify(summary, null, 2) : describeLedger(summary, `the last ${plural(flags.days, "day")}`),
  );
}
