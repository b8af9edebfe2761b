/** The file changes of one `init` or `uninstall`. Nothing is written until every file has been read and edited. */
import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { writeFileSync } from "atomically";
import type { JSONPath } from "jsonc-parser";
import { parseJsonc } from "../../system/jsonc.ts";
import { isRecord, valueAt } from "../../system/values.ts";
import { decodeText } from "../../text/decode.ts";
import { UserError } from "../../text/user-error.ts";
import { removeValue, setValue } from "./jsonc-edit.ts";

export interface FileChange {
  file: string;
  action: "create" | "change" | "remove";
  /** What was done to it, for the user. */
  notes: string[];
}

/** Edits, which add only ASCII, see one character for each code unit. So all other bytes stay, valid or not. */
function editBytes(bytes: Buffer, edit: (text: string) => string): Buffer {
  const bom = getBOMEncoding(bytes);
  const start = bom ? (bom === "utf-8" ? 3 : 2) : 0;
  const units = bom?.startsWith("utf-16") ? "utf16le" : "latin1";
  const inOrder = (buffer: Buffer) => (bom === "utf-16be" ? Buffer.from(buffer).swap16() : buffer);
  const edited = edit(inOrder(bytes.subarray(start)).toString(units));
  return Buffer.concat([bytes.subarray(0, start), inOrder(Buffer.from(edited, units))]);
}

export class Draft {
  readonly #files = new Map<string, { before?: Buffer; after?: Buffer; notes: string[] }>();

  /** The file as the draft has it so far. A missing one is empty. */
  text(file: string): string {
    return decodeText(this.#open(file).after ?? new Uint8Array());
  }

  /** Undefined content removes the file. */
  replace(file: string, content: Buffer | undefined, note: string): void {
    const entry = this.#open(file);
    if (isDeepStrictEqual(entry.after, content)) return;
    entry.after = content;
    if (!entry.notes.includes(note)) entry.notes.push(note);
  }

  /** A file that the edit leaves empty is removed. */
  edit(file: string, note: string, edit: (text: string) => string): void {
    const before = this.#open(file).after ?? Buffer.alloc(0);
    const after = editBytes(before, edit);
    if (!after.equals(before)) this.replace(file, decodeText(after).trim() === "" ? undefined : after, note);
  }

  get(file: string, jsonPath: JSONPath = []): unknown {
    return valueAt(parseJsonc(this.text(file), file), jsonPath);
  }

  set(file: string, jsonPath: JSONPath, value: unknown, note: string): void {
    if (isDeepStrictEqual(this.get(file, jsonPath), value)) return;
    for (const [depth, key] of jsonPath.entries()) {
      const container = this.get(file, jsonPath.slice(0, depth));
      if (container === undefined || (typeof key === "number" ? Array.isArray(container) : isRecord(container)))
        continue;
      const name = jsonPath.slice(0, depth).join(".") || "the top level";
      throw new UserError(
        `${file}: ${name} should be ${typeof key === "number" ? "a list" : "an object"}. Fix it and try again.`,
      );
    }
    this.edit(file, note, (text) => setValue(text, jsonPath, value));
  }

  /** Sets each field of an object, so that fields the user added to it stay. */
  merge(file: string, jsonPath: JSONPath, fields: Record<string, unknown>, note: string): void {
    for (const [key, value] of Object.entries(fields)) this.set(file, [...jsonPath, key], value, note);
  }

  append(file: string, jsonPath: JSONPath, item: unknown, note: string): void {
    const items = this.get(file, jsonPath);
    if (Array.isArray(items) && items.some((each) => isDeepStrictEqual(each, item))) return;
    this.set(file, [...jsonPath, Array.isArray(items) ? items.length : 0], item, note);
  }

  /** A file that held nothing else goes too. OpenCode adds `$schema` by itself, so that does not count. */
  remove(file: string, jsonPath: JSONPath, note: string): void {
    if (this.get(file, jsonPath) === undefined) return;
    this.edit(file, note, (text) => {
      const rest = removeValue(text, jsonPath);
      return removeValue(rest, ["$schema"]).trim() === "{}" ? "" : rest;
    });
  }

  removeItems(file: string, jsonPath: JSONPath, isOurs: (item: unknown) => boolean, note: string): void {
    const items = this.get(file, jsonPath);
    if (!Array.isArray(items)) return;
    for (const [index, item] of [...items.entries()].reverse()) {
      if (isOurs(item)) this.remove(file, [...jsonPath, index], note);
    }
  }

  changes(): FileChange[] {
    return [...this.#files]
      .filter(([, { before, after }]) => !isDeepStrictEqual(before, after))
      .map(([file, { before, after, notes }]) => ({
        file,
        notes,
        action: !after ? "remove" : before ? "change" : "create",
      }));
  }

  /** Each file is replaced atomically, through a link and with its mode kept. `top` and its parents are never removed. */
  write(top: string): void {
    for (const { file } of this.changes()) {
      const { after } = this.#open(file);
      if (after) writeFileSync(file, after);
      else removeWithEmptyFolders(file, top);
    }
  }

  #open(file: string) {
    const known = this.#files.get(file);
    if (known) return known;
    const before = existsSync(file) ? readFileSync(file) : undefined;
    const entry: { before?: Buffer; after?: Buffer; notes: string[] } = { before, after: before, notes: [] };
    this.#files.set(file, entry);
    return entry;
  }
}

function removeWithEmptyFolders(file: string, top: string): void {
  rmSync(file);
  for (
    let folder = path.dirname(file);
    folder !== top && readdirSync(folder).length === 0;
    folder = path.dirname(folder)
  ) {
    rmdirSync(folder);
  }
}
