// Makes a fresh clone ready: installs what is missing or outdated, then builds. Uses only Node itself.
// Each argument is a folder with a package.json of its own.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { buildIfStale } from "./build-if-stale.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

function install(folder, command) {
  const stamp = path.join(folder, "node_modules", ".installed-lock");
  const lock = createHash("sha256")
    .update(readFileSync(path.join(folder, "package-lock.json")))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  console.error(`Installing packages in ${folder} ...`);
  execSync(`npm ${command} --include=dev --no-audit --no-fund`, { cwd: folder, stdio: ["ignore", 2, 2] });
  writeFileSync(stamp, lock);
}

install(".", "ci --ignore-scripts");
// `npm ci` refuses a lockfile that lacks another platform's optional binaries, as those of the hosts do.
for (const folder of process.argv.slice(2)) install(folder, "install --no-save");
buildIfStale();
