import { beforeAll, expect, test } from "vitest";
import { hitsIn, real, startBuiltProxy } from "../catalog/support/servers.ts";
import { installEmbeddings } from "../support/embeddings.ts";
import { makeFolder } from "../support/thresh.ts";

beforeAll(installEmbeddings);

const servers = () => ({ fs: real("filesystem", makeFolder()), memory: real("memory"), all: real("everything") });

test("the model finds a tool that shares no word with the query", async () => {
  const plain = await startBuiltProxy(servers(), { env: { XDG_CONFIG_HOME: makeFolder() } });
  const { search } = await startBuiltProxy(servers());
  const query = "arithmetic";
  expect(hitsIn(await plain.search({ query }))).toEqual([]);
  expect(hitsIn(await search({ query }))[0]).toBe("all_get-sum");
  expect(hitsIn(await search({ query: "read_graph" }))[0]).toBe("memory_read_graph");
});

test("with the setting on and the add-on gone, words still rank, and the reply says so", async () => {
  const { search } = await startBuiltProxy(servers(), { env: { THRESH_EMBEDDINGS_DIR: makeFolder() } });
  const text = await search({ query: "rename a file" });
  expect(hitsIn(text)[0]).toBe("fs_move_file");
  expect(text).toMatch(/Ranked by words only: .*thresh embeddings install/);
});
