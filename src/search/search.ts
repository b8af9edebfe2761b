/** One search: brings the index up to date, ranks, checks each hit against today's text, and has the reply written. */

import type { Settings } from "../system/settings.ts";
import { describeUnlisted } from "../system/unlisted.ts";
import type { Workspace } from "../system/workspace.ts";
import type { Size } from "../text/size.ts";
import { UsageError } from "../text/user-error.ts";
import { formatCount, plural } from "../text/words.ts";
import { toPlainWords } from "./embeddings/passages.ts";
import { findWorktreeFilter, selectFiles } from "./filter.ts";
import { readIndexedText } from "./index/build-entry.ts";
import { hashText } from "./index/entry.ts";
import type { IndexedFile } from "./index/file-set.ts";
import type { IndexName } from "./index/kinds.ts";
import { waitUntil } from "./index/turns.ts";
import { noteModelFailure, ProjectIndex, sharedEmbedder } from "./project-index.ts";
import type { QueryMeaning } from "./rank/by-meaning.ts";
import { type Query, readQuery } from "./rank/query.ts";
import { rankFiles } from "./rank/rank.ts";
import { formatSearchReply, type SearchHit } from "./reply.ts";

export interface SearchRequest {
  query: string;
  filter?: string;
  index?: IndexName | "all";
  limit?: number;
  explain?: boolean;
}

export interface SearchContext {
  workspace: Workspace;
  settings: Settings;
  signal: AbortSignal;
  front: "server" | "cli";
  replyLimit: Size;
}

const MAX_LIMIT = 50;
const DEFAULT_LIMIT = 5;
/** A partial answer misleads, so a search waits for as long as its caller does: hosts give a tool 60 s, and a shell 120 s. */
const WORDS_WAIT_MS = { server: 50_000, cli: 100_000 };
/** A server goes on embedding after it has answered. The command line exits, so it works a little longer first. */
const VECTORS_WAIT_MS = { server: 1000, cli: 4000 };
/** With more files than this lacking vectors, a fused order would favour whichever came first. */
const MAX_MISSING_SHARE = 0.1;
const FEW_FILES = 10;
const MAX_SKIPPED_NAMED = 2;

/** The query's vector, or why the search goes by words alone. */
async function prepareMeaning(
  project: ProjectIndex,
  query: Query,
  { settings, signal, front }: SearchContext,
): Promise<QueryMeaning | string> {
  if (!settings.search.embeddings) return project.stopVectors().then(() => "embeddings off");
  try {
    const deadlineMs = performance.now() + VECTORS_WAIT_MS[front];
    let isOpen = false;
    const opening = sharedEmbedder();
    await waitUntil(
      opening.then(() => (isOpen = true)),
      deadlineMs,
      signal,
    );
    if (!isOpen && front === "server") return "the embedding model is downloading";
    const model = await opening;
    let missing = await project.filesWithoutVectors();
    if (missing.length > 0) {
      const work = project.updateVectors(model);
      if (front === "cli" || missing.length <= FEW_FILES) await waitUntil(work, deadlineMs, signal);
      missing = await project.filesWithoutVectors();
    }
    const total = project.files().length + project.waitingCount;
    const readyShare = 1 - (missing.length + project.waitingCount) / total;
    if (readyShare < 1 - MAX_MISSING_SHARE) {
      return `embeddings ${Math.floor(100 * readyShare)}% ready${front === "cli" ? "; `thresh index update` finishes them" : ""}`;
    }
    return { vector: await model.embedQuery(toPlainWords(query.text)), vectorsOf: project.vectorsOf };
  } catch (error) {
    return noteModelFailure(error);
  }
}

function describeEmpty(
  all: readonly IndexedFile[],
  filtered: readonly IndexedFile[],
  { filter, index }: SearchRequest,
  base: string,
): string {
  if (all.length === 0) return `Nothing to search: ${base} has no code, docs or config files that are not ignored.`;
  if (filtered.length === 0) {
    return `No indexed file matches the filter ${filter}. It takes a folder (src/api), an extension (.ts), a language (python), a glob (**/*.test.js) or part of a path.`;
  }
  const others = [...new Set(filtered.map(({ entry }) => entry.index))].sort();
  return `The ${index} index has no files${filter ? ` that match ${filter}` : ""}. Set index to ${others.join(" or ")}.`;
}

