/** The command-line form of each tool, derived from the tool table. */
import { type Command, Option } from "commander";
import { recall } from "../tools/recall.ts";
import { TOOLS } from "../tools/table.ts";
import type { Tool } from "../tools/tool.ts";
import { addProjectOptions } from "./options.ts";

function addToolCommand(program: Command, tool: Tool, cli: NonNullable<Tool["cli"]>): void {
  const command = program.command(cli.usage).summary(tool.title).description(tool.description);
  const options = Object.entries(tool.parameters)
    .filter(([name, { hidden, help }]) => !cli.positional.includes(name) && (!hidden || help))
    .map(([name, { kind, help, description }]) => {
      const flag = `--${name.replaceAll("_", "-")}${kind === "boolean" ? "" : ` <${kind}>`}`;
      return { name, option: new Option(flag, help ?? description) };
    });
  for (const { option } of options) command.addOption(option);
  if (tool === recall) command.option("--raw", "print the whole stored copy, byte for byte");
  else addProjectOptions(command);
  // Whatever follows the command's first word is the command's own.
  if (tool.runsCommands) command.passThroughOptions();

  command.action(async () => {
    const { printStoredCopy, runTool } = await import("./run-tool.ts");
    const flags = command.opts();
    if (flags.raw) return printStoredCopy(command.args[0] ?? "");
    const operands =
      cli.fromOperands?.(command.args) ??
      Object.fromEntries(cli.positional.map((name, index) => [name, command.args[index]]));
    const given = Object.fromEntries(options.map(({ name, option }) => [name, flags[option.attributeName()]]));
    return runTool(tool, { ...given, ...operands }, { root: flags.root, deny: flags.deny });
  });
}

export function addToolCommands(program: Command): void {
  for (const tool of TOOLS) if (tool.cli) addToolCommand(program, tool, tool.cli);
}
