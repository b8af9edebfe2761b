/** The ledger across sessions, for people. Only the days asked for are read, however long the history is. */
import { DEFAULT_PRICES, type Prices } from "../conversation/prices.ts";
import { readRecords, recentDays, sessionsOn } from "../store/ledger.ts";
import type { Settings } from "../system/settings.ts";
import { Account, type ToolTotals, type Zone, zoneOf } from "./account.ts";

const TOTALS = ["calls", "shown", "saved", "savedAtMost", "billSaved"] as const;

/** `saved` is net, and at times negative. `savedAtMost` is the upper bound for outlines and slices, and not part of it. */
type Totals = Record<(typeof TOTALS)[number], number>;

export interface SessionSummary extends Totals {
  id: string;
  lastUsed: string;
  contextTokens: number;
  /** The host reported no usage, so `contextTokens` is only what Thresh showed. */
  isLowerBound: boolean;
  zone: Zone;
  compactions: number;
  /** The context's size after each step. */
  history: number[];
}

export interface LedgerSummary extends Totals {
  zones: Settings["zones"];
  prices: Prices;
  definitionTokens: number;
  tombstoneTokens: number;
  /** The tokens that each of the engine's steps saved. */
  steps: Record<string, number>;
  days: ({ day: string; sessions: number } & Totals)[];
  /** Latest first. */
  sessions: SessionSummary[];
  /** Most shown first. */
  tools: ({ tool: string; saved: number; savedAtMost: number } & Omit<ToolTotals, "claimed" | "bySteps">)[];
}

interface SessionReading {
  account: Account;
  lastUsed: string;
  history: number[];
}

function totalsOf(account: Account, prices: Prices): Totals {
  return {
    calls: account.total("calls"),
    shown: account.total("shown"),
    saved: account.savedTokens,
    savedAtMost: account.savedAtMostTokens,
    billSaved: account.billSaved(prices),
  };
}

const combine = (figureOf: (key: keyof Totals) => number) =>
  Object.fromEntries(TOTALS.map((key) => [key, figureOf(key)])) as Totals;

const sumOf = (rows: readonly Totals[]) => combine((key) => rows.reduce((sum, row) => sum + row[key], 0));

/** Adds one day's records to a session and to `overall`, and gives what they changed. */
function readDay(day: string, id: string, reading: SessionReading, overall: Account, prices: Prices): Totals {
  const { account, history } = reading;
  const before = totalsOf(account, prices);
  for (const record of readRecords(day, id).records) {
    account.add(record);
    overall.add(record);
    reading.lastUsed = record.at;
    const isStep = record.kind === "usage" || (record.kind === "reply" && account.usage.reports === 0);
    if (isStep) history.push(account.contextTokens);
  }
  const after = totalsOf(account, prices);
  return combine((key) => after[key] - before[key]);
}

function summariseTool([tool, { claimed, bySteps: _, ...totals }]: [
  string,
  ToolTotals,
]): LedgerSummary["tools"][number] {
  const savedAtMost = Math.max(0, claimed);
  return { tool, ...totals, saved: totals.baseline - totals.shown - savedAtMost, savedAtMost };
}

export function summariseLedger(
  dayCount: number,
  zones: Settings["zones"],
  onlySession = "",
  prices = DEFAULT_PRICES,
): LedgerSummary {
  const readings = new Map<string, SessionReading>();
  const overall = new Account();
  const days = recentDays(dayCount).flatMap((day) => {
    const ids = sessionsOn(day).filter((id) => id.startsWith(onlySession));
    const changes = ids.map((id) => {
      const reading = readings.get(id) ?? { account: new Account(), lastUsed: day, history: [] };
      readings.set(id, reading);
      return readDay(day, id, reading, overall, prices);
    });
    return ids.length > 0 ? { day, sessions: ids.length, ...sumOf(changes) } : [];
  });

  const sessions = [...readings].map(([id, { account, lastUsed, history }]): SessionSummary => {
    const { contextTokens, isLowerBound, compactions } = account;
    const zone = zoneOf(contextTokens, zones);
    return { id, lastUsed, ...totalsOf(account, prices), contextTokens, isLowerBound, zone, compactions, history };
  });
  const reduced = overall.tools.get("shell");
  return {
    ...sumOf(sessions),
    definitionTokens: [...readings.values()].reduce((sum, { account }) => sum + account.definitionTokens, 0),
    tombstoneTokens: overall.tombstoneTokens,
    steps: {
      reduce: reduced ? reduced.baseline - reduced.shown - reduced.bySteps : 0,
      ...{ thin: 0, group: 0, point: 0, ...Object.fromEntries(overall.steps) },
      clear: overall.tombstoneTokens,
    },
    zones,
    prices,
    days,
    sessions: sessions.sort((a, b) => b.lastUsed.localeCompare(a.lastUsed)),
    tools: [...overall.tools].map(summariseTool).sort((a, b) => b.shown - a.shown),
  };
}
