/** Works out a project's own test command from its files. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { decodeText } from "../text/decode.ts";
import { parseJsonc } from "./jsonc.ts";
import { isInside } from "./workspace.ts";

const NODE_LOCKFILES = { "pnpm-lock.yaml": "pnpm test", "yarn.lock": "yarn test", "bun.lock": "bun run test" };
const PYTHON_MARKERS = ["pytest.ini", "pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "conftest.py"];

function commandIn(folder: string): string | undefined {
  const has = (name: string) => existsSync(path.join(folder, name));
  const read = (name: string) => (has(name) ? decodeText(readFileSync(path.join(folder, name))) : "");
  const hasPythonTests = (name: string) =>
    has(name) && readdirSync(path.join(folder, name)).some((file) => /^test.*\.py$|_test\.py$/.test(file));

  const manifest = parseJsonc(read("package.json"), "package.json") as { scripts?: { test?: unknown } } | undefined;
  const script = manifest?.scripts?.test;
  if (typeof script === "string" && !script.includes("no test specified")) {
    return Object.entries(NODE_LOCKFILES).find(([lockfile]) => has(lockfile))?.[1] ?? "npm test";
  }
  if (has("Cargo.toml")) return "cargo test";
  if (has("go.mod")) return "go test ./...";
  if (has("pom.xml")) return has("mvnw") ? "./mvnw -B test" : "mvn -B test";
  if (PYTHON_MARKERS.some(has) || ["./", "tests/", "test/"].some(hasPythonTests)) {
    if (has("manage.py") && !has("pytest.ini") && !has("conftest.py")) return `${pythonIn(has)} manage.py test`;
    if (has("uv.lock")) return "uv run pytest";
    return has("poetry.lock") ? "poetry run pytest" : `${pythonIn(has)} -m pytest`;
  }
  const target = /^(test|check):/m.exec(read("Makefile"))?.[1];
  return target && `make ${target}`;
}

function pythonIn(has: (name: string) => boolean): string {
  const isWindows = process.platform === "win32";
  const inEnvironment = isWindows ? "Scripts/python.exe" : "bin/python";
  return [`.venv/${inEnvironment}`, `venv/${inEnvironment}`].find(has) ?? (isWindows ? "python" : "python3");
}

/** Looks in `folder`, then upwards as far as `top`. The command is meant to run in the folder it was found in. */
export function findTestCommand(folder: string, top: string): { command: string; cwd: string } | undefined {
  const command = commandIn(folder);
  if (command) return { command, cwd: folder };
  return folder !== top && isInside(top, folder) ? findTestCommand(path.dirname(folder), top) : undefined;
}
