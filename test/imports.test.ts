import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { REPO } from "./support/thresh.ts";

/** A folder may import from its own row and those below it. */
const LAYERS = [
  ["mcp", "cli", "hosts"],
  ["tools", "catalog", "replay"],
  ["deliver"],
  ["search"],
  ["reduce", "conversation", "code", "store", "system"],
  ["command"],
  ["text"],
];

const SRC = path.join(REPO, "src");
const folderOf = (file) => file.split(path.sep)[0];
const layerOf = (file) => LAYERS.findIndex((folders) => folders.includes(folderOf(file)));
const files = readdirSync(SRC, { recursive: true }).filter((file) => file.endsWith(".ts"));
const imports = files.flatMap((file) =>
  [...readFileSync(path.join(SRC, file), "utf8").matchAll(/(?:\bfrom |\bimport\(|^import )"([^"]+)"/gm)].map(
    ([, name]) => ({ file, target: name.startsWith(".") ? path.join(path.dirname(file), name) : name }),
  ),
);

test("every source file belongs to a layer", () => {
  expect(files.filter((file) => layerOf(file) === -1)).toEqual([]);
});

test("imports run one way", () => {
  const internal = imports.filter(({ target }) => files.includes(target));
  expect(internal.length).toBeGreaterThan(100);
  expect(internal.filter(({ file, target }) => layerOf(target) < layerOf(file))).toEqual([]);
});

/** Each cycle in `edges`, as the path of files that leads back to its start. */
function findCycles(edges) {
  const targets = new Map();
  for (const { file, target } of edges) targets.set(file, [...(targets.get(file) ?? []), target]);
  const [finished, cycles] = [new Set(), []];
  const visit = (file, trail) => {
    if (trail.includes(file)) return cycles.push([...trail.slice(trail.indexOf(file)), file].join(" → "));
    if (finished.has(file)) return;
    for (const target of targets.get(file) ?? []) visit(target, [...trail, file]);
    finished.add(file);
  };
  for (const file of targets.keys()) visit(file, []);
  return cycles;
}

test("no file imports itself through others, even for types or lazily", () => {
  expect(findCycles(imports)).toEqual([]);
});

test("the search for cycles finds one, and takes no shared import for one", () => {
  const edges = ["ab", "ac", "bd", "cd", "de", "ef", "fd"].map(([file, target]) => ({ file, target }));
  expect(findCycles(edges)).toEqual(["d → e → f → d"]);
});

test("the pure layers have no disk, process or state", () => {
  const pure = ["conversation", "reduce", "command", "text"];
  const impure = imports.filter(
    ({ file, target }) =>
      pure.includes(folderOf(file)) &&
      (files.includes(target) ? !pure.includes(folderOf(target)) : /^node:(?!path)/.test(target)),
  );
  expect(impure).toEqual([]);
});

const HOOKS = ["opencode/guard.ts", "claude-code/hook.ts", "pi/extension.ts"];

test.for(HOOKS)("%s loads neither the MCP SDK nor the XML parser", async (hook) => {
  const { metafile } = await build({
    entryPoints: [path.join(SRC, "hosts", hook)],
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
    metafile: true,
  });
  expect(Object.keys(metafile.inputs).filter((input) => /@modelcontextprotocol|fast-xml-parser/.test(input))).toEqual(
    [],
  );
});
