// The README's code blocks, with real paths in place of its /path/to/ ones.
import { readFileSync } from "node:fs";
import path from "node:path";
import { REPO } from "./thresh.ts";

export function readmeBlocks(language, paths = {}) {
  const real = { thresh: REPO, node: process.execPath, ...paths };
  const quote = (value) => (language === "sh" ? `"${value}"` : value);
  const blocks = readFileSync(path.join(REPO, "README.md"), "utf8").matchAll(/^```(\w+)\n(.*?)^```$/gms);
  return [...blocks]
    .filter(([, tag]) => tag === language)
    .map(([, , text]) => text.replace(/\/path\/to\/(\w+)/g, (_, name) => quote(real[name])));
}
