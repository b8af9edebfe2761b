/** Finds the file behind a path that a test runner printed relative to a Go package, a crate or a module. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { LocateSource, SourceQuery } from "../text/source-query.ts";

/** A folder with one of these files is a module: a place that tests are run from, and that their paths start at. */
const MANIFESTS = new Set([
  ...[
    "go.mod",
    "Cargo.toml",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "package.json",
    "mix.exs",
    "composer.json",
  ],
  ...["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "noxfile.py", "requirements.txt"],
  ...["Gemfile", "Rakefile", ".rspec", "Makefile", "justfile", "Justfile"],
]);
const HOLDS_NO_MODULE = /^(?:\..*|node_modules|target|build|dist|vendor|testdata|venv|__pycache__)$/;

/** The search for modules goes breadth first and stops here, so that a huge tree cannot hold up a reply. */
const MAX_FOLDERS = 3000;

interface Module {
  folder: string;
  /** The path in its go.mod. */
  goPath?: string;
  /** The name in its Cargo.toml, spelt as in code. */
  crate?: string;
}

/** A folder or file that cannot be read holds nothing to find. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readFolder(folder: string): { modules: Module[]; subfolders: string[]; isRepository: boolean } {
  const entries = orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  const manifests = entries.filter((entry) => entry.isFile() && MANIFESTS.has(entry.name)).map(({ name }) => name);
  const find = (name: string, pattern: RegExp) =>
    manifests.includes(name)
      ? orNothing(() => pattern.exec(readFileSync(path.join(folder, name), "utf8"))?.[1])
      : undefined;
  const goPath = find("go.mod", /^\s*module\s+"?([^\s"]+)/m);
  const crate = find("Cargo.toml", /^\s*name\s*=\s*["']([\w-]+)/m)?.replaceAll("-", "_");
  const subfolders = entries.filter((entry) => entry.isDirectory() && !HOLDS_NO_MODULE.test(entry.name));
  return {
    modules: manifests.length > 0 ? [{ folder, goPath, crate }] : [],
    subfolders: subfolders.map(({ name }) => path.join(folder, name)),
    isRepository: entries.some(({ name }) => name === ".git"),
  };
}

/** The modules that hold `start`, nearest first, up to the root of its repository. */
function findModulesAbove(start: string): Module[] {
  const { modules, isRepository } = readFolder(start);
  const parent = path.dirname(start);
  return isRepository || parent === start ? modules : [...modules, ...findModulesAbove(parent)];
}

function findModulesBelow(start: string): Module[] {
  const found: Module[] = [];
  const queue = readFolder(start).subfolders;
  for (const folder of queue) {
    const { modules, subfolders } = readFolder(folder);
    found.push(...modules);
    queue.push(...subfolders.slice(0, Math.max(0, MAX_FOLDERS - queue.length)));
  }
  return found;
}

/** The folder of the Go package or crate that the query names, if it is in this module. */
function folderOfPackageName({ folder, goPath, crate }: Module, query: SourceQuery): string[] {
  const { importPath = "" } = query;
  if (goPath && `${importPath}/`.startsWith(`${goPath}/`)) return [path.join(folder, importPath.slice(goPath.length))];
  return crate !== undefined && crate === query.crate ? [folder] : [];
}

function memoize<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as T;
  };
}

/** Reads nothing until it is asked, and then remembers: make one for each output. */
export function createSourceLocator(cwd: string): LocateSource {
  const [above, below, exists] = [memoize(findModulesAbove), memoize(findModulesBelow), memoize(existsSync)];

  const find = (query: SourceQuery): string | undefined => {
    const start = path.resolve(cwd, query.folder);
    const filesIn = (folders: readonly string[]) =>
      folders.flatMap((folder) => query.candidates.map((file) => path.join(folder, file)).find(exists) ?? []);
    const named = (modules: readonly Module[]) => modules.flatMap((each) => folderOfPackageName(each, query));
    const all = (modules: readonly Module[]) => modules.map(({ folder }) => folder);
    // The surest places come first, and the walk downwards is made only when it is needed.
    const searches = [
      () => named(above(start)),
      () => (query.importPath || query.crate ? named(below(start)) : []),
      () => [start],
      () => [...all(above(start)), ...all(below(start))],
    ];
    for (const search of searches) {
      const files = new Set(filesIn(search()));
      if (files.size > 0) return files.size === 1 ? [...files][0] : undefined;
    }
    return undefined;
  };

  const locate = memoize((key) => {
    const file = find(JSON.parse(key));
    const relative = file && path.relative(cwd, file);
    return relative?.startsWith(`..${path.sep}`) ? file : relative?.replaceAll(path.sep, "/");
  });
  return (query) => locate(JSON.stringify(query));
}
