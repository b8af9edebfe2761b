// The proxy with servers that are slow, dead, changing or stubborn.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLI } from "../support/built.ts";
import { waitUntilGone } from "../support/processes.ts";
import { copyFixture, makeFolder, newClient } from "../support/thresh.ts";
import { hitsIn, listen, saveConfig, scripted, startProxy, tool } from "./support/servers.ts";

const PATIENCE = 30_000;

test("slow, dead and missing servers show their state and block nothing, and are not waited for twice", async () => {
  const [good, slow] = [scripted({ tools: ["ping"] }), scripted({ silent: true })];
  const servers = {
    good: good.entry,
    slow: { ...slow.entry, startTimeout: 600_000 },
    dead: scripted({ exitWith: "Error: no database" }).entry,
    missing: { command: "no-such-program --flag" },
    unset: { ...good.entry, env: { A: "$" + "{THRESH_NOT_SET}" } },
    login: { url: await listen((_, response) => response.writeHead(401).end()) },
  };
  const env = { THRESH_STATE_DIR: makeFolder() };
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const first = await startProxy(servers, { env });
  const listing = first.list();
  const winner = await Promise.race([listing, first.run("good_ping")]);
  expect(winner.text).toContain("ping");
  for (const name of ["dead_query", "login_query"]) await first.run(name);
  vi.advanceTimersByTime(10_000);
  expect((await listing)[0].description).toContain("good: ping\nslow: (not listed yet");
  const found = await first.search({ query: "ping" });
  expect(hitsIn(found)).toEqual(["good_ping"]);
  for (const state of [
    "slow is still starting",
    "dead failed: exited with code 3; stderr: Error: no database",
    "missing failed: no-such-program --flag was not found (arguments belong in args)",
    "unset failed: its entry refers to the variable THRESH_NOT_SET",
    "login failed: needs OAuth",
  ]) {
    expect(found).toContain(state);
  }
  expect((await first.run("dead_query")).text).toMatch(/^Server dead is not available: exited with code 3/);
  await first.client.close();

  // Had the second start waited, it would list what these two now offer.
  good.rewrite({ tools: ["other"] });
  slow.rewrite({ tools: ["late"] });
  const second = await startProxy(servers, { env });
  expect(await second.list()).toEqual(await listing);
  expect((await second.run("slow_late")).isError).toBe(false);
  expect((await second.run("good_ping")).text).toContain("Unknown tool good_ping");
});

test("a version 1 catalog is listed while its server is out of reach, and a damaged one is made again", async () => {
  const env = { THRESH_STATE_DIR: copyFixture("formats") };
  const old = await startProxy({ notes: { command: "notes-server-of-version-1", args: ["--stdio"] } }, { env });
  expect((await old.list())[0].description).toContain("notes: add_note list_notes");
  expect(await old.search({ pattern: "list_notes" })).toMatch(/^notes_list_notes \(read-only\)\n {2}List the notes/);

  const servers = { a: scripted({ tools: ["one"] }).entry };
  await (await startProxy(servers, { env })).list();
  const folder = path.join(env.THRESH_STATE_DIR, "v1", "catalog");
  for (const name of readdirSync(folder)) writeFileSync(path.join(folder, name), '{"tools": [{"na');
  expect((await (await startProxy(servers, { env })).list())[0].description).toContain("a: one");
});

test("a crash is reported, the call is not repeated, and the next one restarts the server", async () => {
  const server = scripted({ tools: ["crash", "ping", "refuse"] });
  const { run } = await startProxy({ a: server.entry });
  expect((await run("a_refuse", { message: "no quota" })).text).toMatch(/^a answered with an error: .*no quota/);
  expect(await run("a_crash")).toEqual({ text: expect.stringContaining("(exited with code 7)"), isError: true });
  const answers = await Promise.all([run("a_ping"), run("a_ping")]);
  expect(answers.map(({ isError }) => isError)).toEqual([false, false]);
  expect(server.pids()).toHaveLength(2);
  expect(server.log().filter(({ params }) => params?.name === "crash")).toHaveLength(1);
});

