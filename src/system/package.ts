/** This package's version and files. The guard, which users copy elsewhere, has no package around it. */
import { createRequire } from "node:module";
import path from "node:path";
import manifest from "../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

export function packagePath(...parts: string[]): string {
  return path.join(path.dirname(createRequire(import.meta.url).resolve("thresh-mcp/package.json")), ...parts);
}
