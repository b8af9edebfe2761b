/** Options that several commands take. */
import { statSync } from "node:fs";
import path from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { expandHome } from "../system/folders.ts";

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

function collectRoot(value: string, earlier?: string[]): string[] {
  const folder = path.resolve(expandHome(value));
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return collect(folder, earlier);
  throw new InvalidArgumentError("It is not a folder. Pass the project's folder.");
}

export function rootOption(): Option {
  const description = "a folder that tools may read; repeatable (default: the working folder)";
  return new Option("--root <dir>", description).argParser(collectRoot);
}

export function addProjectOptions(command: Command): Command {
  return command
    .addOption(rootOption())
    .option("--deny <pattern>", "a glob of files that tools refuse; repeatable", collect);
}

export function parsePositive(value: string): number {
  if (Number(value) > 0) return Number(value);
  throw new InvalidArgumentError("Give a number above 0.");
}

const MAX_DAYS = 3660;

export function parseDays(value: string): number {
  if (/^\d+$/.test(value) && Number(value) >= 1 && Number(value) <= MAX_DAYS) return Number(value);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_DAYS}.`);
}
