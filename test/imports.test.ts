import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { REPO } from "./support/thresh.ts";

/** A folder may import from its own row and those below it. */
const LAYERS = [
  ["mcp", "cli", "hosts"],
  ["tools", "catalog"],
  ["deliver"],
  ["search"],
  ["reduce", "code", "store", "system"],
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

test("reducers and text have no disk, process or state", () => {
  const pure = ["reduce", "command", "text"];
  const impure = imports.filter(
    ({ file, target }) =>
      pure.includes(folderOf(file)) &&
      (files.includes(target) ? !pure.includes(folderOf(target)) : /^node:(?!path)/.test(target)),
  );
  expect(impure).toEqual([]);
});

test.for(["opencode/guard.ts", "claude-code/hook.ts"])("%s never loads the MCP SDK", async (hook) => {
  const { metafile } = await build({
    entryPoints: [path.join(SRC, "hosts", hook)],
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
    metafile: true,
  });
  expect(Object.keys(metafile.inputs).filter((input) => input.includes("@modelcontextprotocol"))).toEqual([]);
});
