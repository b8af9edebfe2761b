/** Answers `tool_search` over the fleet's present catalog, with the embedding model if the settings switch it on. */

import { type Embedder, openEmbedder } from "../../search/embeddings/embedder.ts";
import { minus, type Size, sizeOfRow } from "../../text/size.ts";
import { messageOf } from "../../text/user-error.ts";
import type { CatalogTool } from "./catalog.ts";
import { type Fleet, waitAtMost } from "./fleet.ts";
import { fuse, rankToolsByWords, ToolVectors } from "./rank.ts";
import {
  describeHits,
  describeServers,
  matchPattern,
  nearTools,
  type ToolSearchRequest,
  toolsNamed,
} from "./search.ts";

/** Enough to load the model and embed a few hundred tools, though not to download it. */
const MODEL_WAIT_MS = 15_000;

export class Finder {
  readonly #fleet: Fleet;
  readonly #usesModel: boolean;
  #model?: Promise<ToolVectors>;
  #embedder?: Embedder;

  constructor(fleet: Fleet, usesModel: boolean) {
    this.#fleet = fleet;
    this.#usesModel = usesModel;
  }

  async search(request: ToolSearchRequest, room: Size): Promise<string> {
    await this.#fleet.refreshed();
    const { tools, upstreams } = this.#fleet;
    const { query, pattern } = request;
    const notes: string[] = [];
    const withNotes = (write: (room: Size) => string[]) => {
      const all = [...notes, ...this.#fleet.reportAndRestart()];
      return [...write(minus(room, sizeOfRow(all.join("\n")))), ...all].join("\n");
    };
    if (!query && !pattern) return withNotes((left) => describeServers(upstreams, tools, left));

    const found = pattern ? matchPattern(tools, pattern) : { tools: [], isList: false };
    if (query) {
      const ranked = [...toolsNamed(tools, query), ...(await this.#rank(tools, query, notes))];
      found.tools = [...new Set([...ranked.filter((tool) => !pattern || found.tools.includes(tool)), ...found.tools])];
    }
    if (found.tools.length > 0) return withNotes((left) => describeHits(found, request, upstreams, left));
    const near = nearTools(tools, pattern ?? query ?? "");
    const next =
      near.length > 0 ? `Near names: ${near.join(", ")}.` : "Try other words, or no arguments for every name.";
    return withNotes(() => [`No tool matches. ${next}`]);
  }

  close(): void {
    this.#embedder?.close();
  }

  async #rank(tools: CatalogTool[], query: string, notes: string[]): Promise<CatalogTool[]> {
    const byWords = rankToolsByWords(tools, query);
    if (!this.#usesModel) return byWords;
    this.#model ??= openEmbedder().then((embedder) => {
      this.#embedder = embedder;
      return new ToolVectors(embedder);
    });
    try {
      const ranking = this.#model.then((vectors) => vectors.rank(tools, query));
      const byMeaning = await waitAtMost(MODEL_WAIT_MS, ranking);
      if (byMeaning) return fuse(byWords, byMeaning);
      notes.push("(Ranked by words only: the embedding model is still loading.)");
    } catch (error) {
      // The user may install or repair the add-on while we run.
      if (!this.#embedder) this.#model = undefined;
      notes.push(`(Ranked by words only: ${messageOf(error)})`);
    }
    return byWords;
  }
}
