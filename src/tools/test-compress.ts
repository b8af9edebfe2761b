import { UserError } from "../text/user-error.ts";
import { COMMAND_PARAMETERS, commandFromOperands, defaultCwd } from "./command-parameters.ts";
import { defineTool, type ToolContext } from "./tool.ts";

/** Ordinary suites take longer than other commands. */
const LONG_TIMEOUT_SECONDS = 600;
/** Enough to stop a run and reduce its output before the host gives the call up. */
const REPLY_SECONDS = 30;

/** A host that gives a call up shows none of its output, so tests get the long timeout only where it is known to wait. */
function defaultTimeoutSeconds({ settings, front, maxCallSeconds }: ToolContext): number {
  if (settings.testTimeoutSeconds !== undefined) return settings.testTimeoutSeconds;
  if (front === "cli") return LONG_TIMEOUT_SECONDS;
  return maxCallSeconds ? Math.min(LONG_TIMEOUT_SECONDS, maxCallSeconds - REPLY_SECONDS) : settings.timeoutSeconds;
}

export const testCompress = defineTool({
  name: "test_compress",
  title: "Run tests and report the failures",
  description: "Run tests. A pass is one line; each failure gives its name, place and cause.",
  runsCommands: true,
  parameters: {
    command: { kind: "text", description: "default: the project's own" },
    ...COMMAND_PARAMETERS,
    timeout: { ...COMMAND_PARAMETERS.timeout, help: "seconds before the command is stopped (default 600)" },
  },
  cli: { usage: "test [command...]", positional: ["command"], fromOperands: commandFromOperands },
  async run({ command, cwd, timeout, max_tokens }, context) {
    const { runAndDeliver } = await import("./run-and-deliver.ts");
    const call = {
      cwd: cwd ?? defaultCwd(context),
      timeout: timeout ?? defaultTimeoutSeconds(context),
      maxTokens: max_tokens,
      expectsTests: true,
    };
    if (command !== undefined) return runAndDeliver({ ...call, command }, context);

    const { findTestCommand } = await import("../system/test-command.ts");
    const found = findTestCommand(call.cwd, context.workspace.base);
    if (!found) throw new UserError(`No test command was found in ${call.cwd}. Pass one as command.`);
    return runAndDeliver({ ...call, ...found, notes: [`ran ${found.command}`] }, context);
  },
});
