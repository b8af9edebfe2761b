import { COMMAND_PARAMETERS, commandFromOperands, defaultCwd } from "./command-parameters.ts";
import { defineTool } from "./tool.ts";

/** Turns `max_lines`, which older prompts pass, into a budget. A log line averages about this much. */
const TOKENS_PER_LINE = 12;

export const smartExec = defineTool({
  name: "smart_exec",
  title: "Run a command and reduce its output",
  description: "Run a shell command. Drops progress and repeats, keeps every error; data is left as is.",
  runsCommands: true,
  parameters: {
    command: { kind: "text", required: true },
    ...COMMAND_PARAMETERS,
    max_lines: { kind: "integer", hidden: true },
  },
  cli: { usage: "exec <command...>", positional: ["command"], fromOperands: commandFromOperands },
  async run({ command, cwd, timeout, max_tokens, max_lines }, context) {
    const { runAndDeliver } = await import("./run-and-deliver.ts");
    const maxTokens = max_tokens ?? (max_lines && max_lines * TOKENS_PER_LINE);
    return runAndDeliver(
      { command, cwd: cwd ?? defaultCwd(context), timeout, maxTokens, expectsTests: false },
      context,
    );
  },
});