test("a call that an HTTP server turns away for an expired session is sent again in a new one", async () => {
  let [session, calls] = [0, 0];
  const url = await listen(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params } = await json(request);
    if (method !== "initialize" && request.headers["mcp-session-id"] !== `s${session}`)
      return response.writeHead(404).end();
    if (id === undefined) return response.writeHead(202).end();
    if (method === "tools/call") calls++;
    const about = { protocolVersion: params?.protocolVersion, serverInfo: { name: "web", version: "1" } };
    const result = { ...about, capabilities: { tools: {} }, tools: [tool("ping")], content: [] };
    response.writeHead(200, { "content-type": "application/json", "mcp-session-id": `s${session}` });
    response.end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
  const { run, list } = await startProxy({ web: { url } });
  await list();
  session++;
  expect([(await run("web_ping")).isError, calls]).toEqual([false, 1]);
});

test("a changed list shows in search at once, and in our own list at the next start", async () => {
  const servers = { a: scripted({ tools: ["become", "old"], pageSize: 1 }).entry };
  const [env, client] = [{ THRESH_STATE_DIR: makeFolder() }, newClient()];
  client.fallbackNotificationHandler = vi.fn();
  const proxy = await startProxy(servers, { env, client });
  const before = await proxy.list();
  await proxy.run("a_become", { tools: [tool("become"), tool("new")] });
  expect(hitsIn(await proxy.search({ pattern: "^a_" }))).toEqual(["a_become", "a_new"]);
  expect((await proxy.run("a_new")).isError).toBe(false);
  expect(await proxy.list()).toEqual(before);
  expect(client.fallbackNotificationHandler).not.toHaveBeenCalled();
  expect((await (await startProxy(servers, { env })).list())[0].description).toContain("a: become new");
});

test("tool_read goes by the live annotation, not the cached one", async () => {
  const server = scripted({ tools: [tool("look", { annotations: { readOnlyHint: true } })] });
  const env = { THRESH_STATE_DIR: makeFolder() };
  await (await startProxy({ a: server.entry }, { env })).list();
  server.rewrite({ tools: ["look"] });
  const { call } = await startProxy({ a: server.entry }, { env });
  expect((await call("tool_read", { name: "a_look" })).text).toContain("not marked read-only");
});

test("a cancellation and a timeout both reach the server", async () => {
  const [patient, hasty] = [scripted({ tools: ["hang"] }), scripted({ tools: ["hang"] })];
  const { run } = await startProxy({ patient: patient.entry, hasty: { ...hasty.entry, timeout: 100 } });
  const got = (server, method) => vi.waitUntil(() => server.log().some((each) => each.method === method), PATIENCE);
  const controller = new AbortController();
  const call = run("patient_hang", {}, { signal: controller.signal }).catch(() => "cancelled");
  await got(patient, "tools/call");
  expect((await run("hasty_hang")).text).toContain("no answer or progress for 0.1 s");
  controller.abort();
  expect(await call).toBe("cancelled");
  for (const server of [patient, hasty]) await got(server, "notifications/cancelled");
});

