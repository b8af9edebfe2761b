/** Every runner that is recognised. Where two signatures match one line, the earlier runner is asked first. */
import type { Runner } from "../report.ts";
import { bun } from "./bun.ts";
import { cargo } from "./cargo.ts";
import { ctest } from "./ctest.ts";
import { dotnet, dotnetStartFailure } from "./dotnet.ts";
import { exunit, exunitStartFailure } from "./exunit.ts";
import { go } from "./go.ts";
import { gradle, gradleStartFailure } from "./gradle.ts";
import { gtest } from "./gtest.ts";
import { jest } from "./jest.ts";
import { jsonReport } from "./json-report.ts";
import { minitest, minitestStartFailure } from "./minitest.ts";
import { mocha } from "./mocha.ts";
import { nextest } from "./nextest.ts";
import { nodeTest } from "./node-test.ts";
import { phpunit, phpunitStartFailure } from "./phpunit.ts";
import { playwright } from "./playwright.ts";
import { pytest } from "./pytest.ts";
import { rspec } from "./rspec.ts";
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
  playwright,
  vitest,
  jest,
  nodeTest,
  tap,
  mocha,
  surefire,
  jsonReport,
  bun,
  rspec,
  minitest,
  minitestStartFailure,
  phpunit,
  phpunitStartFailure,
  exunit,
  exunitStartFailure,
  ctest,
  gtest,
  gradle,
  gradleStartFailure,
  dotnet,
  dotnetStartFailure,
];
