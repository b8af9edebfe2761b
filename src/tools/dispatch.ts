/** Carries out a call: checks the arguments, runs the tool, and passes its reply through the session. */
import { codeOf, messageOf, UserError } from "../text/user-error.ts";
import { readArguments } from "./arguments.ts";
import type { Tool, ToolContext } from "./tool.ts";

export async function callTool(
  tool: Tool,
  input: Record<string, unknown>,
  context: ToolContext,
): Promise<{ text: string; exitCode: number }> {
  const reply = await tool.run(await readArguments(tool, input, context.workspace), context);
  return { text: context.session.deliver(tool.name, reply, context.settings.zones), exitCode: reply.exitCode ?? 0 };
}

const MAX_ERROR_CHARACTERS = 4000;

/** What the caller is told about a call that could not be carried out. */
export function describeError(error: unknown): string {
  const isExpected = error instanceof UserError || codeOf(error) !== undefined;
  const text = isExpected ? messageOf(error) : `Thresh failed: ${messageOf(error)}. Use the host's own tool for this.`;
  // Errors quote the caller's input, which can be of any size. The advice is at the end.
  const half = MAX_ERROR_CHARACTERS / 2;
  return text.length > MAX_ERROR_CHARACTERS ? `${text.slice(0, half)} … ${text.slice(-half)}` : text;
}
