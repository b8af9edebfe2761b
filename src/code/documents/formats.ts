/** The document formats that outline by heading or key path. */
import type { FileOutline } from "../model.ts";

export interface DocumentFormat {
  name: string;
  /** Lower case, with the dot. */
  extensions: string[];
  outline(text: string): Promise<FileOutline>;
}

export const DOCUMENT_FORMATS: DocumentFormat[] = [];
