// Delivers reductions that a test makes up, so that `deliver` is checked apart from any reducer.
import { deliverCommand } from "../../src/deliver/command.ts";
import { Capture } from "../../src/store/capture.ts";

export const RUN = {
  runner: "pytest",
  passed: 3,
  otherCounts: [],
  failures: [],
  hasProblem: false,
  hasSummary: true,
  doubts: [],
  running: [],
  skipped: { count: 0, names: [] },
};

export const exit = (code) => ({ kind: "exit", code });

export function deliver(raw, reduced, result = {}, aids = {}) {
  const known = { ending: exit(0), maxTokens: 2000, isBudgetExplicit: false, expectsTests: false, ...result };
  return deliverCommand({ capture: Capture.of(raw), ...known }, { reduce: () => reduced, ...aids });
}
