/** Ranks files by their words. A pass over whole files picks candidates, and a second scores their chunks. */
import { type Bm25Parameters, rarity, saturate } from "../bm25.ts";
import type { ChunkKind } from "../index/chunks.ts";
import { kindIn, lengthIn } from "../index/entry.ts";
import type { FileSet, IndexedFile } from "../index/file-set.ts";
import { chunkAt, chunksHolding, countAt, IN, KEY, placesAt, seekPostings } from "../index/postings.ts";
import { scorePath } from "./by-path.ts";
import { type FilePenalty, penaltiesFor } from "./penalty.ts";
import type { Concept, Query, WeighedConcept } from "./query.ts";

/** The parts of a score, each before its file's penalty is applied. `--explain` prints them. */
export interface ScoreParts {
  /** BM25 of the best chunk, in which the words of its name count more. */
  chunk: number;
  /** BM25 of the whole file. */
  file: number;
  /** Query words in the file's path. */
  path: number;
  /** The file's next best chunks. */
  more: number;
  /** The file defines a symbol that the query names. */
  defines: number;
}

export interface RankedFile {
  file: IndexedFile;
  score: number;
  parts: ScoreParts;
  penalty: FilePenalty;
  /** The chunks that match, best first. `coverage` is the share of the query's weight that one holds. */
  chunks: { position: number; score: number; coverage: number }[];
  /** Present when vectors took part. Ranks count from 1, and 0 is none. */
  fusion?: { score: number; wordRank: number; meaningRank: number; cosine: number };
}

export interface WordRanking {
  /** Best first. */
  matches: RankedFile[];
  concepts: WeighedConcept[];
  /** Scores a file that is not among `matches`. */
  matchOf(file: IndexedFile): RankedFile;
}

/** The weights of a score's parts. docs/benchmarks/search.md says how they were chosen. */
const WEIGHT = { file: 0.6, path: 1.5, more: 0.5, definesInSentence: 1, definesAlone: 3, compound: 0.35 };
/** What a word in a chunk's name, or in that of its class, adds to its count. */
const BONUS = { name: 4, owner: 1 };
const CHUNK_BM25: Bm25Parameters = { k1: 1.5, b: 0.5 };
const FILE_BM25: Bm25Parameters = { k1: 2, b: 0.6 };
const KIND_FACTORS: Partial<Record<ChunkKind, number>> = { lines: 0.7, value: 0.7 };
const CANDIDATES = 60;

/** The searched files that may hold a hash. */
type LookUp = (hash: number) => IndexedFile[];

interface Collection {
  fileCount: number;
  chunkCount: number;
  termCount: number;
}

/** How often one chunk, or one file, holds a concept. */
interface Tally {
  count: number;
  isInPath: boolean;
}

function tallyFile({ postings }: IndexedFile, hash: number, weight: number, tally: Tally): number {
  let chunks = 0;
  for (let at = seekPostings(postings, hash); postings[at + 1] === hash; at += 2, chunks++) {
    const places = placesAt(postings, at);
    tally.count += weight * countAt(postings, at);
    if (places & IN.path) tally.isInPath = true;
  }
  return chunks;
}

function tallyConcept(concept: Concept, lookUp: LookUp, all: Collection) {
  const tallies = new Map<IndexedFile, Tally>();
  let chunks = 0;
  for (const { hash, weight } of concept.spellings) {
    for (const file of lookUp(hash)) {
      const tally = tallies.get(file) ?? { count: 0, isInPath: false };
      const found = tallyFile(file, hash, weight, tally);
      if (found > 0) tallies.set(file, tally);
      chunks += found;
    }
  }
  // Among a few dozen files most words are in most files, so rarity among chunks counts too.
  const weight = (rarity(Math.min(chunks, all.chunkCount), all.chunkCount) + rarity(tallies.size, all.fileCount)) / 2;
  return { concept, tallies, weight };
}

/** How often each of a file's chunks holds a concept, by the chunk's position. */
function countInChunks(
  { postings, shapes }: IndexedFile,
  { spellings }: Concept,
  meanLength: number,
): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { hash, weight } of spellings) {
    for (let at = seekPostings(postings, hash); postings[at + 1] === hash; at += 2) {
      const places = placesAt(postings, at);
      const position = chunkAt(postings, at);
      // As in BM25F, only the count in the text is scaled by the chunk's length.
      const lengthFactor = 1 - CHUNK_BM25.b + (CHUNK_BM25.b * lengthIn(shapes[position] as number)) / meanLength;
      const bonus = (places & IN.name ? BONUS.name : 0) + (places & IN.owner ? BONUS.owner : 0);
      const count = countAt(postings, at) / lengthFactor + bonus;
      if (count > 0) counts.set(position, (counts.get(position) ?? 0) + weight * count);
    }
  }
  return counts;
}

function scoreChunks(file: IndexedFile, concepts: readonly WeighedConcept[], meanLength: number): RankedFile["chunks"] {
  const chunks = new Map<number, RankedFile["chunks"][number]>();
  for (const concept of concepts) {
    for (const [position, count] of countInChunks(file, concept, meanLength)) {
      const chunk = chunks.get(position) ?? { position, score: 0, coverage: 0 };
      const kindFactor = KIND_FACTORS[kindIn(file.shapes[position] as number)] ?? 1;
      chunk.score += concept.share * saturate(count, 1, { ...CHUNK_BM25, b: 0 }) * kindFactor;
      if (!concept.isCompound) chunk.coverage += concept.share;
      chunks.set(position, chunk);
    }
  }
  return [...chunks.values()];
}

