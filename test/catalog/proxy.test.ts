// The proxy in front of real servers from npm.

import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { expectPlanned, wordIn } from "../support/reply-limits.ts";
import { makeFolder, newClient } from "../support/thresh.ts";
import { countTokens } from "../support/tokens.ts";
import { everythingOver, hitsIn, real, scripted, serveEverything, startProxy, tool } from "./support/servers.ts";

// A real server takes half a second to start, so most tests share one proxy, and one direct connection to compare with.
const folder = makeFolder({ "notes.txt": "café\n", "a.txt": "one" });
const directFs = newClient();
let [proxy, stopProxy] = [];

beforeAll(async () => {
  const fs = real("filesystem", folder);
  const memory = { ...real("memory"), env: { MEMORY_FILE_PATH: path.join(makeFolder(), "memory.jsonl") } };
  const onEnd = (stop) => {
    stopProxy = stop;
  };
  proxy = await startProxy({ fs, memory, all: real("everything") }, { onEnd });
  await directFs.connect(new StdioClientTransport({ ...fs, stderr: "ignore" }));
  await proxy.list();
});

afterAll(() => Promise.all([stopProxy(), directFs.close()]));

test("three tools stand in for three servers, and a search leads to a call", async () => {
  const tools = await proxy.list();
  expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
    ["tool_search", true],
    ["tool_call", false],
    ["tool_read", true],
  ]);
  expect(tools[0].description).toMatch(/^fs: .*\bread_text_file\b.*\nmemory: create_entities .*\nall: echo /m);
  expect(countTokens(JSON.stringify(tools))).toBeLessThan(500);

  const found = await proxy.search({ query: "rename a file", limit: "2" });
  expect(hitsIn(found)).toEqual(["fs_move_file", expect.any(String)]);
  expect(found).not.toContain("$schema");
  expect(JSON.parse(found.split("\n")[2]).required).toEqual(["source", "destination"]);
  const [source, destination] = ["notes.txt", "moved.txt"].map((name) => path.join(folder, name));
  expect((await proxy.run("fs_move_file", { source, destination })).isError).toBe(false);
  expect(readFileSync(destination, "utf8")).toBe("café\n");

  expect(hitsIn(await proxy.search({ pattern: "fs_read_file" }))).toEqual(["fs_read_file"]);
  expect(hitsIn(await proxy.search({ pattern: "echo, read_graph" }))).toEqual(["all_echo", "memory_read_graph"]);
  expect(hitsIn(await proxy.search({ pattern: "^delete_.*s$" }))).toHaveLength(3);
  expect(hitsIn(await proxy.search({ pattern: "^memory", query: "remove a link", limit: 1 }))).toEqual([
    "memory_delete_relations",
  ]);
  expect(await proxy.search({ pattern: "^memory", limit: 8 })).toMatch(/^\(1 more tool; .*memory_open_nodes\)$/m);
  expect(await proxy.search({ pattern: "all_echo" })).toContain('usage notes: search with pattern "all"');
  expect(await proxy.search({ pattern: "all" })).toMatch(/Usage notes of server all:\)\n {2}# Everything Server/);
  expect(await proxy.search({})).toContain("memory (9 tools): create_entities");
});

test("tool_read runs only tools that are marked read-only", async () => {
  const { call } = proxy;
  const read = await call("tool_read", { name: "fs_read_text_file", arguments: { path: path.join(folder, "a.txt") } });
  expect(read).toEqual({ text: "one", isError: false });
  const input = { path: path.join(folder, "b.txt"), content: "two" };
  for (const name of ["fs_write_file", "write_file", "fs.write-file"]) {
    expect(await call("tool_read", { name, arguments: input })).toEqual({
      text: "fs_write_file is not marked read-only. Run it with tool_call.",
      isError: true,
    });
  }
  expect(existsSync(input.path)).toBe(false);
});

