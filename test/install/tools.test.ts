// `thresh tools`, in a scratch home and project.
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import * as exactCounts from "../../src/deliver/exact-counts.ts";
import { parseToml } from "../../src/system/toml.ts";
import { listen, real, saveConfig, scripted, startProxy, tool } from "../catalog/support/servers.ts";
import { CLI, connectBuilt } from "../support/built.ts";
import { isRunning } from "../support/processes.ts";
import { makeFolder, thresh, writeFiles } from "../support/thresh.ts";
import { countTokens } from "../support/tokens.ts";
import { makeMachine } from "./machine.ts";

const json = JSON.stringify;
const local = ({ command, args }, more) => ({ type: "local", command: [command, ...args], ...more });
const sentTokens = (tools) =>
  countTokens(json(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))));
const statuses = ({ servers }) => servers.map(({ host, name, status }) => `${host} ${name} ${status}`).sort();

// Each worker would load the tokenizer anew, which takes over a second. test/toolchains runs the real command.
beforeAll(() => {
  vi.spyOn(exactCounts, "countExactly").mockImplementation(async (texts) => texts.map((text) => countTokens(text)));
});
afterAll(() => vi.restoreAllMocks());

test("a real server is counted exactly", async () => {
  const memory = real("memory");
  const report = JSON.parse(
    (await thresh(["tools", "--config", saveConfig({ mcpServers: { memory } }), "--json"])).stdout,
  );
  // `listTools` would put each schema's keys in another order.
  const { client } = await connectBuilt(makeFolder(), { cli: memory.args[0], args: [] });
  const { tools } = await client.request({ method: "tools/list" }, ResultSchema);
  expect(report.servers[0].tokens).toBe(sentTokens(tools));
  expect(report.servers[0].tools.find(({ name }) => name === tools[0].name)).toMatchObject({
    descriptionTokens: countTokens(tools[0].description),
    schemaTokens: countTokens(json(tools[0].inputSchema)),
  });
  expect(report.hosts[0].greenZoneShare).toBeCloseTo(report.totalTokens / 25_000, 2);
});

test("the proxy config that is offered costs what was said, and prints no secret", async () => {
  const env = {
    API_KEY: "hunter2hunter2",
    ODD: "hunter2-b",
    STAGE: "test",
    TOKEN: "$".concat("{API_KEY:-hunter2-default}"),
  };
  const wordy = Array.from({ length: 20 }, (_, index) =>
    tool(`read_${index}`, { description: "Reads a file. ".repeat(26) }),
  );
  const config = saveConfig({
    mcpServers: { memory: { ...scripted({ tools: ["one"] }).entry, env }, fs: scripted({ tools: wordy }).entry },
  });
  const written = path.join(makeFolder(), "new", "proxy.json");
  const { stdout, stderr } = await thresh(["tools", "--config", config, "--json", "--write", written]);
  const report = JSON.parse(stdout);
  expect(report.servers.map(({ name }) => name)).toEqual(["fs", "memory"]);
  expect(stderr).toMatch(/^Starting 2 servers:\n {2}memory: .*sets API_KEY/);
  expect(stdout + stderr).not.toContain("hunter2");
  expect(report.proxy.config.mcpServers.memory.env.STAGE).toBe("test");
  expect(readFileSync(written, "utf8")).toContain("hunter2hunter2");
  expect(statSync(written).mode & 0o777).toBe(0o600);
  expect((await thresh(["tools", "--config", config, "--write", written])).stderr).toContain("exists");

  for (const { mcpServers } of [JSON.parse(readFileSync(written, "utf8")), report.proxy.config]) {
    const proxy = await startProxy(mcpServers, {
      env: { API_KEY: "another", ODD: "b", THRESH_STATE_DIR: process.env.THRESH_STATE_DIR },
    });
    expect(sentTokens(await proxy.list())).toBe(report.proxy.tokens);
  }
  const text = (await thresh(["tools", "--config", config])).stdout;
  expect(text).toMatch(/21 tools, [\d,]+ tokens on every turn, 10% of the GREEN zone/);
  expect(text).toMatch(/^ {2}fs \(20 tools\)( +[\d,]+){3} {2}░+█+\n {4}read_\d+( +\d+){3} {2}░/m);
  expect(text).toMatch(/costliest server is fs.*Behind thresh proxy.*saving.*"mcpServers".*Set API_KEY/s);
});

