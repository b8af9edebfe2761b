/**
 * Recognises a secret or denied file under another name. Git's rename detection is not enough: it sees only the paths
 * that a diff was asked about, and neither untracked copies nor an ignored `.env`. So contents are compared as well.
 */
import { readdirSync } from "node:fs";
import path from "node:path";
import { LIKENESS, LikenessIndex, type Original } from "../../reduce/diff/likeness.ts";
import { type Git, gitIn, PLAIN_DIFF, splitFields } from "../../system/git.ts";
import { isSecretName, isTemplateName } from "../../system/secrets.ts";
import type { Workspace } from "../../system/workspace.ts";
import { decodeOutput, isBinary } from "../../text/decode.ts";
import { readBlobStarts, readFileStart } from "./file-starts.ts";
import type { ComparedSides } from "./git-changes.ts";

/** Files are compared by this much of their start. */
export const COMPARED_BYTES = 64 * 1024;
/** A deny pattern may cover any number of files. Those that are secret by name come first. */
const MAX_ORIGINALS = 1000;
/** Enough for the names of a few million files. */
const MAX_LISTING_MEGABYTES = 400;

export interface Suspect {
  /** Absolute. */
  file: string;
  /** The start of each version that would be shown. */
  texts: string[];
  isDeleted?: boolean;
}

export interface SecretSearch {
  /** Absent outside a repository. */
  repository?: ComparedSides;
  workspace: Workspace;
  signal: AbortSignal;
}

/** A file on disk, or with `blob` a version of it in git. */
interface FileVersion {
  file: string;
  blob?: string;
}

type SecretOriginal = Original & { file: string };

/** `path.join` for a name from git. It needs no normalising, which is slow over a whole repository. */
const inFolder = (top: string, name: string) => top + path.sep + name.replace(/\/$/, "").replaceAll("/", path.sep);

async function listTree(git: Git, top: string, tree: string): Promise<FileVersion[]> {
  // Before the first commit there is no HEAD.
  const rows = splitFields(await git(["ls-tree", "-r", "-z", tree]).catch(() => ""));
  return rows.map((row) => {
    const tab = row.indexOf("\t");
    return { file: inFolder(top, row.slice(tab + 1)), blob: row.slice(row.lastIndexOf(" ", tab) + 1, tab) };
  });
}

/** An ignored folder is entered only when it is denied, since most hold dependencies or build output. */
async function listWorkingTree(git: Git, top: string, workspace: Workspace): Promise<FileVersion[]> {
  const list = async (...flags: string[]) => splitFields(await git(["ls-files", "-z", ...flags]));
  const [visible, ignored] = await Promise.all([
    list("--cached", "--others", "--exclude-standard"),
    list("--others", "--ignored", "--exclude-standard", "--directory"),
  ]);
  const folders = ignored.filter((name) => name.endsWith("/") && workspace.isDenied(path.join(top, name, "any")));
  const inside = folders.length > 0 ? await list("--others", "--", ...folders.slice(0, MAX_ORIGINALS)) : [];
  return [...visible, ...ignored, ...inside].map((name) => ({ file: inFolder(top, name) }));
}

/** Outside a repository, only the folders of the suspects and the roots are searched. */
function listNeighbours(suspects: readonly Suspect[], workspace: Workspace): FileVersion[] {
  const folders = new Set([...suspects.map(({ file }) => path.dirname(file)), ...workspace.roots]);
  return [...folders].flatMap((folder) => readdirSync(folder).map((name) => ({ file: path.join(folder, name) })));
}

const hasSecretName = ({ file }: FileVersion) => isSecretName(path.basename(file));

async function readOriginals(git: Git, denied: readonly FileVersion[]): Promise<SecretOriginal[]> {
  const chosen = [...denied.filter(hasSecretName), ...denied.filter((each) => !hasSecretName(each))];
  const versions = chosen.slice(0, MAX_ORIGINALS);
  const ids = versions.map(({ blob }) => blob);
  const blobs = await readBlobStarts(git, ids, COMPARED_BYTES);
  return versions.flatMap((version) => {
    const bytes = version.blob ? blobs.get(version.blob) : readFileStart(version.file, COMPARED_BYTES);
    if (!bytes || isBinary(bytes)) return [];
    return [{ file: version.file, text: decodeOutput(bytes), matchesAsPrefix: hasSecretName(version) }];
  });
}

