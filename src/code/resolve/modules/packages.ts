/** Reads a package's manifest, in any ecosystem: what the package is called and what it depends on. */
import path from "node:path";
import { parseJsonc } from "../../../system/jsonc.ts";
import { foldersUpFrom } from "../../../system/paths.ts";
import { parseToml } from "../../../system/toml.ts";
import { isRecord, stringsIn, valueAt } from "../../../system/values.ts";

export interface ProjectPackage {
  /** The manifest's file name, which tells the ecosystem. */
  manifestName: string;
  folder: string;
  /** Absent where the manifest only lists the members of a workspace. */
  name?: string;
  dependencies: string[];
  /** From the name that code uses for a dependency to the dependency's own, where a manifest can rename one. */
  aliases?: ReadonlyMap<string, string>;
  /** The parsed manifest, where it is JSON or TOML. */
  data?: unknown;
}

type Description = Pick<ProjectPackage, "name" | "dependencies" | "aliases" | "data">;
type ConfigReader = (file: string) => string | undefined;

export function keysAt(data: unknown, ...keys: string[]): string[] {
  const table = valueAt(data, keys);
  return isRecord(table) ? Object.keys(table) : [];
}

export function stringAt(data: unknown, ...keys: string[]): string | undefined {
  const value = valueAt(data, keys);
  return typeof value === "string" ? value : undefined;
}

const firstGroups = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, group = ""]) => group);

function readNode(text: string, file: string): Description {
  const data = parseJsonc(text, file);
  const tables = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
  // `"ui": "workspace:@acme/ui@*"` installs a package of the project under another name.
  const ownNameIn = (range = "") => /^workspace:(@?[^@]+)@/.exec(range)?.[1];
  const aliases = new Map(
    tables.flatMap((table) =>
      keysAt(data, table).map((alias) => [alias, ownNameIn(stringAt(data, table, alias)) ?? alias] as const),
    ),
  );
  return { name: stringAt(data, "name"), dependencies: [...aliases.values()], aliases, data };
}

/** Python compares the names of distributions without regard to case or separators. */
export const normalisePythonName = (name: string) => name.toLowerCase().replace(/[-_.]+/g, "-");

function readPython(text: string, file: string): Description {
  const data = parseToml(text, file);
  const inGroups = (...keys: string[]) =>
    keysAt(data, ...keys).flatMap((key) => stringsIn(valueAt(data, [...keys, key])));
  const requirements = [
    ...stringsIn(valueAt(data, ["project", "dependencies"])),
    ...inGroups("project", "optional-dependencies"),
    ...inGroups("dependency-groups"),
    ...keysAt(data, "tool", "poetry", "dependencies"),
  ];
  const name = stringAt(data, "project", "name") ?? stringAt(data, "tool", "poetry", "name");
  return {
    name: name && normalisePythonName(name),
    dependencies: requirements.map((each) => normalisePythonName(/^[\w.-]*/.exec(each)?.[0] ?? "")),
  };
}