test("a wrong call is an error that says what to do", async () => {
  const { call, run } = proxy;
  const wrong = await run("all_get-sum", { a: "one", bb: 2 });
  expect(wrong.isError).toBe(true);
  expect(wrong.text).toMatch(/^Invalid arguments: b is required \(you sent bb\); a must be number\.\nall_get-sum/);
  expect(JSON.parse(wrong.text.split("\n").at(-1)).required).toEqual(["a", "b"]);
  expect((await run("all_get-sum", '{"a": 1, "b": 2}')).text).toContain("is 3");
  for (const [name, input, message] of [
    ["tool_call", { name: "all_ecko" }, /^Unknown tool all_ecko\. Did you mean all_echo/],
    ["tool_call", { name: "get-summ" }, /Did you mean all_get-sum/],
    ["tool_call", {}, /name is required/],
    [
      "tool_call",
      { name: "all_echo", message: "hi" },
      /Unknown argument message\. tool_call takes name, and arguments/,
    ],
    ["tool_call", { name: "all_echo", arguments: [1] }, /arguments must be an object/],
    ["tool_search", { pattern: "get-(" }, /invalid regular expression \(Unterminated group\)/],
    ["tool_search", { pattern: "^(.*.*)*(.*.*)*!$" }, /pattern took too long/],
    ["tool_search", { query: "x".repeat(1e6) }, /query is over 2000 characters/],
    ["tool_search", { query: "a", limit: 0 }, /limit must be an integer above 0/],
    ["tool_search", { q: "a" }, /Unknown argument q/],
  ]) {
    expect(await call(name, input)).toEqual({ text: expect.stringMatching(message), isError: true });
  }
  expect((await call("tool_search", { pattern: "ecko" })).text).toBe("No tool matches. Near names: all_echo.");
});

test("images, structured results, errors and progress arrive as the server sent them", async () => {
  const [all, [clientEnd, serverEnd]] = [newClient(), InMemoryTransport.createLinkedPair()];
  await serveEverything(serverEnd);
  await all.connect(clientEnd);
  for (const [server, client, name, input] of [
    ["all", all, "get-tiny-image", {}],
    ["all", all, "get-structured-content", { location: "Chicago" }],
    ["all", all, "get-resource-links", { count: 2 }],
    ["fs", directFs, "read_text_file", { path: path.join(folder, "missing") }],
  ]) {
    const proxied = await proxy.client.callTool({
      name: "tool_call",
      arguments: { name: `${server}_${name}`, arguments: input },
    });
    expect(proxied).toEqual(await client.callTool({ name, arguments: input }));
    expect(proxied.isError ?? false).toBe(server === "fs");
  }
  const onprogress = vi.fn();
  await proxy.run("all_trigger-long-running-operation", { duration: 0.06, steps: 3 }, { onprogress });
  expect(onprogress.mock.calls.slice(0, 2)).toEqual([[{ progress: 1, total: 3 }], [{ progress: 2, total: 3 }]]);
});

test("alwaysLoad lists a tool unchanged, and allow and deny hold everywhere", async () => {
  const entry = real("filesystem", makeFolder());
  const proxy = await startProxy(
    {
      fs: { ...entry, deny: ["write_*", "fs_edit_file"] },
      memory: { ...scripted({ tools: ["create_entities", "read_graph"] }).entry, allow: ["read_graph"] },
    },
    { settings: { alwaysLoad: ["fs_list_allowed_directories", "fs_write_file"] } },
  );
  const [search, , , ...loaded] = await proxy.list();
  const original = (await directFs.listTools()).tools.at(-1);
  expect(loaded).toEqual([{ ...original, name: "fs_list_allowed_directories", _meta: expect.anything() }]);
  expect((await proxy.call("fs_list_allowed_directories")).text).toContain(entry.args[1]);
  expect(search.description + (await proxy.search({ pattern: ".", limit: 99 }))).not.toMatch(
    /write_file|edit_file|create_entities/,
  );
  const input = { path: path.join(entry.args[1], "a"), content: "" };
  expect((await proxy.run("fs_write_file", input)).text).toContain("not allowed by the proxy's config");
  expect((await proxy.run("write_file", input)).isError).toBe(true);
  expect((await proxy.call("fs_write_file", input)).isError).toBe(true);
  expect(existsSync(input.path)).toBe(false);
  expect((await proxy.run("memory_read_graph")).isError).toBe(false);
});

