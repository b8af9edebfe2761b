/** What goes into the reducers of command output, and what comes out. */

import type { Reduction } from "../text/reduction.ts";
import type { LocateSource } from "../text/source-query.ts";
import type { OutputBudget } from "./size.ts";
import type { JUnitReport } from "./tests/junit/model.ts";
import type { TestRun } from "./tests/test-run.ts";

/** Gives the decoded output in order, cut anywhere, from its start each time. It may total 256 MB. */
export type ReadOutput = () => Iterable<string>;

/** What a reducer may know about the command behind an output. */
export interface OutputContext extends OutputBudget {
  command?: string;
  /** Absent when the command was stopped by a timeout or a signal. */
  exitCode?: number;
  /** The absolute folder that the command ran in. Paths under it may be shown relative to it. */
  cwd?: string;
  /** Finds the files that a runner names relative to a module. `reduceRaw` adds it, since reducers have no disk. */
  locate?: LocateSource;
  /** True when the caller said that this is a test run. */
  expectsTests: boolean;
  /** The text of a script in the `package.json` of `folder`, which is absolute or starts at `cwd`. */
  readScript?(folder: string, name: string): string | undefined;
  /** The folder of a workspace's package, from `cwd`. */
  findPackageFolder?(name: string): string | undefined;
  /** The JUnit XML that the command wrote or printed, where the caller looked for it. */
  junitReports?: readonly JUnitReport[];
}

export interface ReducedOutput {
  reduction: Reduction;
  /** Absent when no test run was recognised. */
  run?: TestRun;
}
