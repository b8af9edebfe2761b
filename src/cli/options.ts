/** Options that several commands take. */
import { type Command, InvalidArgumentError } from "commander";

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function addProjectOptions(command: Command): Command {
  return command
    .option("--root <dir>", "a folder that tools may read; repeatable (default: the working folder)", collect)
    .option("--deny <pattern>", "a glob of files that tools refuse; repeatable", collect);
}

export function parsePositive(value: string): number {
  if (Number(value) > 0) return Number(value);
  throw new InvalidArgumentError("Give a number above 0.");
}