/** For each file that defines a named symbol: how well, from 0 to 1 a symbol, and in which chunks. */
function findDefiners(query: Query, lookUp: LookUp) {
  const definers = new Map<IndexedFile, Map<number, number>>();
  for (const { name, weight } of query.symbols) {
    const parts = name.split(".");
    const own = parts.at(-1) as string;
    const keys: [number, number][] = [
      [KEY.defines(own), 1],
      [KEY.definesLike(own), 0.6],
    ];
    if (parts.length > 1) keys.push([KEY.definesLike(parts.slice(-2).join(".")), 1.5]);
    for (const [key, exactness] of keys) {
      for (const file of lookUp(key)) {
        for (const { chunk, count: prominence } of chunksHolding(file.postings, key)) {
          const chunks = definers.get(file) ?? new Map<number, number>();
          definers.set(
            file,
            chunks.set(chunk, Math.max(chunks.get(chunk) ?? 0, (weight * exactness * prominence) / 10)),
          );
        }
      }
    }
  }
  return definers;
}

export function rankByWords(query: Query, files: readonly IndexedFile[], limit: number): WordRanking {
  const all: Collection = { fileCount: files.length, chunkCount: 0, termCount: 0 };
  const searched = new Map<FileSet, Uint8Array>();
  for (const { entry, set, slot } of files) {
    all.chunkCount += entry.chunkCount;
    all.termCount += entry.termCount;
    if (!searched.has(set)) searched.set(set, new Uint8Array(set.slotCount));
    (searched.get(set) as Uint8Array)[slot] = 1;
  }
  const lookUp: LookUp = (hash) =>
    [...searched].flatMap(([set, slots]) => set.mayHold(hash).filter(({ slot }) => slots[slot]));
  const tallied = query.concepts.map((concept) => tallyConcept(concept, lookUp, all));
  const total = tallied.reduce((sum, { concept, weight }) => sum + (concept.isCompound ? 0 : weight), 0) || 1;
  const concepts = tallied.map(({ concept, weight, tallies }) => ({
    ...concept,
    share: (weight / total) * (concept.isCompound ? WEIGHT.compound : 1),
    isFound: tallies.size > 0,
  }));

  const wholes = new Map<IndexedFile, { file: number; path: number }>();
  for (const [position, { tallies }] of tallied.entries()) {
    const { share } = concepts[position] as WeighedConcept;
    for (const [file, { count, isInPath }] of tallies) {
      const whole = wholes.get(file) ?? { file: 0, path: 0 };
      whole.file += share * saturate(count, (file.entry.termCount * all.fileCount) / (all.termCount || 1), FILE_BM25);
      if (isInPath) whole.path += share;
      wholes.set(file, whole);
    }
  }
  const definers = findDefiners(query, lookUp);
  const penaltyOf = penaltiesFor(query);
  const definesWeight = query.isSymbol ? WEIGHT.definesAlone : WEIGHT.definesInSentence;

  const matchOf = (file: IndexedFile): RankedFile => {
    const whole = wholes.get(file);
    const chunks = scoreChunks(file, concepts, all.termCount / all.chunkCount || 1).sort((a, b) => b.score - a.score);
    const [best = 0, ...next] = chunks.slice(0, 4).map(({ score }) => score);
    const defined = definers.get(file) ?? new Map<number, number>();
    for (const [position, worth] of defined) {
      const chunk = chunks.find((each) => each.position === position);
      if (chunk) chunk.score += definesWeight * worth;
      else chunks.push({ position, score: definesWeight * worth, coverage: query.isSymbol ? 1 : 0 });
    }
    // A file that matches by its path alone is shown by its first chunk.
    if (chunks.length === 0 && whole) chunks.push({ position: 0, score: 0, coverage: whole.path });
    const parts: ScoreParts = {
      chunk: best,
      file: WEIGHT.file * (whole?.file ?? 0),
      path: WEIGHT.path * scorePath(file, concepts),
      more: (WEIGHT.more * next.reduce((sum, score) => sum + score, 0)) / 3,
      defines: definesWeight * Math.max(0, ...defined.values()),
    };
    const penalty = penaltyOf(file);
    const score = penalty.factor * Object.values(parts).reduce((sum, part) => sum + part, 0);
    return {
      file,
      score,
      parts,
      penalty,
      chunks: chunks.sort((a, b) => b.score - a.score || a.position - b.position),
    };
  };

  const roughly = (file: IndexedFile) => {
    const { file: text = 0, path: inPath = 0 } = wholes.get(file) ?? {};
    return (
      penaltyOf(file).factor * (text + inPath + definesWeight * Math.max(0, ...(definers.get(file)?.values() ?? [])))
    );
  };
  const candidates = [...new Set([...wholes.keys(), ...definers.keys()])].map((file) => ({
    file,
    score: roughly(file),
  }));
  const matches = candidates
    .sort(byScore)
    .slice(0, Math.max(CANDIDATES, 2 * limit))
    .map(({ file }) => matchOf(file));
  return { matches: matches.sort(byScore), concepts, matchOf };
}

/** Ties go by path, so that the order does not depend on the order of indexing. */
export function byScore(
  first: { file: IndexedFile; score: number },
  second: { file: IndexedFile; score: number },
): number {
  return second.score - first.score || (first.file.file < second.file.file ? -1 : 1);
}