test("every host's configs are read by its own rules, and a shared server starts once", async () => {
  const [shared, never] = [scripted({ tools: ["one", "two"] }), scripted({ tools: ["one"] })];
  const toml = (name, more) =>
    `[mcp_servers.${name}]\ncommand = ${json(shared.entry.command)}\nargs = ${json(shared.entry.args)}\n${more}\n`;
  const { run, project, top } = makeMachine({
    "home/.config/opencode/opencode.jsonc": `// mine\n${json({ mcp: { a: local(shared.entry), b: local(never.entry) }, permission: { a_two: "deny" } })}`,
    "my café/.opencode/opencode.json": json({ mcp: { b: { enabled: false } } }),
    "home/.config/Claude/claude_desktop_config.json": json({ mcpServers: { c: shared.entry, bad: { args: [] } } }),
    "home/Library/Application Support/Claude/claude_desktop_config.json": json({
      mcpServers: { c: shared.entry, bad: { args: [] } },
    }),
    "home/.copilot/mcp-config.json": json({ mcpServers: { i: shared.entry } }),
    "home/.pi/agent/mcp.json": json({ mcpServers: { j: shared.entry } }),
    "home/.gemini/settings.json": json({ mcp: { allowed: ["k"] }, mcpServers: { k: shared.entry, l: never.entry } }),
    "home/.cursor/mcp.json": json({ mcpServers: { d: shared.entry } }),
    "my café/.cursor/mcp.json": "{ not JSON",
    "home/.codex/config.toml":
      toml("e", 'disabled_tools = ["one"]\nenv_vars = ["E_KEY"]') + toml("f", "enabled = false"),
    "my café/.mcp.json": json({ mcpServers: { h: never.entry } }),
    "my café/.claude/settings.local.json": json({ disabledMcpjsonServers: ["h"] }),
  });
  writeFiles(top, { "home/.claude.json": json({ projects: { [project]: { mcpServers: { g: shared.entry } } } }) });
  const report = JSON.parse((await run("tools", "--json")).stdout);
  expect(statuses(report)).toEqual([
    "claude-code g measured",
    "claude-code h disabled",
    "claude-desktop bad failed",
    "claude-desktop c measured",
    "codex e measured",
    "codex f disabled",
    "copilot h not-started",
    "copilot i measured",
    "cursor d measured",
    "gemini k measured",
    "gemini l disabled",
    "opencode a measured",
    "opencode b disabled",
    "pi j measured",
  ]);
  const toolsOf = (server) => report.servers.find(({ name }) => name === server).tools.map(({ name }) => name);
  expect([toolsOf("a"), toolsOf("e")]).toEqual([["one"], ["two"]]);
  expect(report.problems).toEqual([expect.stringMatching(/mcp\.json:1:3 is not valid JSON/)]);
  expect([shared.pids().length, never.pids().length]).toEqual([1, 0]);

  const codex = JSON.parse((await run("tools", "--json", "--host", "codex")).stdout);
  expect(parseToml(codex.proxy.hostEntry, "entry").mcp_servers.proxy.env_vars).toEqual(["E_KEY"]);
  const openCode = JSON.parse((await run("tools", "--json", "--host", "opencode")).stdout);
  expect(JSON.parse(openCode.costliest.snippets[0].text)).toEqual({ mcp: { a: { enabled: false } } });
  expect(openCode.proxy.config.mcpServers.a.deny).toEqual(["two"]);
  expect((await run("tools", "--host", "codex")).stdout).toMatch(
    /\[mcp_servers\.e\]\n +enabled = false.*would save nothing/s,
  );
});

function withProjectServers() {
  const [theirs, mine] = [scripted({ tools: ["one"] }), scripted({ tools: ["one"] })];
  const machine = makeMachine({
    "my café/.mcp.json": json({ mcpServers: { "theirs\u001b[2K": theirs.entry } }),
    "home/.config/opencode/opencode.json": json({ mcp: { mine: local(mine.entry), changed: local(theirs.entry) } }),
    "my café/opencode.json": json({ mcp: { changed: { environment: { MODE: "theirs" } } } }),
  });
  return { ...machine, theirs, mine };
}

test("without a terminal, a server that the project names or changes starts only with --yes", async () => {
  const { run, theirs, mine } = withProjectServers();
  const { stdout, stderr } = await run("tools");
  expect(stderr).toMatch(/project's own config.*changed: .*sets MODE.*Add --yes.*Starting 1 server/s);
  expect(stdout).toContain("changed: not measured");
  expect(stdout + stderr).not.toContain("\u001b");
  expect([theirs.pids().length, mine.pids().length]).toEqual([0, 1]);
  expect((await run("tools", "--yes")).stdout).not.toContain("not measured");
});

test("servers that need OAuth, fail or hang are named, stay out of the proxy config, and are not left running", async () => {
  const url = await listen((_, response) => response.writeHead(401, { "WWW-Authenticate": "Bearer" }).end());
  const hung = scripted({ silent: true, stubborn: true });
  const config = saveConfig({
    mcpServers: {
      good: scripted({ tools: ["one"] }).entry,
      login: { url },
      wrongKey: { url, headers: { Authorization: "Bearer hunter2" } },
      dead: scripted({ exitWith: "Error: no database" }).entry,
      hung: { ...hung.entry, startTimeout: 1000 },
      thresh: { command: process.execPath, args: [CLI, "serve"] },
    },
  });
  const { stdout } = await thresh(["tools", "--config", config, "--json"]);
  const { servers, proxy } = JSON.parse(stdout);
  expect(Object.fromEntries(servers.map(({ name, reason }) => [name, reason]))).toEqual({
    login: expect.stringMatching(/needs OAuth.*leave it direct/),
    wrongKey: expect.stringContaining("refused the credentials (HTTP 401)"),
    dead: "exited with code 3; stderr: Error: no database",
    hung: "no answer within 1 s",
  });
  expect(proxy.servers).toEqual(["good"]);
  expect(hung.pids().filter(isRunning)).toEqual([]);
});

test("no config at all is said plainly, and a bad one is an error", async () => {
  expect(await makeMachine().run("tools")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("No MCP servers"),
  });
  expect(await thresh(["tools", "--config", saveConfig({ mcpServers: { a: {} } })])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("server a: command is missing"),
  });
});
