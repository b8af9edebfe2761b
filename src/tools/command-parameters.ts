/** What `smart_exec` and `test_compress` both take. */
import { quoteWords } from "../system/shell.ts";
import type { ToolContext } from "./tool.ts";

export const COMMAND_PARAMETERS = {
  cwd: { kind: "cwd", help: "folder to run in" },
  timeout: { kind: "number", description: "seconds", help: "seconds before the command is stopped (default 120)" },
  max_tokens: { kind: "integer", help: "budget for the reply (default 2000)" },
} as const;

/** One operand is a shell command line. Several are a program and its arguments, each passed as it is. */
export function commandFromOperands(operands: string[]): { command?: string } {
  return { command: operands.length > 1 ? quoteWords(operands) : operands[0] };
}

/** A person's command runs where they are, even in the home folder. A server's needs a project. */
export function defaultCwd({ front, workspace }: ToolContext): string {
  return front === "cli" ? workspace.base : workspace.requireBase();
}
