/** Ranks files by the closeness of their vectors to the query's, fused by rank with the ranking by words. */
import { closeness, type FileVectors } from "../embeddings/vector-index.ts";
import { fuseRankings } from "../fuse.ts";
import type { IndexedFile } from "../index/file-set.ts";
import { byScore, type RankedFile, type WordRanking } from "./by-words.ts";
import { penaltiesFor } from "./penalty.ts";
import type { Query } from "./query.ts";

export interface QueryMeaning {
  vector: Float32Array;
  vectorsOf(file: IndexedFile): FileVectors | undefined;
}

/** With little damping the first few of each ranking decide. Words weigh more: the model knows no identifiers. */
const FUSION = { damping: 5, meaningWeight: 0.7 };
/** A file's closeness is its best chunk's, plus these shares of its next two chunks' and of its mean vector's. */
const SHARE = { next: 0.3, whole: 0.5 };
/** Even unrelated texts reach this cosine, so a lower one is no evidence. */
const NOISE_COSINE = 0.2;
/** Puts a cosine on the scale of a chunk's BM25. */
const COSINE_WEIGHT = 2;
const CANDIDATES = 100;

function measure(file: IndexedFile, vectors: FileVectors, query: Float32Array) {
  const chunks = vectors.chunks.map(([position], row) => ({ position, cosine: closeness(query, vectors, row + 1) }));
  chunks.sort((first, second) => second.cosine - first.cosine);
  const [best = 0, second = best, third = second] = chunks.slice(0, 3).map(({ cosine }) => cosine);
  return {
    file,
    chunks,
    best,
    score: best + (SHARE.next * (second + third)) / 2 + SHARE.whole * closeness(query, vectors, 0),
  };
}

/** The same chunks, and the closest one, ordered by words and closeness together. */
function mergeChunks(byWords: RankedFile["chunks"], close: ReturnType<typeof measure>["chunks"]): RankedFile["chunks"] {
  const cosines = new Map(close.map(({ position, cosine }) => [position, cosine]));
  const extra = close.slice(0, 1).filter(({ position }) => !byWords.some((each) => each.position === position));
  return [...byWords, ...extra.map(({ position }) => ({ position, score: 0, coverage: 0 }))]
    .map((chunk) => ({ ...chunk, score: chunk.score + COSINE_WEIGHT * (cosines.get(chunk.position) ?? NOISE_COSINE) }))
    .sort((first, second) => second.score - first.score);
}

export function fuseWithMeaning(
  query: Query,
  words: WordRanking,
  files: readonly IndexedFile[],
  meaning: QueryMeaning,
): RankedFile[] {
  const penaltyOf = penaltiesFor(query);
  // Cosines lie closer together than BM25 scores, so a penalty is applied more gently.
  const weigh = (file: IndexedFile, score: number) => score * Math.sqrt(penaltyOf(file).factor);
  // Whole files pick the candidates, which spares a large project a pass over every chunk.
  const nearest = files
    .flatMap((file) => {
      const vectors = meaning.vectorsOf(file);
      return vectors ? [{ file, score: weigh(file, closeness(meaning.vector, vectors, 0)) }] : [];
    })
    .sort(byScore);
  const candidates = new Set(
    [...nearest.slice(0, CANDIDATES), ...words.matches.slice(0, CANDIDATES)].map(({ file }) => file),
  );
  const close = [...candidates]
    .flatMap((file) => {
      const vectors = meaning.vectorsOf(file);
      return vectors ? [measure(file, vectors, meaning.vector)] : [];
    })
    .filter(({ best }) => best >= NOISE_COSINE)
    .map((each) => ({ ...each, score: weigh(each.file, each.score) }))
    .sort(byScore);

  const wordOrder = words.matches.map(({ file }) => file);
  const closeOrder = close.map(({ file }) => file);
  // A file that was just edited has no vectors yet, and must not lose its place for that.
  for (const [rank, file] of wordOrder.entries()) if (!meaning.vectorsOf(file)) closeOrder.splice(rank, 0, file);
  const fused = fuseRankings(
    [{ items: wordOrder }, { items: closeOrder, weight: FUSION.meaningWeight }],
    FUSION.damping,
  );
  return fused.map(({ item: file, score }) => {
    const wordRank = wordOrder.indexOf(file);
    const match = words.matches[wordRank] ?? words.matchOf(file);
    const near = close.find((each) => each.file === file);
    const fusion = {
      score,
      wordRank: wordRank + 1,
      meaningRank: closeOrder.indexOf(file) + 1,
      cosine: near?.best ?? 0,
    };
    return { ...match, chunks: mergeChunks(match.chunks, near?.chunks ?? []), fusion };
  });
}
