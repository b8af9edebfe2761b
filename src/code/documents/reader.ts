/** What the reader of a document format takes and gives. */
import type { FileOutline } from "../model.ts";

export interface DocumentOptions {
  /** List every key and item, so that any path can be sliced. Without it, long arrays and short values are summarised. */
  everyItem?: boolean;
}

export type DocumentContents = Pick<FileOutline, "definitions" | "unread">;

export type DocumentReader = (text: string, options: DocumentOptions) => DocumentContents | Promise<DocumentContents>;
