/** What a reducer may know about the command behind an output. */
export interface OutputContext {
  command?: string;
  /** Absent when the command was stopped by a timeout or a signal. */
  exitCode?: number;
  /** The absolute folder that the command ran in. Paths under it may be shown relative to it. */
  cwd?: string;
  maxTokens: number;
  /** True when the caller chose `maxTokens`. Only then does it apply to data as well as logs. */
  isBudgetExplicit: boolean;
  /** True when the caller said that this is a test run. */
  expectsTests: boolean;
}
