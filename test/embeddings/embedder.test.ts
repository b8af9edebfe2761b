import { beforeAll, expect, test } from "vitest";
import { openEmbedder, similarity } from "../../src/search/embeddings/embedder.ts";
import { installEmbeddings } from "../support/embeddings.ts";

beforeAll(installEmbeddings);

test("texts of like meaning get near unit vectors, whatever their length", async () => {
  const embedder = await openEmbedder();
  const texts = ["delete a folder", "remove the directory", "bake a cake", "", "word ".repeat(50_000)];
  const vectors = await embedder.embed(texts);
  for (const vector of vectors) expect([vector.length, similarity(vector, vector).toFixed(3)]).toEqual([384, "1.000"]);
  expect(similarity(vectors[0], vectors[1])).toBeGreaterThan(0.6);
  expect(similarity(vectors[0], vectors[2])).toBeLessThan(0.3);
  embedder.close();
});

test("a query's vector is cached, and a closed embedder starts again", async () => {
  const embedder = await openEmbedder();
  const first = await embedder.embedQuery("open a file");
  embedder.close();
  expect(await embedder.embedQuery("open a file")).toBe(first);
  expect(await embedder.embed(["open a file"])).toEqual([first]);
  embedder.close();
});