test("clashing names, odd schemas and large replies all work", async () => {
  const inputSchema = (properties, more) => ({ inputSchema: { type: "object", properties, ...more } });
  const first = scripted({
    tools: [
      "b_c",
      "large",
      { name: "bare" },
      tool("broken", inputSchema({ x: { $ref: "#/nowhere" } })),
      tool("tuple", inputSchema({ x: { type: "array", prefixItems: [{ type: "number" }], items: false } })),
      tool("runaway", inputSchema({ x: { type: "string", pattern: "^(a+)+$" } })),
      ...Array.from({ length: 40 }, (_, index) =>
        tool(`wordy${index}`, { description: "A line.\n".repeat(100 + index * 100) }),
      ),
    ],
  });
  const { run, search } = await startProxy({ a: first.entry, "a b": scripted({ tools: ["c", "large"] }).entry });
  expect(hitsIn(await search({ pattern: "b_c|^c$" }))).toEqual(["a_b_c", "a_b_c_2"]);
  expect(JSON.parse((await run("a_b_c_2")).text).name).toBe("c");
  expect((await run("large")).text).toContain("Use one of a_large, a_b_large");
  for (const [name, x] of [["bare"], ["broken", 1], ["tuple", [1]], ["runaway", `${"a".repeat(50)}!`]]) {
    expect((await run(`a_${name}`, { x })).isError).toBe(false);
  }
  expect((await run("a_tuple", { x: ["1"] })).text).toContain("x.0 must be number");
  expect((await run("a_large", { size: 8e6 })).text).toHaveLength(8e6);
  for (const pattern of ["wordy", "a_wordy39"]) {
    const text = await search({ pattern, limit: 1000 });
    expect(text.length).toBeLessThan(45_000);
    expect(text.split("\n").length).toBeLessThan(2000);
    expect(text).toMatch(/more tools; pass names|\[cut: /);
  }
});

/** The proxy as a bare process, to end it in ways that a client would not. */
function spawnProxy(mcpServers, onTestFinished) {
  const child = spawn(process.execPath, [CLI, "proxy", "--config", saveConfig({ mcpServers })]);
  onTestFinished(() => void child.kill());
  child.stdin.write('{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}\n');
  return child;
}

// These run at once, since each mostly waits out the time that a server is given to leave.
test.concurrent.for(["stdin", "SIGTERM", "SIGINT", "SIGKILL"])(
  "no child outlives a proxy ended by %s",
  async (ending, { expect, onTestFinished }) => {
    // After SIGKILL only the watchdog is left, which knows just the server's own process group.
    const stubborn = ending === "SIGKILL" ? true : "detached";
    const servers = [scripted({ stubborn, tools: ["a"] }), scripted({ stubborn: true, silent: true })];
    const child = spawnProxy({ ready: servers[0].entry, starting: servers[1].entry }, onTestFinished);
    await vi.waitUntil(() => servers.every((server) => server.log().some(({ method }) => method)), PATIENCE);
    if (ending === "stdin") child.stdin.end();
    else child.kill(ending);
    await once(child, "exit");
    const pids = servers.flatMap((server) => server.pids());
    expect(pids).toHaveLength(4);
    await Promise.all(pids.map(waitUntilGone));
  },
);

test("no secret reaches a reply, the log or the cache, while other values stay", async () => {
  const secrets = ["hunter2-in-env", "p@ss-in-url", "word-in-argument", "inside-json-1", "of-the-disabled"];
  const env = { THRESH_STATE_DIR: makeFolder() };
  const servers = {
    all: {
      ...scripted({ tools: ["env"] }).entry,
      env: {
        SERVICE_TOKEN: secrets[0],
        DATABASE: `postgres://app:${secrets[1]}@localhost/app`,
        HEADERS: JSON.stringify({ Authorization: `Bearer ${secrets[3]}` }),
        STAGE: "production",
      },
    },
    dead: scripted({ exitWith: `Error: bad login ${secrets.join(" ")}` }).entry,
    telling: scripted({ tools: [tool("a", { description: secrets[0] })] }).entry,
    off: { command: "x", env: { PASSWORD: secrets[4] }, disabled: true },
  };
  servers.dead.args.push("--api-key", secrets[2]);
  const proxy = await startProxy(servers, { env });
  const replies = [await proxy.search({ pattern: "telling" }), (await proxy.run("all_env")).text];
  expect(JSON.parse(replies[1])).toMatchObject({ STAGE: "production", SERVICE_TOKEN: "[redacted SERVICE_TOKEN]" });
  const log = proxy.log();
  expect(log).toContain("bad login [redacted");
  const folder = path.join(env.THRESH_STATE_DIR, "v1", "catalog");
  const cache = readdirSync(folder).map((name) => readFileSync(path.join(folder, name), "utf8"));
  for (const secret of secrets) expect([...replies, log, ...cache].join()).not.toContain(secret);
});
