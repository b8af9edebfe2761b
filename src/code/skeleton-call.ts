/** Answers one `code_skeleton` call: outlines the files that it names, and maps its folders and globs. */
import { existsSync } from "node:fs";
import { type FileScope, listFiles } from "../system/list-files.ts";
import { isFile } from "../system/paths.ts";
import { describeUnlisted, findUnlisted, type Unlisted } from "../system/unlisted.ts";
import { parseRange } from "../text/lines.ts";
import { minus, type Size, scaleSize } from "../text/size.ts";
import { UserError } from "../text/user-error.ts";
import { fits, joinBlocks, roomFor, sizeOfText } from "./budget.ts";
import { skeletonOf } from "./file-skeleton.ts";
import { mapFiles } from "./map/map.ts";
import { describeProblem, type ReadContext, readSource, type Source } from "./source.ts";

const DEFAULT_MAP_TOKENS = 4000;
/** More files than this, as a shell makes of a glob, are mapped: a share of the reply each would say too little. */
const MAX_OUTLINED_FILES = 20;

export interface SkeletonRequest {
  /** Files, folders and globs. A file that is missing becomes a note in the reply. */
  targets: readonly FileScope[];
  depth?: number;
  maxTokens?: number;
  replyLimit: Size;
}

interface Outlined {
  source: Source;
  text: string;
  render(room: Size): Promise<string>;
}

/** `file` may end in a line range, `big.ts:4000-`, which is how a long outline is paged. */
async function outlineFile(
  file: string,
  room: Size,
  depth: number | undefined,
  { workspace }: ReadContext,
): Promise<Outlined> {
  const [, named = file, lines = ""] = existsSync(file) ? [] : (/^(.+):(\d+-\d*)$/.exec(file) ?? []);
  const source = readSource(workspace, workspace.resolve(workspace.display(named), { mayBeInPackage: true }));
  const render = (share: Size) => skeletonOf(source, { room: share, depth, range: parseRange(lines) });
  return { source, render, text: await render(room) };
}

/** Short outlines stay whole, and the long ones share what they leave. */
async function shareRoom(outlined: readonly Outlined[], room: Size): Promise<void> {
  if (fits(outlined.map(({ text }) => text).join("\n"), room)) return;
  let left = room;
  for (const [index, each] of outlined.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    const share = scaleSize(left, 1 / (outlined.length - index));
    if (!fits(each.text, share)) each.text = await each.render(share);
    left = minus(left, sizeOfText(each.text));
  }
}

async function listScope(scope: FileScope, { workspace, signal }: ReadContext): Promise<string[]> {
  const name = workspace.display(scope.path);
  const files = await listFiles(workspace, { ...scope, path: workspace.resolve(name) }, signal);
  if (files.length > 0) return files;
  if (scope.glob === undefined) throw new UserError(`${name} holds no files, ignored ones aside. Pass another folder.`);
  const advice = scope.glob.includes("**")
    ? "Ignored files are left out."
    : `To look in its subfolders too, write **/${scope.glob}.`;
  throw new UserError(`No files match ${scope.glob} in ${name}. ${advice}`);
}

/** The files of the folders and globs, and a note on what lies in the folders and is not among them. */
async function listScopes(
  scopes: readonly FileScope[],
  reader: ReadContext,
  noteProblem: (error: unknown) => undefined,
) {
  const { workspace } = reader;
  const files: string[][] = [];
  const unlisted: Unlisted[] = [];
  for (const scope of scopes) {
    const listed = await listScope(scope, reader).catch(noteProblem);
    if (!listed) continue;
    files.push(listed);
    // What a glob does not match is left out on purpose.
    const all = scope.glob === undefined ? listed : await listFiles(workspace, { path: scope.path }, reader.signal);
    unlisted.push(findUnlisted(workspace, scope.path, all));
  }
  const leftOut = describeUnlisted(workspace, unlisted);
  const advice = unlisted.some(({ folders }) => folders.length > 0)
    ? ". An ignored or installed folder is mapped when path names it"
    : "";
  return { files: files.flat(), notes: leftOut ? [`left out: ${leftOut}${advice}`] : [] };
}

/** A path that cannot be outlined becomes a note, unless all of them fail. `sources` are the files outlined one by one. */
export async function outlineTargets(
  { targets, depth, maxTokens, replyLimit }: SkeletonRequest,
  reader: ReadContext,
): Promise<{ text: string; sources: Source[] }> {
  const problems: string[] = [];
  const noteProblem = (error: unknown) => void problems.push(describeProblem(error));
  const namesFile = (target: FileScope) =>
    target.glob === undefined && (isFile(target.path) || !existsSync(target.path));
  const named = new Set(targets.filter(namesFile).map((target) => target.path));
  const mapped = new Set(named.size > MAX_OUTLINED_FILES ? [...named].filter(isFile) : []);

  const outlined: Outlined[] = [];
  for (const file of [...named].filter((each) => !mapped.has(each))) {
    reader.signal?.throwIfAborted();
    await outlineFile(file, roomFor(replyLimit, maxTokens), depth, reader).then(
      (each) => outlined.push(each),
      noteProblem,
    );
  }
  const listed = await listScopes(
    targets.filter((target) => !namesFile(target)),
    reader,
    noteProblem,
  );
  for (const file of listed.files) if (!outlined.some(({ source }) => source.file === file)) mapped.add(file);
  if (outlined.length + mapped.size === 0)
    throw new UserError(problems.join("\n") || "path names nothing. Pass a file, a folder or a glob.");

  const notes = [...problems, ...listed.notes].map((note) => `[${note}]`);
  const notesSize = sizeOfText(notes.join("\n"));
  const room = minus(roomFor(replyLimit, maxTokens), notesSize);
  await shareRoom(outlined, scaleSize(room, mapped.size > 0 ? 0.6 : 1));
  const blocks = outlined.map(({ text }) => text);
  if (mapped.size > 0) {
    const left = minus(room, sizeOfText(blocks.join("\n")));
    const tokens = Math.min(
      left.tokens,
      roomFor(replyLimit, maxTokens ?? DEFAULT_MAP_TOKENS).tokens - notesSize.tokens,
    );
    blocks.push(await mapFiles([...mapped], { ...left, tokens }, depth, reader));
  }
  return { text: joinBlocks([...blocks, ...notes]), sources: outlined.map(({ source }) => source) };
}
