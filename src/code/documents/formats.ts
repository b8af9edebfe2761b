/** The document formats that outline by heading or key path. Each parser is loaded when first needed. */
import { isMainThread } from "node:worker_threads";
import { runInWorker } from "../../system/worker.ts";
import type { FileOutline } from "../model.ts";
import type { DocumentOptions, DocumentReader } from "./reader.ts";

export interface DocumentFormat {
  name: string;
  /** Lower case, with the dot. */
  extensions: string[];
  outline(text: string, options?: DocumentOptions): Promise<FileOutline>;
}

/** YAML of this size holds up other calls for about half a second, so anything larger is parsed in a worker. */
const INLINE_CHARACTERS = 200_000;

function defineFormat(name: string, extensions: string[], load: () => Promise<DocumentReader>): DocumentFormat {
  const outline = async (text: string, options: DocumentOptions = {}): Promise<FileOutline> => {
    if (isMainThread && text.length > INLINE_CHARACTERS) return runInWorker("document", { name, text, options });
    const read = await load();
    return { language: name, imports: [], ...(await read(text, options)) };
  };
  return { name, extensions, outline };
}

export const DOCUMENT_FORMATS: DocumentFormat[] = [
  defineFormat(
    "markdown",
    [".md", ".markdown", ".mdx", ".mdc"],
    async () => (await import("./markdown.ts")).readMarkdown,
  ),
  defineFormat(
    "json",
    [".json", ".jsonc", ".ipynb", ".webmanifest", ".geojson"],
    async () => (await import("./json.ts")).readJson,
  ),
  defineFormat("yaml", [".yaml", ".yml"], async () => (await import("./yaml.ts")).readYaml),
  defineFormat("toml", [".toml"], async () => (await import("./toml.ts")).readToml),
];

export function documentFormatNamed(language: string | undefined): DocumentFormat | undefined {
  return DOCUMENT_FORMATS.find((format) => format.name === language);
}
