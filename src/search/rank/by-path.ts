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

/** From 0 to 1. A third of it is for a name that has no words besides the query's. */
export function scorePath(file: IndexedFile, concepts: readonly WeighedConcept[]): number {
  const terms = known.get(file) ?? readPath(file.name);
  known.set(file, terms);
  const { own, folders, joined } = terms;
  const matched = new Set<string>();
  let sum = 0;
  for (const { spellings, share, isCompound } of concepts) {
    if (isCompound) continue;
    let best = 0;
    for (const { term, weight } of spellings) {
      const isPart = (each: string) =>
        (term.length >= 4 && each.includes(term)) || (each.length >= 4 && term.startsWith(each));
      const hit = own.find((each) => each === term) ?? own.find(isPart);
      if (hit) matched.add(hit);
      const worth =
        hit === term
          ? 1
          : hit || (term.length >= 5 && joined.includes(term))
            ? PATH_WORTH.part
            : folders.includes(term)
              ? PATH_WORTH.folder
              : 0;
      best = Math.max(best, worth * Math.sqrt(weight));
    }
    sum += best * share;
  }
  return sum > 0 ? Math.sqrt(sum) * ((2 + matched.size / Math.max(1, own.length)) / 3) : 0;
}
