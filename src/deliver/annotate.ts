/** Adds to a reduction what the reducers cannot know: which failures are new, and what the source says at each place. */

import type { KeptSpan, Place, Reduction, Span } from "../text/reduction.ts";
import { asciiSize, isWithin, minus, type Size, sizeOfRow } from "../text/size.ts";
import { sizeAsShown } from "./render.ts";

export interface SourceLookups {
  /** The qualified name of the definition around a place. */
  nameSymbol?(place: Place): Promise<string | undefined>;
  /** The code at a place. */
  quoteLine?(place: Place): Promise<string | undefined>;
}

/** Each lookup may parse a file, and an agent acts on the first few. */
const MAX_LOOKUPS = 40;

const NEW_FLAG = "(new)";

/** What the source says is added only while the reduction stays within `room`. */
export async function annotate(
  reduction: Reduction,
  newFailures: Set<string>,
  source: SourceLookups,
  room: Size,
): Promise<Reduction> {
  if (newFailures.size === 0 && !source.nameSymbol && !source.quoteLine) return reduction;
  let lookups = 0;
  const spare = minus(room, sizeAsShown(reduction));
  const flagged = reduction.filter((span) => span.kind === "kept" && newFailures.has(span.failure as string));
  const flagsSize = asciiSize(flagged.length * `  ${NEW_FLAG}`.length);
  // A failure without the flag reads as an old one, so all get it or none does.
  const showsFlags = isWithin(flagsSize, spare);
  let left = showsFlags ? minus(spare, flagsSize) : spare;
  const ifFitting = (text: string | undefined) => {
    const size = { ...sizeOfRow(` ${text}`), lines: 0 };
    if (!text || !isWithin(size, left)) return undefined;
    left = minus(left, size);
    return text;
  };
  const annotateKept = async (span: KeptSpan): Promise<Span> => {
    const symbol = span.place && lookups++ < MAX_LOOKUPS ? await source.nameSymbol?.(span.place) : undefined;
    const code = span.unquoted && lookups++ < MAX_LOOKUPS ? await source.quoteLine?.(span.unquoted) : undefined;
    const isNew = showsFlags && span.failure !== undefined && newFailures.has(span.failure);
    const additions = [ifFitting(code), isNew && NEW_FLAG, ifFitting(symbol && `(in ${symbol})`)].filter(Boolean);
    return additions.length > 0 ? { ...span, text: span.text.replace(/$/m, () => `  ${additions.join("  ")}`) } : span;
  };
  const spans: Span[] = [];
  for (const span of reduction) {
    const mayChange = span.kind === "kept" && (span.place || span.unquoted || span.failure !== undefined);
    spans.push(mayChange ? await annotateKept(span) : span);
  }
  return spans;
}
