/** Reads a host's config files, each once. A missing file reads as empty, and one that does not parse throws. */
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { JSONPath } from "jsonc-parser";
import { parseJsonc } from "../system/jsonc.ts";
import { isFile, isFolder } from "../system/paths.ts";
import { valueAt } from "../system/values.ts";
import { decodeText } from "../text/decode.ts";

export class ConfigReader {
  readonly #contents = new Map<string, Buffer | undefined>();
  readonly #parsed = new WeakMap<Buffer, unknown>();

  bytes(file: string): Buffer | undefined {
    if (!this.#contents.has(file)) {
      this.#contents.set(file, isFile(file) ? readFileSync(file) : undefined);
    }
    return this.#contents.get(file);
  }

  text(file: string): string {
    return decodeText(this.bytes(file) ?? new Uint8Array());
  }

  /** A value in a file of JSON, which may have comments. Of duplicate keys the last counts, as in the hosts. */
  get(file: string, jsonPath: JSONPath = []): unknown {
    const bytes = this.bytes(file);
    if (!bytes) return undefined;
    if (!this.#parsed.has(bytes)) this.#parsed.set(bytes, parseJsonc(this.text(file), file));
    return valueAt(this.#parsed.get(bytes), jsonPath);
  }
}

/** The files in `folder` whose names end in `suffix`, in order. A missing folder has none. */
export function filesEndingIn(folder: string, suffix: string, { recursive = false } = {}): string[] {
  if (!isFolder(folder)) return [];
  return readdirSync(folder, { recursive, encoding: "utf8" })
    .filter((name) => name.endsWith(suffix))
    .sort()
    .map((name) => path.join(folder, name))
    .filter(isFile);
}
