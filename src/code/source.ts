/** A user's file, read afresh for every call, and its outline or the reason why it has none. */
import { statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { MAX_SOURCE_BYTES } from "../system/output-limit.ts";
import { readTextFile } from "../system/text-file.ts";
import type { Workspace } from "../system/workspace.ts";
import { countLines } from "../text/lines.ts";
import { codeOf, messageOf, UserError } from "../text/user-error.ts";
import { formatBytes, plural } from "../text/words.ts";
import { documentFormatNamed } from "./documents/formats.ts";
import type { FileOutline, OutlineOptions } from "./model.ts";
import { languageOf, outlineText } from "./outline.ts";

export interface Source {
  /** Real and absolute. */
  file: string;
  /** The path as replies spell it. */
  name: string;
  text: string;
}

/** Where files are looked for, and the signal that cancels the call. */
export interface ReadContext {
  workspace: Workspace;
  signal?: AbortSignal;
}

/** A line range needs no parse, so it can be taken from a file far too large to outline. */
export const MAX_RANGE_SOURCE_BYTES = 50 * 1024 ** 2;

export const REPLACED_BYTES_NOTE =
  "bytes that are not valid UTF-8 were replaced by \ufffd, so those lines are not exact";

export function isDocument(file: string): boolean {
  return documentFormatNamed(languageOf(file)) !== undefined;
}

const SECONDARY_FOLDER =
  /(?:^|\/)(?:tests?|__tests__|spec|testdata|fixtures?|examples?|samples?|docs?|bench\w*|dist|build|generated|third_party)\//;
const SECONDARY_NAME = /[._-](?:test|spec|pb|gen|min)\.|(?:^|\/)test_|Tests?\.\w+$/;

/** True for tests, examples and generated files, which are listed after a project's own code. */
export function isSecondaryFile(name: string): boolean {
  return SECONDARY_FOLDER.test(name) || SECONDARY_NAME.test(name);
}

export function readSource(workspace: Workspace, file: string, maxBytes = MAX_SOURCE_BYTES): Source {
  const name = workspace.display(file);
  const { size } = statSync(file);
  if (size > maxBytes && size <= MAX_RANGE_SOURCE_BYTES) {
    throw new UserError(
      `${name} is too large to parse (${formatBytes(size)}; the limit is ${formatBytes(maxBytes)}). Use symbol_slice with a line range, or grep.`,
    );
  }
  return { file, name, text: readTextFile(file, name, maxBytes) };
}

/** The message of an error that is about one file or symbol, and so need not fail the others. */
export function describeProblem(error: unknown): string {
  const code = codeOf(error);
  if (error instanceof UserError || (code !== undefined && code !== "ABORT_ERR")) return messageOf(error);
  throw error;
}

/** How long work on many files may keep pings and other calls waiting. */
const TURN_MS = 20;

/** Gives `items` one by one. It lets other calls run between them, and stops when cancelled. */
export async function* takeTurns<Item>(items: Iterable<Item>, signal?: AbortSignal): AsyncGenerator<Item> {
  let turnStart = performance.now();
  for (const item of items) {
    if (performance.now() - turnStart > TURN_MS) {
      await setImmediate();
      turnStart = performance.now();
    }
    signal?.throwIfAborted();
    yield item;
  }
}

/** Reads files in turns, skipping those that cannot be read as text. */
export async function* readEach(
  files: Iterable<string>,
  reader: ReadContext,
  maxBytes?: number,
): AsyncGenerator<Source> {
  for await (const file of takeTurns(files, reader.signal)) {
    try {
      yield readSource(reader.workspace, file, maxBytes);
    } catch (error) {
      describeProblem(error);
    }
  }
}

/** Throws a `UserError` that offers line ranges when the file has no outline. */
export async function outlineSource(
  { name, text }: Omit<Source, "file">,
  options?: OutlineOptions,
): Promise<FileOutline> {
  const refuse = (reason: string) => {
    const lines = countLines(text);
    return new UserError(
      `${name} (${plural(lines, "line")}, ${formatBytes(Buffer.byteLength(text))}) has no outline: ${reason}. ` +
        `Use symbol_slice with a line range, such as 1-${Math.min(lines, 100)}.`,
    );
  };
  const outline = await outlineText(text, name, options).catch((error) => {
    throw refuse(messageOf(error));
  });
  if (!outline) throw refuse("its language is unknown");
  return outline;
}

/** For a search over many files, where one without an outline is passed over. */
export function tryOutline(source: Source, options?: OutlineOptions): Promise<FileOutline | undefined> {
  return outlineSource(source, options).catch((error) => void describeProblem(error));
}