test("mode descriptions lists every tool with its schema and first sentence", async () => {
  const entry = real("filesystem", makeFolder());
  const proxy = await startProxy({ fs: entry }, { settings: { mode: "descriptions" } });
  const [tools, originals] = [await proxy.list(), (await directFs.listTools()).tools];
  expect(tools.map(({ name, inputSchema }) => [name, inputSchema])).toEqual(
    originals.map(({ name, inputSchema }) => [`fs_${name}`, inputSchema]),
  );
  expect(tools.find(({ name }) => name === "fs_move_file").description).toBe("Move or rename files and directories.");
  expect((await proxy.call("fs_list_allowed_directories")).isError).toBe(false);
});

test("a server gets the host's roots, as it would directly", async () => {
  const folder = makeFolder();
  const client = newClient("host", { roots: {} });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(folder).href }] }));
  const { run } = await startProxy({ fs: real("filesystem") }, { client });
  await vi.waitFor(async () => expect((await run("fs_list_allowed_directories")).text).toContain(folder), 30_000);
});

test.for([
  ["http", "streamableHttp"],
  ["sse", "sse"],
  ["remote", "sse"],
])("type %s reaches a server on %s, with headers on every request", async ([type, transport]) => {
  const { url, requests } = await everythingOver(transport);
  const entry = { type, url, headers: { Authorization: "Bearer {env:KEY}" } };
  const { run } = await startProxy({ web: entry }, { env: { KEY: "opensesame" } });
  expect((await run("web_echo", { message: "say opensesame" })).text).toBe("Echo: say [redacted KEY]");
  expect([...new Set(requests.map(({ headers }) => headers.authorization))]).toEqual(["Bearer opensesame"]);
});

test.for(["streamableHttp", "sse"])(
  "a server on %s that dies ends its calls, and is used again once back",
  async (transport) => {
    const first = await everythingOver(transport);
    const { run } = await startProxy({ web: { url: first.url } });
    const cut = await run(
      "web_trigger-long-running-operation",
      { duration: 20, steps: 1000 },
      { onprogress: first.stop },
    );
    expect(cut).toEqual({ text: expect.stringContaining("Server web failed during the call"), isError: true });
    expect((await run("web_echo", { message: "a" })).text).toContain("cannot be reached (ECONNREFUSED)");
    await everythingOver(transport, first.port);
    expect((await run("web_echo", { message: "b" })).text).toBe("Echo: b");
  },
);

test("the proxy's own replies fit the client's limit", async () => {
  const described = (n, length) => tool(`${wordIn("latin", n, 40)}${n}`, { description: wordIn("chinese", n, length) });
  const strict = { ...described(0, 5000), name: "strict", inputSchema: { type: "object", required: ["order"] } };
  const tools = [strict, ...Array.from({ length: 300 }, (_, n) => described(n, 400))];
  const shop = scripted({ tools, instructions: wordIn("chinese", 0, 7000) }).entry;
  const proxy = await startProxy({ shop }, { client: newClient("Visual Studio Code") });
  const replies = [
    [await proxy.search({}), /301 tools.* \.\.\.$/],
    [await proxy.search({ pattern: "shop", limit: 50 }), /more tools; pass names.*Usage notes.*\[cut\]$/s],
    [await proxy.search({ pattern: "shop_strict" }), /"required".*\[cut: too long/s],
    [(await proxy.run("shop_strict", {})).text, /^Invalid arguments.*"required".*\[cut: too long/s],
  ];
  for (const [text, pattern] of replies) {
    expectPlanned(text, "Visual Studio Code");
    expect(text).toMatch(pattern);
  }
});
