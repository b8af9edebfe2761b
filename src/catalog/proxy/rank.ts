/** Orders tools by how well they fit an intent: by words, and by meaning too where the embedding model is on. */
import { Bm25Index, type Field } from "../../search/bm25.ts";
import { type Embedder, similarity } from "../../search/embeddings/embedder.ts";
import { fuseRankings } from "../../search/fuse.ts";
import { termsOf, wordsOf } from "../../search/terms.ts";
import { isRecord, valueAt } from "../../system/values.ts";
import { firstSentence } from "../definitions.ts";
import { withDoubles } from "../exact-numbers.ts";
import type { CatalogTool } from "./catalog.ts";
import { relatedTerms } from "./related-words.ts";

const WEIGHTS = { name: 3, summary: 2, server: 1, description: 1, parameters: 0.5, relatedWord: 0.6 };
/** Low, so that the first few of either ranking make the top five. The proxy benchmark's own queries set it. */
const FUSION_DAMPING = 3;
/** Below this cosine, a tool has nothing to do with the query. */
const MIN_SIMILARITY = 0.15;

/** The names, descriptions and choices of a schema's parameters. Shared `$defs` say little about one tool. */
function parameterTexts(schema: unknown): string[] {
  if (Array.isArray(schema)) return schema.flatMap(parameterTexts);
  if (!isRecord(schema)) return typeof schema === "string" ? [schema] : [];
  const properties = isRecord(schema.properties) ? Object.entries(schema.properties) : [];
  return parameterTexts([properties, schema.description, schema.enum, schema.items, schema.anyOf, schema.oneOf]);
}

function searchFieldsOf({ server, definition }: CatalogTool): Field[] {
  const { name, description = "", inputSchema } = definition;
  const summary = firstSentence(description);
  const title = definition.title ?? definition.annotations?.title ?? "";
  return [
    { terms: termsOf(name), weight: WEIGHTS.name },
    { terms: termsOf(server), weight: WEIGHTS.server },
    { terms: termsOf(summary), weight: WEIGHTS.summary - WEIGHTS.description },
    { terms: termsOf(`${title} ${description}`), weight: WEIGHTS.description },
    { terms: [...new Set(termsOf(parameterTexts(withDoubles(inputSchema)).join(" ")))], weight: WEIGHTS.parameters },
  ];
}

/** Two views of a tool, what it does and what it takes. Their mean ranks better than either. */
function embeddingTexts({ name, definition: { description = "", inputSchema } }: CatalogTool): [string, string] {
  const spaced = (identifier: string) => wordsOf(identifier).join(" ");
  const parameters = Object.entries(inputSchema.properties ?? {}).map(
    ([key, schema]) => `${spaced(key)} ${firstSentence(String(valueAt(schema, ["description"]) ?? ""))}`,
  );
  return [`${spaced(name)}: ${description}`, `${spaced(name)}: ${firstSentence(description)} ${parameters.join(", ")}`];
}

/** Each text is embedded once, however often the catalog changes. */
export class ToolVectors {
  readonly #embedder: Embedder;
  readonly #vectors = new Map<string, Promise<Float32Array>>();

  constructor(embedder: Embedder) {
    this.#embedder = embedder;
  }

  #vectorsOf(texts: string[]): Promise<Float32Array[]> {
    const missing = [...new Set(texts)].filter((text) => !this.#vectors.has(text));
    if (missing.length > 0) {
      const batch = this.#embedder.embed(missing);
      batch.catch(() => missing.map((text) => this.#vectors.delete(text)));
      for (const [index, text] of missing.entries()) {
        const vector = batch.then((vectors) => vectors[index] as Float32Array);
        this.#vectors.set(text, vector);
      }
    }
    return Promise.all(texts.map((text) => this.#vectors.get(text) as Promise<Float32Array>));
  }

  async rank(tools: readonly CatalogTool[], query: string): Promise<CatalogTool[]> {
    const texts = tools.flatMap(embeddingTexts);
    const [vectors, wanted] = await Promise.all([this.#vectorsOf(texts), this.#embedder.embedQuery(query)]);
    const cosine = (index: number) => similarity(wanted, vectors[index] as Float32Array);
    return tools
      .map((tool, index) => ({ tool, score: (cosine(2 * index) + cosine(2 * index + 1)) / 2 }))
      .filter(({ score }) => score >= MIN_SIMILARITY)
      .sort((first, second) => second.score - first.score)
      .map(({ tool }) => tool);
  }
}

const indexes = new WeakMap<readonly CatalogTool[], Bm25Index<CatalogTool>>();

/** Each word of the query counts once for a tool: as itself, or for less as the related word that fits best. */
export function rankToolsByWords(tools: readonly CatalogTool[], query: string): CatalogTool[] {
  const index = indexes.get(tools) ?? new Bm25Index(tools, searchFieldsOf);
  indexes.set(tools, index);
  const totals = new Map<CatalogTool, number>();
  for (const term of new Set(termsOf(query))) {
    const best = new Map<CatalogTool, number>();
    for (const each of [term, ...relatedTerms(term)]) {
      const weight = each === term ? 1 : WEIGHTS.relatedWord;
      for (const { item, score } of index.search([each])) best.set(item, Math.max(best.get(item) ?? 0, weight * score));
    }
    for (const [tool, score] of best) totals.set(tool, (totals.get(tool) ?? 0) + score);
  }
  return [...totals].sort(([, first], [, second]) => second - first).map(([tool]) => tool);
}

export function fuse(byWords: readonly CatalogTool[], byMeaning: readonly CatalogTool[]): CatalogTool[] {
  return fuseRankings([{ items: byMeaning }, { items: byWords }], FUSION_DAMPING).map(({ item }) => item);
}
