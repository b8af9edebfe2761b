/** Every runner that is recognised. Where two signatures match one line, the earlier runner is asked first. */
import type { Runner } from "../report.ts";
import { cargo } from "./cargo.ts";
import { go } from "./go.ts";
import { jest } from "./jest.ts";
import { jsonReport } from "./json-report.ts";
import { mocha } from "./mocha.ts";
import { nextest } from "./nextest.ts";
import { nodeTest } from "./node-test.ts";
import { pytest } from "./pytest.ts";
import { surefire } from "./surefire.ts";
import { tap } from "./tap.ts";
import { unittest } from "./unittest.ts";
import { vitest } from "./vitest.ts";

export const RUNNERS: readonly Runner[] = [
  pytest,
  unittest,
  nextest,
  cargo,
  go,
  vitest,
  jest,
  nodeTest,
  tap,
  mocha,
  surefire,
  jsonReport,
];
