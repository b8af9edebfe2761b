/** Works out a project's own test command from its files. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { decodeText } from "../text/decode.ts";
import { parseJsonc } from "./jsonc.ts";
import { isInside } from "./paths.ts";

const NODE_LOCKFILES = { "pnpm-lock.yaml": "pnpm test", "yarn.lock": "yarn test", "bun.lock": "bun run test" };
const PYTHON_MARKERS = ["pytest.ini", "pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "conftest.py"];

/** The files of one folder, by name. */
interface Folder {
  has(name: string): boolean;
  /** Empty for a missing file. */
  read(name: string): string;
  list(name: string): string[];
}

function openFolder(folder: string): Folder {
  const has = (name: string) => existsSync(path.join(folder, name));
  return {
    has,
    read: (name) => (has(name) ? decodeText(readFileSync(path.join(folder, name))) : ""),
    list: (name) => (has(`${name}/`) ? readdirSync(path.join(folder, name)) : []),
  };
}

function nodeCommand({ has, read }: Folder): string | undefined {
  type Manifest = { scripts?: { test?: unknown }; workspaces?: unknown } | undefined;
  const manifest = parseJsonc(read("package.json"), "package.json") as Manifest;
  const script = manifest?.scripts?.test;
  const managed = Object.entries(NODE_LOCKFILES).find(([lockfile]) => has(lockfile))?.[1];
  if (typeof script === "string" && !script.includes("no test specified")) return managed ?? "npm test";
  // The root of a workspace often leaves the tests to its packages.
  if (has("pnpm-workspace.yaml")) return "pnpm -r test";
  return manifest?.workspaces && !managed ? "npm test --workspaces --if-present" : undefined;
}

function pythonCommand({ has, list }: Folder): string | undefined {
  const testFiles = ["./", "tests/", "test/"].flatMap(list).filter((file) => /^test.*\.py$|_test\.py$/.test(file));
  if (!PYTHON_MARKERS.some(has) && testFiles.length === 0) return undefined;
  if (has("manage.py") && !has("pytest.ini") && !has("conftest.py")) return `${pythonIn(has)} manage.py test`;
  if (has("uv.lock")) return "uv run pytest";
  return has("poetry.lock") ? "poetry run pytest" : `${pythonIn(has)} -m pytest`;
}

function pythonIn(has: Folder["has"]): string {
  const isWindows = process.platform === "win32";
  const inEnvironment = isWindows ? "Scripts/python.exe" : "bin/python";
  return [`.venv/${inEnvironment}`, `venv/${inEnvironment}`].find(has) ?? (isWindows ? "python" : "python3");
}

function makeCommand({ read }: Folder): string | undefined {
  const target = /^(test|check):/m.exec(read("Makefile"))?.[1];
  return target && `make ${target}`;
}

/** The command for a project that has `file`. */
const withFile = (file: string, command: string) => (folder: Folder) => (folder.has(file) ? command : undefined);

/** The first that answers decides. A Makefile often wraps one of those above it, which are read better alone. */
const COMMAND_FINDERS: readonly ((folder: Folder) => string | undefined)[] = [
  nodeCommand,
  withFile("Cargo.toml", "cargo test"),
  withFile("go.mod", "go test ./..."),
  (folder) => withFile("pom.xml", folder.has("mvnw") ? "./mvnw -B test" : "mvn -B test")(folder),
  pythonCommand,
  makeCommand,
  ({ read }) => (/^test:/m.test(read("justfile")) ? "just test" : undefined),
  withFile("gradlew", "./gradlew test"),
  withFile("build.gradle", "gradle test"),
  withFile("build.gradle.kts", "gradle test"),
  withFile("mix.exs", "mix test"),
  (folder) => withFile(".rspec", folder.has("Gemfile") ? "bundle exec rspec" : "rspec")(folder),
  ({ has }) => (has("Rakefile") && has("test") ? `${has("Gemfile") ? "bundle exec " : ""}rake test` : undefined),
  withFile("build/CTestTestfile.cmake", "ctest --test-dir build --output-on-failure"),
  withFile("vendor/bin/phpunit", "vendor/bin/phpunit"),
  ({ list }) => (list(".").some((file) => /\.(?:slnx?|[cf]sproj)$/i.test(file)) ? "dotnet test" : undefined),
];

function commandIn(folderPath: string): string | undefined {
  const folder = openFolder(folderPath);
  for (const find of COMMAND_FINDERS) {
    const command = find(folder);
    if (command) return command;
  }
  return undefined;
}

/** Looks in `folder`, then upwards as far as `top`. The command is meant to run in the folder it was found in. */
export function findTestCommand(folder: string, top: string): { command: string; cwd: string } | undefined {
  const command = commandIn(folder);
  if (command) return { command, cwd: folder };
  return folder !== top && isInside(top, folder) ? findTestCommand(path.dirname(folder), top) : undefined;
}
