/** Reads the settings that device management installs: a plist on macOS, and the registry on Windows. */
import { spawnSync } from "node:child_process";
import path from "node:path";
import type { Machine } from "../system/folders.ts";
import { parseJsonc } from "../system/jsonc.ts";
import type { ConfigReader } from "./config-reader.ts";

const TIMEOUT_MS = 5000;

/** The program's output, or nothing when it fails, as `reg` does for a key that is not there. */
function outputOf({ env }: Machine, program: string, ...args: string[]): string {
  const { status, stdout } = spawnSync(program, args, {
    env,
    encoding: "utf8",
    timeout: TIMEOUT_MS,
    windowsHide: true,
  });
  return status === 0 ? stdout : "";
}

/** The device's settings for an application, then the user's. */
export function readManagedPlists(configs: ConfigReader, machine: Machine, domain: string): unknown[] {
  if (machine.platform !== "darwin") return [];
  const user = machine.env.USER || path.posix.basename(machine.home);
  return [`/Library/Managed Preferences/${domain}.plist`, `/Library/Managed Preferences/${user}/${domain}.plist`]
    .filter((file) => configs.bytes(file))
    .map((file) => parseJsonc(outputOf(machine, "plutil", "-convert", "json", "-o", "-", file), file));
}

/** The JSON in the `Settings` value of a policy's key, for the user and then for the machine. */
export function readRegistryPolicies(machine: Machine, name: string): unknown[] {
  if (machine.platform !== "win32") return [];
  // Windows looks for a bare name in the working folder first, which is the project.
  const reg = path.join(machine.env.SystemRoot || "C:\\Windows", "System32", "reg.exe");
  return ["HKCU", "HKLM"].map((hive) => {
    const key = `${hive}\\SOFTWARE\\Policies\\${name}`;
    const value = /\bREG_(?:EXPAND_)?SZ\s+(.*)/s.exec(outputOf(machine, reg, "query", key, "/v", "Settings"))?.[1];
    return parseJsonc(value ?? "", key);
  });
}
