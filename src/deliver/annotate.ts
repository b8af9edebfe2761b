/** Adds to a reduction what the reducers cannot know: which failures are new, and what the source says at each place. */
import type { KeptSpan, Place, Reduction, Span } from "../text/reduction.ts";

export interface SourceLookups {
  /** The qualified name of the definition around a place. */
  nameSymbol?(place: Place): Promise<string | undefined>;
  /** The code at a place. */
  quoteLine?(place: Place): Promise<string | undefined>;
}

/** Each lookup may parse a file, and an agent acts on the first few. */
const MAX_LOOKUPS = 40;

export async function annotate(
  reduction: Reduction,
  newFailures: Set<string>,
  source: SourceLookups,
): Promise<Reduction> {
  let lookups = 0;
  const annotateKept = async (span: KeptSpan): Promise<Span> => {
    const symbol = span.place && lookups++ < MAX_LOOKUPS ? await source.nameSymbol?.(span.place) : undefined;
    const code = span.unquoted && lookups++ < MAX_LOOKUPS ? await source.quoteLine?.(span.unquoted) : undefined;
    const isNew = span.failure !== undefined && newFailures.has(span.failure);
    const additions = [code, isNew && "(new)", symbol && `(in ${symbol})`].filter(Boolean);
    return additions.length > 0 ? { ...span, text: span.text.replace(/$/m, () => `  ${additions.join("  ")}`) } : span;
  };
  const spans: Span[] = [];
  for (const span of reduction) {
    const mayChange = span.kind === "kept" && (span.place || span.unquoted || span.failure !== undefined);
    spans.push(mayChange ? await annotateKept(span) : span);
  }
  return spans;
}
