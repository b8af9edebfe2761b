/** Which of the three indexes a file belongs in, judged by its name. */
import path from "node:path";
import { languageOf } from "../../code/outline.ts";

export const INDEX_NAMES = ["code", "docs", "config"] as const;
export type IndexName = (typeof INDEX_NAMES)[number];

const setOf = (words: string) => new Set(words.split(" "));

const DOCS = setOf("md markdown mdx mdc rst rest txt text adoc asciidoc org rdoc pod tex");
const DOCS_NAME = /^(?:readme|changelog|changes|history|news|contributing|authors|licen[cs]e|copying|notice|todo)$/;

const CONFIG = setOf(
  "json jsonc json5 webmanifest yaml yml toml ini cfg conf config properties env xml plist csproj props targets " +
    "tf tfvars hcl service mod dockerfile",
);
const CONFIG_NAME =
  /^(?:\.[\w-]+|\.env.*|(?:docker|container)file(?:\..*)?|(?:make|proc|pip|just|caddy)file|codeowners|cmakelists\.txt|(?:requirements|constraints).*\.txt)$/;

/** Media, archives, build products and data: nothing in them is found by describing it. */
const NOT_INDEXED = setOf(
  "png jpg jpeg gif webp avif ico bmp svg pdf mp3 mp4 mov wav ogg webm woff woff2 ttf otf eot " +
    "zip gz tgz bz2 xz zst tar jar war whl so dylib dll exe a o class pyc wasm node bin dat db sqlite onnx " +
    "map snap log csv tsv jsonl ndjson geojson ipynb lock lockb sum po mo pot tsbuildinfo",
);
const NOT_INDEXED_NAME = /[.-]min\.(?:[cm]?js|css)$|-lock\.(?:json|yaml)$|^npm-shrinkwrap\.json$|^\.ds_store$/;

/** Any other text counts as code, so that a language without a grammar is still searched. */
export function indexNameOf(fileName: string): IndexName | undefined {
  const base = path.posix.basename(fileName).toLowerCase();
  const extension = path.extname(base).slice(1);
  if (NOT_INDEXED.has(extension) || NOT_INDEXED_NAME.test(base)) return undefined;
  if (CONFIG.has(extension) || (CONFIG_NAME.test(base) && !languageOf(base))) return "config";
  return DOCS.has(extension) || DOCS_NAME.test(base) ? "docs" : "code";
}

/** Files over these sizes are not indexed, since they are generated code or data. */
export const MAX_INDEXED_BYTES: Record<IndexName, number> = {
  code: 2 * 1024 ** 2,
  docs: 1024 ** 2,
  config: 512 * 1024,
};
