// A Node that is new enough for Pi, which needs 22.19 where Thresh needs 20.19.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const PREFIX = fileURLToPath(new URL("node_modules/.node", import.meta.url));

/** This Node if it will do, or else conda-forge's, installed on first use. Check the result with `needs`. */
export function newNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return process.execPath;
  const node = path.join(PREFIX, "bin", "node");
  if (!existsSync(node)) spawnSync("micromamba", ["create", "-qy", "-p", PREFIX, "-c", "conda-forge", "nodejs=22"]);
  return node;
}