/** Each file that the whole repository's diff pairs with a denied one in a rename, and that denied file. */
async function findRenamed(git: Git, { top, sides }: ComparedSides, workspace: Workspace): Promise<[string, string][]> {
  const words = [...PLAIN_DIFF, "--name-status", "--diff-filter=R", "-z", ...sides, "--"];
  const fields = splitFields(await git(words).catch(() => ""));
  const pairs: [string, string][] = [];
  for (let at = 0; at < fields.length; at += 3) {
    const [before = "", after = ""] = fields.slice(at + 1, at + 3).map((name) => path.join(top, name));
    if (workspace.isDenied(before)) pairs.push([after, before]);
    if (workspace.isDenied(after)) pairs.push([before, after]);
  }
  return pairs;
}

/**
 * A file counts as a copy when it has become more like a secret file than it was at the diff's base. One that was alike
 * already is more likely the original, as `config.dev.yml` is of a denied `config.prod.yml`. So is any template.
 */
function findOriginal(index: LikenessIndex<SecretOriginal>, suspect: Suspect, baseText = ""): string | undefined {
  const before = index.compare(baseText);
  const floor = isTemplateName(path.basename(suspect.file)) ? LIKENESS.similar : LIKENESS.none;
  const matches = suspect.texts.flatMap((text) => [...index.compare(text)]);
  return matches.find(([original, likeness]) => likeness > Math.max(floor, before.get(original) ?? 0))?.[0].file;
}

/** The files at the diff's base, and every version of a secret or denied file on disk or in the trees concerned. */
async function listVersions(git: Git, suspects: readonly Suspect[], { repository, workspace }: SecretSearch) {
  const isDenied = ({ file }: FileVersion) => workspace.isDenied(file);
  if (!repository) return { base: [], denied: listNeighbours(suspects, workspace).filter(isDenied) };
  const { top, from = "HEAD", to = "HEAD" } = repository;
  const [onDisk, trees] = await Promise.all([
    listWorkingTree(git, top, workspace),
    Promise.all([...new Set([from, to, "HEAD"])].map((tree) => listTree(git, top, tree))),
  ]);
  return { base: trees[0] ?? [], denied: [onDisk, ...trees].flat().filter(isDenied) };
}

/** For each suspect that is a renamed or copied secret file, the path of that file. */
export async function findSecretCopies(
  suspects: readonly Suspect[],
  search: SecretSearch,
): Promise<Map<string, string>> {
  if (suspects.length === 0) return new Map();
  const { repository, workspace, signal } = search;
  const git = gitIn(repository?.top ?? workspace.base, signal, MAX_LISTING_MEGABYTES);
  const { base, denied } = await listVersions(git, suspects, search);
  if (denied.length === 0) return new Map();
  const [renamed, originals] = await Promise.all([
    repository ? findRenamed(git, repository, workspace) : [],
    readOriginals(git, denied),
  ]);
  const index = new LikenessIndex(originals);
  const alike = suspects.filter((suspect) => findOriginal(index, suspect));

  const kept = new Set(alike.filter(({ isDeleted }) => !isDeleted).map(({ file }) => file));
  const baseIds = new Map(base.filter(({ file }) => kept.has(file)).map(({ file, blob }) => [file, blob]));
  const baseBlobs = await readBlobStarts(git, [...baseIds.values()], COMPARED_BYTES);
  const copies = new Map(renamed);
  for (const suspect of alike) {
    const baseBytes = baseBlobs.get(baseIds.get(suspect.file));
    const original = findOriginal(index, suspect, baseBytes && decodeOutput(baseBytes));
    if (original && !copies.has(suspect.file)) copies.set(suspect.file, original);
  }
  return copies;
}