/** A setup.py is a program, so only a name and requirements that it writes as literals are read. */
function readSetupScript(text: string): Description {
  const call = /\bsetup\((.*)/s.exec(text)?.[1] ?? "";
  const name = /(?:^|,)\s*name\s*=\s*["']([\w.-]+)["']/m.exec(call)?.[1];
  const list = /\binstall_requires\s*=\s*\[((?:"[^"]*"|'[^']*'|[^\]"'])*)/.exec(text)?.[1] ?? "";
  const requirements = [...list.matchAll(/(["'])([\w.-]+).*?\1/g)];
  return {
    name: name && normalisePythonName(name),
    dependencies: requirements.map(([, , each = ""]) => normalisePythonName(each)),
  };
}

/** Each module that a go.mod requires, with its version. */
export function goRequirementsIn(text: string): [module: string, version: string][] {
  const lines = text.matchAll(/^(?:require)?[ \t]+"?([^\s"]+)"?[ \t]+(v\S+)[ \t\r]*(?:\/\/.*)?$/gm);
  return [...lines].map(([, module = "", version = ""]) => [module, version]);
}

function readGo(text: string): Description {
  const name = /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
  return { name, dependencies: goRequirementsIn(text).map(([module]) => module) };
}

/** Each dependency of a Cargo.toml: the name that code uses for it, and that of its crate, which the workspace's manifest may give. */
function cargoDependenciesIn(data: unknown, workspaceData?: unknown): [alias: string, crate: string][] {
  const crateOf = (keys: string[], alias: string) =>
    valueAt(data, [...keys, alias, "workspace"]) === true
      ? stringAt(workspaceData, "workspace", "dependencies", alias, "package")
      : stringAt(data, ...keys, alias, "package");
  const sections = [[], ...keysAt(data, "target").map((target) => ["target", target])];
  const tables = sections.flatMap((keys) =>
    ["dependencies", "dev-dependencies", "build-dependencies"].map((table) => [...keys, table]),
  );
  return tables.flatMap((keys) =>
    keysAt(data, ...keys).map((alias): [string, string] => [alias, crateOf(keys, alias) ?? alias]),
  );
}

function readCargo(text: string, file: string, readConfig: ConfigReader): Description {
  const data = parseToml(text, file);
  const workspaceManifest = foldersUpFrom(path.dirname(file))
    .map((folder) => readConfig(path.join(folder, "Cargo.toml")))
    .find((each) => each !== undefined && /^\s*\[workspace\b/m.test(each));
  const mayRename = workspaceManifest !== undefined && /\bpackage\s*=/.test(workspaceManifest);
  const aliases = new Map(cargoDependenciesIn(data, mayRename ? parseToml(workspaceManifest, file) : undefined));
  return { name: stringAt(data, "package", "name"), dependencies: [...aliases.values()], aliases, data };
}

function readMaven(text: string): Description {
  const own = text.replace(/<!--.*?-->|<(parent|dependencyManagement|build)>.*?<\/\1>/gs, "");
  const artifactsIn = (part: string) => firstGroups(part, /<artifactId>\s*([^<\s]+)/g);
  const [name] = artifactsIn(own.replace(/<dependencies>.*?<\/dependencies>/gs, ""));
  return { name, dependencies: artifactsIn(own).filter((each) => each !== name) };
}

function readGradle(text: string, file: string): Description {
  const dependencies = firstGroups(text, /\bproject\((?:path\s*[:=]\s*)?["'][\w:-]*:([\w-]+)["']/g);
  // The accessor `projects.core.dataStore` stands for `:core:data-store`.
  const accessed = firstGroups(text, /\bprojects(?:\.\w+)*\.(\w+)/g).flatMap((name) => [
    name,
    ...["-", "_"].map((mark) => name.replace(/[A-Z]/g, (letter) => mark + letter.toLowerCase())),
  ]);
  return { name: path.basename(path.dirname(file)), dependencies: [...dependencies, ...accessed] };
}

const READERS: Record<string, (text: string, file: string, readConfig: ConfigReader) => Description> = {
  "package.json": readNode,
  "pyproject.toml": readPython,
  "setup.py": readSetupScript,
  "go.mod": readGo,
  "Cargo.toml": readCargo,
  "pom.xml": readMaven,
  "build.gradle": readGradle,
  "build.gradle.kts": readGradle,
};

export const MANIFEST_NAMES: ReadonlySet<string> = new Set(Object.keys(READERS));

/** Undefined for a manifest that is missing or broken: its imports are then reported as not found. */
export function readPackage(file: string, readConfig: ConfigReader): ProjectPackage | undefined {
  const [manifestName, text] = [path.basename(file), readConfig(file)];
  try {
    const description = text === undefined ? undefined : READERS[manifestName]?.(text, file, readConfig);
    return description && { manifestName, folder: path.dirname(file), ...description };
  } catch {
    return undefined;
  }
}
