// Makes a fresh clone ready: installs what is missing or outdated, then builds. Uses only Node itself.
// Each argument is a folder with a package.json of its own, or a folder of such folders.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const isPackage = (folder) => existsSync(path.join(folder, "package.json"));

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
for (const folder of process.argv.slice(2)) {
  const folders = isPackage(folder) ? [folder] : readdirSync(folder).map((name) => path.join(folder, name));
  // `npm ci` refuses a lockfile that lacks another platform's optional binaries, as those of the hosts do.
  for (const each of folders.filter(isPackage)) install(each, "install --no-save");
}
await import("./build.mjs");
