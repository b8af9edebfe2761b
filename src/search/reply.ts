/** Writes a search's reply: a status line, then each hit's place and signature, its best line and its neighbours. */

import type { Workspace } from "../system/workspace.ts";
import { formatRange, splitLines } from "../text/lines.ts";
import { bodyRoom } from "../text/reply-limit.ts";
import { type Size, textFits } from "../text/size.ts";
import { estimateTokens } from "../text/tokens.ts";
import { plural } from "../text/words.ts";
import { type Neighbour, neighboursOf } from "./graph/neighbours.ts";
import { type Chunk, ownersOf } from "./index/chunks.ts";
import { detailsOf } from "./index/entry.ts";
import type { RankedFile } from "./rank/by-words.ts";
import type { Query, WeighedConcept } from "./rank/query.ts";
import type { SearchRanking } from "./rank/rank.ts";
import { termsOf } from "./terms.ts";

export interface SearchHit {
  match: RankedFile;
  /** The file's text, read just now. */
  text: string;
}

interface Answer {
  query: Query;
  ranked: SearchRanking;
  hits: SearchHit[];
  mode: string;
  notes: string[];
  /** What the project holds and no search sees. */
  unsearched?: string;
  request: { limit?: number; explain?: boolean; index?: string };
  workspace: Workspace;
}

/** The promise is 600 for five hits. The rest is room for the estimate's error and a zone note. */
const BUDGET = { tokens: 500, perFurtherHit: 80 };
/** From full to sparse. The first that fits the budget is used. */
const LAYOUTS = [
  { characters: 160, linkedHits: 3 },
  { characters: 120, linkedHits: 2 },
  { characters: 90, linkedHits: 1 },
  { characters: 60, linkedHits: 0 },
  { characters: 25, linkedHits: 0 },
];
const NEIGHBOURS_PER_HIT = 3;
/** Another chunk of the file counts as a match from this share of the best one's score. */
const OTHER_MATCH_SHARE = 0.6;
const MAX_SCANNED_LINES = 600;

/** At most `characters` of `text`, from a little before `focus`. */
function clip(text: string, characters: number, focus = 0): string {
  if (text.length <= characters) return text;
  const start = focus < characters * 0.7 ? 0 : Math.min(focus - Math.floor(characters / 3), text.length - characters);
  const piece = text.slice(start, start + characters).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
  return `${start > 0 ? "…" : ""}${piece}${start + characters < text.length ? "…" : ""}`;
}

/** The lines of a chunk that are not those of a chunk inside it, trimmed. */
function ownLinesOf({ match, text }: SearchHit, position: number): { line: number; text: string }[] {
  const { chunks } = detailsOf(match.file.entry);
  const { firstLine, endLine } = chunks[position] as Chunk;
  const lines = splitLines(text);
  const owners = ownersOf(chunks, lines.length);
  const own = [];
  for (let line = firstLine; line <= endLine && own.length < MAX_SCANNED_LINES; line++) {
    if (owners[line - 1] === position)
      own.push({ line, text: (lines[line - 1] ?? "").trim().replace(/[\r\u2028\u2029]/g, " ") });
  }
  return own;
}

