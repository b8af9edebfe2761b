/** Carries out a call: checks the arguments, runs the tool, and passes its reply through the session. */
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
