/** The file changes of one `init` or `uninstall`. Nothing is written until every file has been read and edited. */
import { lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { writeFileSync } from "atomically";
import type { JSONPath } from "jsonc-parser";
import { isRecord } from "../../system/values.ts";
import { decodeText } from "../../text/decode.ts";
import { UserError } from "../../text/user-error.ts";
import { ConfigReader } from "../config-reader.ts";
import { removeValue, setValue } from "./jsonc-edit.ts";

export interface FileChange {
  file: string;
  action: "create" | "change" | "remove";
  /** What was done to it, for the user. */
  notes: string[];
}

/** Starts the note for a part that is taken out of a file that stays. */
const REMOVED = "taken out: ";

/** Edits, which add only ASCII, see one character for each code unit. So all other bytes stay, valid or not. */
function editBytes(bytes: Buffer, edit: (text: string) => string): Buffer {
  const bom = getBOMEncoding(bytes);
  const start = bom ? (bom === "utf-8" ? 3 : 2) : 0;
  const units = bom?.startsWith("utf-16") ? "utf16le" : "latin1";
  const inOrder = (buffer: Buffer) => (bom === "utf-16be" ? Buffer.from(buffer).swap16() : buffer);
  const edited = edit(inOrder(bytes.subarray(start)).toString(units));
  return Buffer.concat([bytes.subarray(0, start), inOrder(Buffer.from(edited, units))]);
}

/** Reads each file as it will be once the changes are written. */
export class Draft extends ConfigReader {
  readonly #changed = new Map<string, { content?: Buffer; notes: string[] }>();

  override bytes(file: string): Buffer | undefined {
    const changed = this.#changed.get(file);
    return changed ? changed.content : super.bytes(file);
  }

  /** Undefined content removes the file. */
  replace(file: string, content: Buffer | undefined, note: string): void {
    if (isDeepStrictEqual(this.bytes(file), content)) return;
    // What is taken out and then put in again was only changed.
    const notes = (this.#changed.get(file)?.notes ?? []).filter((each) => each !== REMOVED + note);
    this.#changed.set(file, { content, notes: [...new Set([...notes, note])] });
  }

  /** A file that the edit leaves empty is removed. */
  edit(file: string, note: string, edit: (text: string) => string): void {
    const before = this.bytes(file) ?? Buffer.alloc(0);
    const after = editBytes(before, edit);
    if (!after.equals(before)) this.replace(file, decodeText(after).trim() === "" ? undefined : after, note);
  }

  set(file: string, jsonPath: JSONPath, value: unknown, note: string): void {
    if (isDeepStrictEqual(this.get(file, jsonPath), value)) return;
    for (const [depth, key] of jsonPath.entries()) {
      const container = this.get(file, jsonPath.slice(0, depth));
      const [kind, isOfKind] = typeof key === "number" ? ["a list", Array.isArray] : ["an object", isRecord];
      if (container === undefined || isOfKind(container)) continue;
      const name = jsonPath.slice(0, depth).join(".") || "the top level";
      throw new UserError(`${file}: ${name} should be ${kind}. Fix it and try again.`);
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
  remove(file: string, jsonPath: JSONPath, note: string, isOurs?: (value: unknown) => boolean): void {
    if (this.get(file) === undefined) return;
    this.edit(file, REMOVED + note, (text) => {
      const rest = removeValue(text, jsonPath, isOurs);
      return rest !== text && removeValue(rest, ["$schema"]).trim() === "{}" ? "" : rest;
    });
  }

  changes(): FileChange[] {
    return [...this.#changed].flatMap(([file, { content, notes }]): FileChange[] => {
      const before = super.bytes(file);
      if (isDeepStrictEqual(before, content)) return [];
      if (!content) return [{ file, notes: notes.map((note) => note.replace(REMOVED, "")), action: "remove" }];
      return [{ file, notes, action: before ? "change" : "create" }];
    });
  }

  /** Each file is replaced atomically, through a link and with its mode kept. Emptied folders go, except `kept`. */
  write(kept: string[]): void {
    for (const { file } of this.changes()) {
      const content = this.bytes(file);
      if (content) writeFileSync(file, content);
      else removeWithEmptyFolders(file, kept);
    }
  }
}

function removeWithEmptyFolders(file: string, kept: string[]): void {
  rmSync(file);
  const isSurplus = (folder: string) =>
    !kept.includes(folder) && !lstatSync(folder).isSymbolicLink() && readdirSync(folder).length === 0;
  for (let folder = path.dirname(file); isSurplus(folder); folder = path.dirname(folder)) rmdirSync(folder);
}
