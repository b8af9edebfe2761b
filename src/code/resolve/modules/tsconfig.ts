/** Reads the `paths` and `baseUrl` that apply to a file, through `extends` and project references. */
import path from "node:path";
import { parseJsonc } from "../../../system/jsonc.ts";
import { foldersUpFrom } from "../../../system/paths.ts";
import { stringsIn, valueAt } from "../../../system/values.ts";
import { keysAt, stringAt } from "./packages.ts";
import type { ProjectTree } from "./project-tree.ts";

interface PathOptions {
  /** Absolute. */
  baseUrl?: string;
  /** Each pattern with its targets, and the folder of the config that lists them. */
  paths?: { folder: string; patterns: [pattern: string, targets: string[]][] };
  /** Why a config in the chain could not be read. */
  problem?: string;
}

const MAX_CHAIN = 10;

function locateConfig(name: string, folder: string, tree: ProjectTree): string {
  const isPath = name.startsWith(".") || path.isAbsolute(name);
  const inWorkspace = () =>
    tree.packages.flatMap((each) =>
      each.name && `${name}/`.startsWith(`${each.name}/`) ? [path.join(each.folder, name.slice(each.name.length))] : [],
    );
  const bases = isPath
    ? [path.resolve(folder, name)]
    : [...foldersUpFrom(folder).map((each) => path.join(each, "node_modules", name)), ...inWorkspace()];
  const candidates = bases.flatMap((base) => [base, `${base}.json`, path.join(base, "tsconfig.json")]);
  return candidates.find((file) => tree.isFile(file)) ?? (bases[0] as string);
}

function readData(file: string, tree: ProjectTree): { data?: unknown; problem?: string } {
  const [text, name] = [tree.readConfig(file), tree.workspace.display(file)];
  if (text === undefined) return { problem: `${name} could not be read` };
  try {
    return { data: parseJsonc(text, name) };
  } catch {
    return { problem: `${name} is not valid JSON` };
  }
}

function readOptions(file: string, tree: ProjectTree, chain: readonly string[] = []): PathOptions {
  if (chain.includes(file) || chain.length > MAX_CHAIN)
    return { problem: `${tree.workspace.display(file)} extends itself` };
  const { data, problem } = readData(file, tree);
  if (problem) return { problem };
  const folder = path.dirname(file);
  const parents = stringsIn([valueAt(data, ["extends"])].flat()).map((name) => locateConfig(name, folder, tree));
  const options: PathOptions = Object.assign({}, ...parents.map((each) => readOptions(each, tree, [...chain, file])));
  const baseUrl = stringAt(data, "compilerOptions", "baseUrl");
  if (baseUrl !== undefined) options.baseUrl = path.resolve(folder, baseUrl);
  const targetsOf = (pattern: string) => stringsIn(valueAt(data, ["compilerOptions", "paths", pattern]));
  const patterns = keysAt(data, "compilerOptions", "paths");
  if (patterns.length > 0) options.paths = { folder, patterns: patterns.map((each) => [each, targetsOf(each)]) };
  return options;
}

/** The nearest config's options, then those of the configs that it refers to, where Vite's templates keep them. */
function optionsFor(from: string, tree: ProjectTree): PathOptions[] {
  const nearest = tree.findUp(from, "tsconfig.json", "jsconfig.json");
  if (!nearest) return [];
  return tree.remember(`tsconfig ${nearest}`, () => {
    const references = [valueAt(readData(nearest, tree).data, ["references"])].flat();
    const referred = references.flatMap((each) => stringAt(each, "path") ?? []);
    const files = referred.map((name) => locateConfig(path.resolve(nearest, "..", name), "", tree));
    return [nearest, ...files].map((file) => readOptions(file, tree));
  });
}

/** As in TypeScript, the matching pattern with the longest start wins. */
function applyPatterns(specifier: string, { paths, baseUrl }: PathOptions): string[] {
  const matches = (paths?.patterns ?? []).flatMap(([pattern, targets]) => {
    const [start = "", end] = pattern.split("*");
    const isMatch = end === undefined ? specifier === start : specifier.startsWith(start) && specifier.endsWith(end);
    const wildcard = specifier.slice(start.length, specifier.length - (end?.length ?? 0));
    return isMatch ? [{ start, targets: targets.map((target) => target.replace("*", () => wildcard)) }] : [];
  });
  const [best] = matches.sort((a, b) => b.start.length - a.start.length);
  return (best?.targets ?? []).map((target) => path.resolve(baseUrl ?? paths?.folder ?? "", target));
}

/** The paths, without extensions, that the configs around `from` make of a bare specifier. */
export function mapByTsconfig(
  specifier: string,
  from: string,
  tree: ProjectTree,
): { paths: string[]; problem?: string } {
  const all = optionsFor(from, tree);
  const paths = all.flatMap((options) => [
    ...applyPatterns(specifier, options),
    ...(options.baseUrl ? [path.join(options.baseUrl, specifier)] : []),
  ]);
  return { paths, problem: all.find((options) => options.problem)?.problem };
}
