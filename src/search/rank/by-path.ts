/** How well a file's path answers a query. */
import path from "node:path";
import type { IndexedFile } from "../index/file-set.ts";
import { termsOf, wordsOf } from "../terms.ts";
import type { WeighedConcept } from "./query.ts";

/** A word of the file's name is worth 1. These are part of one (`dispatch` in `urldispatcher`), and a folder's word. */
const PATH_WORTH = { part: 0.7, folder: 0.5 };

interface PathTerms {
  own: string[];
  folders: string[];
  /** The name's words, unstemmed and run together. */
  joined: string;
}

const known = new WeakMap<IndexedFile, PathTerms>();

/** A file that stands for its folder goes by the folder's name. */
function readPath(name: string): PathTerms {
  const parts = name.replace(/(?<=[^/])(?:\.d)?\.\w+$/, "").replace(/\/(?:index|__init__|mod)$/, "");
  const own = wordsOf(path.posix.basename(parts));
  return { own: own.flatMap(termsOf), folders: termsOf(path.posix.dirname(parts)), joined: own.join("") };
}

/** What one term is worth in a path, and the word of the file's name that it matches. */
function matchTerm(term: string, { own, folders, joined }: PathTerms): { worth: number; word?: string } {
  if (own.includes(term)) return { worth: 1, word: term };
  const word = own.find(
    (each) => (term.length >= 4 && each.includes(term)) || (each.length >= 4 && term.startsWith(each)),
  );
  if (word || (term.length >= 5 && joined.includes(term))) return { worth: PATH_WORTH.part, word };
  return { worth: folders.includes(term) ? PATH_WORTH.folder : 0 };
}

/** From 0 to 1. A third of it is for a name that has no words besides the query's. */
export function scorePath(file: IndexedFile, concepts: readonly WeighedConcept[]): number {
  const terms = known.get(file) ?? readPath(file.name);
  known.set(file, terms);
  const matched = new Set<string>();
  let sum = 0;
  for (const { spellings, share } of concepts.filter(({ isCompound }) => !isCompound)) {
    const worths = spellings.map(({ term, weight }) => {
      const { worth, word } = matchTerm(term, terms);
      if (word) matched.add(word);
      return worth * Math.sqrt(weight);
    });
    sum += Math.max(0, ...worths) * share;
  }
  return sum > 0 ? Math.sqrt(sum) * ((2 + matched.size / Math.max(1, terms.own.length)) / 3) : 0;
}
