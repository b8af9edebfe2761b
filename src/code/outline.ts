/** The way in to the symbol model: picks a file's language or document format, and outlines its text. */
import path from "node:path";
import { isMainThread } from "node:worker_threads";
import { runInWorker } from "../system/worker.ts";
import { DOCUMENT_FORMATS, type DocumentFormat } from "./documents/formats.ts";
import type { FileOutline, OutlineOptions } from "./model.ts";
import { findLanguage } from "./syntax/languages.ts";

/** Longer texts are parsed in a worker. On the main thread, this many characters hold up other calls for a quarter of a second. */
const INLINE_CHARACTERS = 400_000;

function documentFormatOf(fileName: string): DocumentFormat | undefined {
  const extension = path.extname(fileName).toLowerCase();
  return DOCUMENT_FORMATS.find((format) => format.extensions.includes(extension));
}

/** The language or document format of a file, by its name or, when `text` is given, its `#!` line. */
export function languageOf(fileName: string, text?: string): string | undefined {
  return (documentFormatOf(fileName) ?? findLanguage(fileName, text))?.name;
}

/** Undefined for an unknown language. Rejects, with the reason as its message, for a text that cannot be outlined. */
export async function outlineText(
  text: string,
  fileName: string,
  options: OutlineOptions = {},
): Promise<FileOutline | undefined> {
  const format = documentFormatOf(fileName);
  if (format) return format.outline(text);
  const manifest = findLanguage(fileName, text);
  if (!manifest) return undefined;
  const job = { text, manifest, options };
  if (isMainThread && text.length > INLINE_CHARACTERS) return runInWorker("outline", job);
  return (await import("./syntax/outline-code.ts")).outlineCode(job);
}
