/** A built file under `plugins/` that `init` copies into a host's folder. */
import { readFileSync } from "node:fs";
import { packagePath } from "../../system/package.ts";
import type { ConfigReader } from "../config-reader.ts";
import type { Draft } from "./draft.ts";

const builtFile = (name: string) => readFileSync(packagePath("plugins", name));

/** Git may check a committed copy out with other line endings. */
export function isCurrentCopy(configs: ConfigReader, name: string, copy: string): boolean {
  const normalised = (bytes?: Buffer) => bytes?.toString("latin1").replaceAll("\r\n", "\n");
  return normalised(configs.bytes(copy)) === normalised(builtFile(name));
}

export function copyBuiltFile(draft: Draft, name: string, copy: string, note: string): void {
  if (!isCurrentCopy(draft, name, copy)) draft.replace(copy, builtFile(name), note);
}
