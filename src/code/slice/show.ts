/** How matched definitions are shown: as source, as an outline when huge, or as candidates when a name is ambiguous. */
import { splitLines } from "../../text/lines.ts";
import { sizeLimit } from "../../text/reply-limit.ts";
import { type Size, scaleSize, textFits } from "../../text/size.ts";
import { formatCount, plural } from "../../text/words.ts";
import { documentedRange, formatPlace, type NestedDefinition, qualifiedName } from "../definitions.ts";
import { skeletonOf } from "../file-skeleton.ts";
import type { Definition } from "../model.ts";
import { isSecondaryFile, type Source } from "../source.ts";
import type { OutlinedFile } from "./match.ts";
import type { SlicePage } from "./page.ts";
import type { FileMatches } from "./project.ts";

/** A class over this size, about 4,000 tokens, is given as its outline, from which an agent picks the member that it wants. */
const HUGE_CLASS = sizeLimit({ lines: 400, characters: 20_000 });
const MAX_CANDIDATES = 30;
const MAX_NAMESAKES = 5;
const MAX_SIGNATURE_CHARACTERS = 120;

/** A function is always shown, and a section or a key while it fits in a reply: what is wanted of those is their text. */
function isHuge(
  { kind, startLine, endLine, children }: Definition,
  lines: readonly string[],
  wholeRoom: Size,
): boolean {
  if (kind === "function" || children.length === 0) return false;
  const limit = kind === "heading" || kind === "key" ? wholeRoom : HUGE_CLASS;
  const own = lines.slice(startLine - 1, endLine);
  return own.length > limit.lines || !textFits(own.join(""), limit);
}

async function showOutline(page: SlicePage, source: Source, nested: NestedDefinition): Promise<void> {
  const range = documentedRange(nested.definition);
  const outline = await skeletonOf(source, { room: scaleSize(page.wholeRoom, 0.8), range });
  page.addLines(splitLines(outline), source);
  page.addNote(
    `${qualifiedName(nested)} has ${formatCount(range.endLine - range.startLine + 1)} lines, so this is its outline. ` +
      `Slice a member, or ${range.startLine}-${range.endLine} for all of it`,
  );
}

export async function showDefinitions(
  page: SlicePage,
  { source }: OutlinedFile,
  chosen: readonly NestedDefinition[],
): Promise<void> {
  const lines = splitLines(source.text);
  const huge = chosen.filter(({ definition }) => isHuge(definition, lines, page.wholeRoom));
  const whole = chosen.filter((nested) => !huge.includes(nested));
  page.addSlices(
    source,
    whole.map(({ definition }) => documentedRange(definition)),
  );
  for (const nested of huge) await showOutline(page, source, nested);
}

/** Where the definitions are, for a reply that leaves their source out. */
export function showPlaces(page: SlicePage, { source }: OutlinedFile, chosen: readonly NestedDefinition[]): void {
  const places = chosen
    .slice(0, MAX_NAMESAKES)
    .map(({ definition }) => formatPlace(source.name, documentedRange(definition)));
  page.addNote(`defined at ${places.join(", ")}`);
}

export function showCandidates(page: SlicePage, symbol: string, found: readonly FileMatches[]): void {
  const candidates = found
    .flatMap(({ searched, matches }) => matches.map((match) => ({ name: searched.source.name, match })))
    .sort((a, b) => Number(isSecondaryFile(a.name)) - Number(isSecondaryFile(b.name)) || a.match.fit - b.match.fit);
  // When not all candidates fit, each name is listed once, so that overloads do not crowd out other names.
  const firsts = new Map(candidates.toReversed().map((each) => [`${each.name} ${qualifiedName(each.match)}`, each]));
  const distinct = new Set(firsts.values());
  const listed = candidates.length > MAX_CANDIDATES ? candidates.filter((each) => distinct.has(each)) : candidates;
  const rows = listed.slice(0, MAX_CANDIDATES).map(({ name, match }) => {
    const { signature } = match.definition;
    const brief =
      signature.length > MAX_SIGNATURE_CHARACTERS ? `${signature.slice(0, MAX_SIGNATURE_CHARACTERS)}…` : signature;
    return `${formatPlace(name, documentedRange(match.definition))} ${qualifiedName(match)}  ${brief}`;
  });
  const more = candidates.length - rows.length;
  page.addLines([
    `[${symbol} has ${plural(candidates.length, "candidate")}. Pass a path and a qualified name, or one FILE:START-END as symbol]`,
    ...rows,
    ...(more > 0 ? [`[and ${more} more]`] : []),
  ]);
}

/** Definitions that the symbol also names, though less closely than the one shown. */
export function showOtherMatches(page: SlicePage, rivals: readonly NestedDefinition[]): void {
  const names = [...new Set(rivals.map(qualifiedName))];
  const more = names.length > MAX_NAMESAKES ? ` and ${names.length - MAX_NAMESAKES} more` : "";
  if (names.length > 0) page.addNote(`also in this file: ${names.slice(0, MAX_NAMESAKES).join(", ")}${more}`);
}

export function showDeclarations(page: SlicePage, declaring: readonly FileMatches[]): void {
  const places = declaring.flatMap(({ searched, matches }) =>
    matches.slice(0, 1).map(({ definition }) => formatPlace(searched.source.name, documentedRange(definition))),
  );
  if (places.length > 0) page.addNote(`declared in ${places.slice(0, MAX_NAMESAKES).join(", ")}`);
}
