// Builds, unless dist/ was made from exactly the files that are there now.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const REPO = fileURLToPath(new URL("..", import.meta.url));
const INPUT_FOLDERS = ["src", "grammars", "scripts"];
const INPUT_FILES = ["package.json", "package-lock.json"];

/** Every build empties dist/, so a build made in any other way leaves no stamp to trust. */
const STAMP = path.join(REPO, "dist", ".inputs");

function hashInputs() {
  const inFolders = INPUT_FOLDERS.flatMap((folder) =>
    readdirSync(path.join(REPO, folder), { recursive: true }).map((name) => path.join(folder, name)),
  );
  const hash = createHash("sha256");
  for (const name of [...INPUT_FILES, ...inFolders].sort()) {
    const file = path.join(REPO, name);
    if (statSync(file).isFile()) hash.update(`${name}\0`).update(readFileSync(file));
  }
  return hash.digest("hex");
}

export function buildIfStale() {
  const inputs = hashInputs();
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === inputs) return;
  execFileSync(process.execPath, [path.join(REPO, "scripts", "build.mjs")], { stdio: "inherit" });
  writeFileSync(STAMP, inputs);
}
