// Copies the parser's runtime, and the .wasm files that grammars/*/manifest.json name, into dist/.
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";

export function readManifests() {
  return readdirSync("grammars").map((name) => JSON.parse(readFileSync(`grammars/${name}/manifest.json`, "utf8")));
}

/** Returns the paths, under node_modules, of the files copied. */
export function copyGrammars() {
  const runtime = "node_modules/web-tree-sitter/tree-sitter.wasm";
  copyFileSync(runtime, "dist/tree-sitter.wasm");
  mkdirSync("dist/grammars");
  const files = readManifests()
    .map((manifest) => manifest.wasm)
    .filter(Boolean)
    .map((wasm) => `node_modules/${wasm}`);
  for (const file of files) copyFileSync(file, `dist/grammars/${path.basename(file)}`);
  return [runtime, ...files];
}
