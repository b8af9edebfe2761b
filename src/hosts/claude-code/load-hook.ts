/** Runs the plain hook from its own bundle, which starts sooner than the command's modules. */
import { createRequire } from "node:module";
import { packagePath } from "../../system/package.ts";

export function loadHook(): void {
  createRequire(import.meta.url)(packagePath("dist", "claude-hook.cjs"));
}