/** The line that holds most of the query. The signature's own line is left out, unless only it is there to show. */
function findBestLine(hit: SearchHit, position: number, concepts: readonly WeighedConcept[]) {
  const chunk = detailsOf(hit.match.file.entry).chunks[position] as Chunk;
  const shown = chunk.signature.replace(/\s/g, "");
  // Most lines are ruled out without being split into terms. Stemming may change a term's last two letters.
  const starts = concepts.flatMap(({ spellings }) =>
    spellings.map(({ term }) => term.slice(0, Math.min(4, Math.max(2, term.length - 2)))),
  );
  const mayMatch = new RegExp([...starts, "[^\\t -~]"].join("|"), "i");
  let best: { line: number; text: string; focus: number } | undefined;
  // A run of lines has no signature, so any line of it is better than none.
  let weightToBeat = chunk.kind === "lines" ? -1 : 0;
  for (const { line, text } of ownLinesOf(hit, position)) {
    const terms = mayMatch.test(text) ? termsOf(text) : [];
    const held = concepts.filter(({ spellings }) => spellings.some(({ term }) => terms.includes(term)));
    const weight = held.reduce((sum, { share }) => sum + share, 0);
    if (weight <= weightToBeat || shown.includes(text.replace(/\s|[{:;,]$/g, "").replace(/=>$/, ""))) continue;
    const columns = held.map(({ word }) => text.toLowerCase().indexOf(word.slice(0, 5))).filter((at) => at >= 0);
    best = { line, text, focus: columns.length > 0 ? Math.min(...columns) : 0 };
    weightToBeat = weight;
  }
  return best;
}

function describeNeighbours(neighbours: readonly Neighbour[], { match }: SearchHit, workspace: Workspace): string {
  return neighbours
    .map(({ relation, file, chunk }, position) => {
      const name = workspace.display(file.file);
      const place = chunk ? `${file === match.file ? "line " : `${name}:`}${chunk.startLine}` : name;
      const text = chunk?.qualifiedName ? `${clip(chunk.qualifiedName, 60)} (${place})` : place;
      return neighbours[position - 1]?.relation === relation
        ? `, ${text}`
        : `${position > 0 ? "; " : ""}${relation} ${text}`;
    })
    .join("");
}

function explain({ score, parts, penalty, fusion }: RankedFile): string[] {
  const sum = Object.entries(parts)
    .map(([name, part]) => `${name} ${part.toFixed(2)}`)
    .join(" + ");
  const words = `score ${score.toFixed(2)} = ${penalty.reason ? `(${sum}) × ${penalty.reason} ${penalty.factor}` : sum}`;
  if (!fusion) return [words];
  const { wordRank, meaningRank, cosine } = fusion;
  return [
    words,
    `fused ${fusion.score.toFixed(3)}: rank ${wordRank || "none"} by words, ${meaningRank || "none"} by meaning (cosine ${cosine.toFixed(2)})`,
  ];
}

/** A function that writes the hit in any layout. Neighbours are looked up once, if at all. */
function prepare(hit: SearchHit, rank: number, { ranked, workspace }: Answer) {
  const { file, chunks } = hit.match;
  const [{ position, score }] = chunks as [RankedFile["chunks"][number]];
  const chunk = detailsOf(file.entry).chunks[position] as Chunk;
  const others = chunks.filter(
    (each) => each.coverage > 0 && each.position !== position && each.score >= OTHER_MATCH_SHARE * score,
  ).length;
  const line = findBestLine(hit, position, ranked.concepts);
  const owner = chunk.qualifiedName.slice(0, -chunk.name.length).replace(/(?:\.| > )$/, "");
  let neighbours: string | undefined;
  return ({ characters, linkedHits }: (typeof LAYOUTS)[number]): string[] => {
    const notes = [owner && `in ${clip(owner, characters / 2)}`, others > 0 && `+${others} more in file`].filter(
      Boolean,
    );
    const signature = clip(chunk.signature, characters, chunk.signature.indexOf(chunk.name));
    const head = [
      `${workspace.display(file.file)}:${formatRange(chunk).replace(/^\d+$/, "$&-$&")}`,
      signature,
      notes.length > 0 && `(${notes.join(", ")})`,
    ];
    const isLinked = rank < linkedHits && !ranked.isWeak && file.entry.index === "code";
    if (isLinked)
      neighbours ??= describeNeighbours(neighboursOf({ file, chunk }, NEIGHBOURS_PER_HIT, workspace), hit, workspace);
    const body = [line && `${line.line}: ${clip(line.text, characters, line.focus)}`, isLinked && neighbours];
    return [head.filter(Boolean).join(" "), ...body.filter(Boolean).map((each) => `  ${each}`)];
  };
}

function statusOf({ query, ranked, mode, notes }: Answer, hitCount: number): string {
  const { concepts, index, isWeak } = ranked;
  const absent = concepts.filter(({ isFound, isCompound }) => !isFound && (!isCompound || query.isSymbol));
  const lacking = absent.length > 0 ? `no file has ${clip(absent.map(({ word }) => word).join(", "), 60)}` : "";
  const where = index === "all" ? "code, docs and config" : index;
  if (hitCount === 0)
    return `${[`No matches in ${where}, by ${mode}`, ...notes].join("; ")}. Try other words, or grep for exact text.`;
  const found = `${plural(hitCount, isWeak ? "weak hit" : "hit")} in ${where}, by ${mode}`;
  return [found, isWeak && `${lacking || "no place has most of the words"}, so try other words or grep`, ...notes]
    .filter(Boolean)
    .join("; ");
}

export function formatSearchReply(answer: Answer, replyLimit: Size): string {
  const { hits, request } = answer;
  const prepared = hits.map((hit, rank) => prepare(hit, rank, answer));
  const write = (layout: (typeof LAYOUTS)[number], count: number, isExplained = false) => {
    const explanation = (rank: number) =>
      isExplained ? explain((hits[rank] as SearchHit).match).map((line) => `  ${line}`) : [];
    const lines = prepared.slice(0, count).flatMap((linesOf, rank) => [...linesOf(layout), ...explanation(rank)]);
    return [statusOf(answer, count), ...lines, ...(answer.unsearched ? [`[${answer.unsearched}]`] : [])].join("\n");
  };
  const budget = BUDGET.tokens + BUDGET.perFurtherHit * Math.max(0, hits.length - 5);
  const fits = (text: string) => estimateTokens(text) <= budget;
  const fitsReply = (layout: (typeof LAYOUTS)[number], count: number) =>
    textFits(write(layout, count, request.explain), bodyRoom(replyLimit));
  const layout =
    LAYOUTS.find((each) => fits(write(each, hits.length)) && fitsReply(each, hits.length)) ??
    (LAYOUTS.at(-1) as (typeof LAYOUTS)[number]);
  // Only very long paths get this far. A caller who set a limit gets that many hits.
  let count = hits.length;
  while (request.limit === undefined && count > 1 && !fits(write(layout, count))) count--;
  const wantedCount = count;
  while (count > 1 && !fitsReply(layout, count)) count--;
  const note =
    count < wantedCount ? `\n[reply limit reached: ${plural(wantedCount - count, "more hit")}. Pass a filter]` : "";
  return write(layout, count, request.explain) + note;
}
