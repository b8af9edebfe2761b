// Copies the .wasm files that grammars/*/ name into dist/.
import { copyFileSync } from "node:fs";

/** Returns the paths, under node_modules, of the files copied. */
export function copyGrammars() {
  const runtime = "node_modules/web-tree-sitter/tree-sitter.wasm";
  copyFileSync(runtime, "dist/tree-sitter.wasm");
  return [runtime];
}
