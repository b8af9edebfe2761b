import { UserError } from "../text/user-error.ts";
import { COMMAND_PARAMETERS, commandFromOperands, defaultCwd } from "./command-parameters.ts";
import { defineTool } from "./tool.ts";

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
    const call = { cwd: cwd ?? defaultCwd(context), timeout, maxTokens: max_tokens, expectsTests: true };
    if (command !== undefined) return runAndDeliver({ ...call, command }, context);

    const { findTestCommand } = await import("../system/test-command.ts");
    const found = findTestCommand(call.cwd, context.workspace.base);
    if (!found) throw new UserError(`No test command was found in ${call.cwd}. Pass one as command.`);
    return runAndDeliver({ ...call, ...found, notes: [`ran ${found.command}`] }, context);
  },
});