function notesOn(project: ProjectIndex, { front }: SearchContext): string[] {
  const { waitingCount, writeProblem } = project;
  const done = project.sets.reduce((sum, set) => sum + set.byName.size, 0);
  const next = front === "cli" ? "`thresh index update` finishes it" : "search again soon";
  return [
    ...(waitingCount > 0
      ? [`partial: ${formatCount(done)} of ${formatCount(done + waitingCount)} files indexed, ${next}`]
      : []),
    ...(writeProblem ? [`the index could not be saved (${writeProblem} in the state folder)`] : []),
  ];
}

/** What the project holds and no search sees. */
function describeUnsearched({ workspace, roots, sets }: ProjectIndex): string | undefined {
  const unlisted = describeUnlisted(
    workspace,
    roots.flatMap(({ words }) => words.unlisted),
  );
  const skipped = sets
    .flatMap((set) => [...set.skipped])
    .map(({ file }) => workspace.display(file))
    .sort();
  const named = skipped.length > MAX_SKIPPED_NAMED ? [`${skipped.length} files`] : skipped;
  const parts = [unlisted, named.length > 0 && `${named.join(", ")} (too large, minified or no text)`].filter(Boolean);
  return parts.length > 0 ? `not searched: ${parts.join(", ")}` : undefined;
}

/** Ranks and writes the reply. Gives the hits' files instead where their text is no longer what was indexed. */
function tryAnswer(
  project: ProjectIndex,
  query: Query,
  meaning: QueryMeaning | string,
  request: SearchRequest,
  context: SearchContext,
): string | IndexedFile[] {
  const { workspace } = context;
  const limit = Math.min(request.limit ?? DEFAULT_LIMIT, MAX_LIMIT);
  const notes = notesOn(project, context);
  if ((request.limit ?? 0) > MAX_LIMIT) notes.push(`limit is at most ${plural(MAX_LIMIT, "hit")}`);
  const unsearched = describeUnsearched(project);
  const all = project.files();
  const filtered = request.filter === undefined ? all : selectFiles(request.filter, all, workspace);
  const isEmpty = !filtered.some(({ entry }) => [undefined, "all", entry.index].includes(request.index));
  if (isEmpty && project.waitingCount > 0) return `No hits yet; ${notes.join("; ")}.`;
  if (isEmpty) return describeEmpty(all, filtered, request, workspace.base) + (unsearched ? `\n[${unsearched}]` : "");

  const [vectors, mode] =
    typeof meaning === "string" ? [undefined, `words only (${meaning})`] : [meaning, "words and meaning"];
  const ranked = rankFiles(query, filtered, { index: request.index, limit, meaning: vectors });
  const hits = ranked.matches
    .slice(0, limit)
    .map((match): SearchHit => ({ match, text: readIndexedText(match.file.file) ?? "" }));
  // A file can change without its stamp showing it, or during the wait, so each hit's text is compared by hash.
  const stale = hits.filter(({ match, text }) => hashText(text) !== match.file.entry.hash);
  if (stale.length > 0) return stale.map(({ match }) => match.file);
  return formatSearchReply({ query, ranked, hits, mode, notes, unsearched, request, workspace }, context.replyLimit);
}

async function answer(
  project: ProjectIndex,
  query: Query,
  request: SearchRequest,
  context: SearchContext,
): Promise<string> {
  const deadlineMs = performance.now() + WORDS_WAIT_MS[context.front];
  await project.check();
  await waitUntil(project.updateWords(), deadlineMs, context.signal);
  const meaning = await prepareMeaning(project, query, context);
  for (;;) {
    const reply = tryAnswer(project, query, meaning, request, context);
    if (typeof reply === "string") return reply;
    for (const file of reply) project.withdraw(file);
    const work = project.updateWords();
    if (performance.now() < deadlineMs) await waitUntil(work, deadlineMs, context.signal);
  }
}

export async function search(request: SearchRequest, context: SearchContext): Promise<string> {
  const query = readQuery(request.query);
  if (query.concepts.length === 0 && query.symbols.length === 0) {
    throw new UsageError(
      "The query has no words to search for. Describe what the code does, or give a name; use grep for operators and exact text.",
    );
  }
  const { worktree, filter = request.filter } = findWorktreeFilter(request.filter ?? "", context.workspace) ?? {};
  const project = new ProjectIndex(context.workspace, worktree);
  try {
    return await answer(project, query, { ...request, filter }, context);
  } finally {
    if (context.front === "cli") await project.close();
    else setTimeout(() => project.roots.map(({ words }) => words.relistIfOld(context.workspace)), 100).unref();
  }
}
