/** The ledger across sessions, for people. Only the days asked for are read, however long the history is. */
import { readRecords, recentDays, sessionsOn } from "../store/ledger.ts";
import type { Settings } from "../system/settings.ts";
import { Account, type ToolTotals, type Zone, zoneOf } from "./account.ts";

interface Totals {
  calls: number;
  shown: number;
  /** Net, and at times negative. */
  saved: number;
}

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
  definitionTokens: number;
  tombstoneTokens: number;
  days: ({ day: string; sessions: number } & Totals)[];
  /** Latest first. */
  sessions: SessionSummary[];
  /** Most shown first. */
  tools: ({ tool: string; saved: number } & ToolTotals)[];
}

const totalsOf = (account: Account): Totals => ({
  calls: account.total("calls"),
  shown: account.total("shown"),
  saved: account.savedTokens,
});

export function summariseLedger(dayCount: number, zones: Settings["zones"], onlySession?: string): LedgerSummary {
  const sessions = new Map<string, { account: Account; lastUsed: string; history: number[] }>();
  const overall = new Account();
  const days: LedgerSummary["days"] = [];
  for (const day of recentDays(dayCount)) {
    const row = { day, sessions: 0, calls: 0, shown: 0, saved: 0 };
    for (const id of sessionsOn(day).filter((each) => each.startsWith(onlySession ?? ""))) {
      const session = sessions.get(id) ?? { account: new Account(), lastUsed: day, history: [] };
      const { account, history } = session;
      const before = totalsOf(account);
      for (const record of readRecords(day, id).records) {
        account.add(record);
        overall.add(record);
        session.lastUsed = record.at;
        if (record.kind === "usage" || (record.kind === "reply" && account.usage.reports === 0))
          history.push(account.contextTokens);
      }
      sessions.set(id, session);
      row.sessions++;
      for (const key of ["calls", "shown", "saved"] as const) row[key] += totalsOf(account)[key] - before[key];
    }
    if (row.sessions > 0) days.push(row);
  }

  const listed = [...sessions].map(([id, { account, lastUsed, history }]): SessionSummary => {
    const { contextTokens, isLowerBound, compactions } = account;
    const zone = zoneOf(contextTokens, zones);
    return { id, lastUsed, ...totalsOf(account), contextTokens, isLowerBound, zone, compactions, history };
  });
  overall.definitionTokens = [...sessions.values()].reduce((sum, { account }) => sum + account.definitionTokens, 0);
  const tools = [...overall.tools].map(([tool, totals]) => ({
    tool,
    ...totals,
    saved: totals.baseline - totals.shown,
  }));
  return {
    ...totalsOf(overall),
    definitionTokens: overall.definitionTokens,
    tombstoneTokens: overall.tombstoneTokens,
    zones,
    days,
    sessions: listed.sort((a, b) => b.lastUsed.localeCompare(a.lastUsed)),
    tools: tools.sort((a, b) => b.shown - a.shown),
  };
}
