// Reading configs, and the shorter forms of definitions.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readProxyConfig } from "../../src/catalog/config/config-file.ts";
import { Secrets } from "../../src/catalog/config/secrets.ts";
import { expandEndpoint } from "../../src/catalog/config/variables.ts";
import { firstSentence, withoutUnusedDefinitions } from "../../src/catalog/definitions.ts";
import { CLI, connectBuilt } from "../support/built.ts";
import { makeFolder, thresh } from "../support/thresh.ts";

const save = (content, name = "my café.json") => path.join(makeFolder({ [name]: content }), name);
const one = (entry, more) => JSON.stringify({ mcpServers: { a: entry }, ...more });
/** `@{A}` stands for a reference with a dollar sign. */
const reference = (text) => text.replaceAll("@{", "$".concat("{"));

test.for([
  ['{\n "mcpServers": {\n  "a": {"env": {"KEY": "hunter2"} "b"', /café\.json:3:35 is not valid JSON/],
  ["", /names no servers/],
  ["[]", /must hold an object/],
  ['{"mcpServer": {}}', /mcpServer is not a setting \(did you mean mcpServers\?\)/],
  ['{"mcpServers": []}', /mcpServers must be an object/],
  [one("hunter2"), /server a must be an object/],
  [one({}), /server a: command is missing/],
  [one({ command: "x", args: "hunter2" }), /args must be a list of strings/],
  [one({ command: "x", env: { KEY: ["hunter2"] } }), /env must be an object of strings/],
  [one({ command: "x", denny: ["b"] }), /denny is not a setting \(did you mean deny\?\)/],
  [one({ command: "x", timeout: 30 }), /timeout must be a number of milliseconds/],
  [one({ type: "ws", url: "ws://localhost" }), /type must be stdio, local, http, sse or remote/],
  [one({ url: "localhost/hunter2" }), /url must start with http/],
  [one({ command: "x" }, { mode: "short" }), /mode must be search or descriptions/],
  [one({ command: "x" }, { deny: ["b"] }), /deny belongs inside a server's entry/],
])("the bad config %s is refused, and no value is quoted", async ([text, message]) => {
  const { status, stdout, stderr } = await thresh(["proxy", "--config", save(text)]);
  expect({ status, stdout, stderr }).toEqual({ status: 1, stdout: "", stderr: expect.stringMatching(message) });
  expect(stderr).not.toContain("hunter2");
});

test("a missing config, and one that names the proxy itself, are refused", async () => {
  const folder = makeFolder();
  const file = path.join(folder, "proxy.json");
  expect((await thresh(["proxy"])).status).toBe(2);
  expect((await thresh(["proxy", "--config", file])).stderr).toContain("proxy.json does not exist");
  expect((await thresh(["proxy", "--config", folder])).stderr).toContain("is not a regular file");
  writeFileSync(file, one({ command: process.execPath, args: [CLI, "proxy", "--config", file] }));
  const { call } = await connectBuilt(folder, { args: ["proxy", "--config", file] });
  expect((await call("tool_search", { query: "a" })).text).toContain("names the proxy itself");
});

const LOCAL = { type: "local", command: ["x", "é"], environment: { A: 1 }, codemode: false };
const PLAIN = one({ command: "x", args: ["é"], env: { A: "1" }, timeout: 5000, alwaysAllow: [] });

test.for([
  ["mcpServers", PLAIN],
  ["comments, CRLF and a BOM", `\ufeff// mine\r\n${PLAIN}\r\n`],
  ["UTF-16", Buffer.from(`\ufeff${PLAIN}`, "utf16le")],
  ["OpenCode 1", JSON.stringify({ model: "a/b", mcp: { a: { ...LOCAL, timeout: 5000 }, b: { enabled: false } } })],
  ["OpenCode 2", JSON.stringify({ mcp: { timeout: {}, servers: { a: { ...LOCAL, timeout: { execution: 5000 } } } } })],
  ["VS Code", PLAIN.replace("mcpServers", "servers")],
  ["Codex", '[mcp_servers.a]\ncommand = "x"\nargs = ["é"]\nenv = { A = "1" }\ntool_timeout_sec = 5', "config.TOML"],
])("%s gives the same server", async ([, content, name]) => {
  expect((await readProxyConfig(save(content, name))).servers).toMatchObject([
    { name: "a", timeoutMs: 5000, endpoint: { kind: "stdio", command: "x", args: ["é"], env: { A: "1" } } },
  ]);
});

test.for([
  [{ httpUrl: "http://localhost/mcp" }, { endpoint: { kind: "http", url: "http://localhost/mcp" } }],
  [
    { command: "x", includeTools: ["a"], excludeTools: ["b"] },
    { allow: ["a"], deny: ["b"] },
  ],
  [{ command: "x", tools: ["a"] }, { allow: ["a"] }],
  [{ command: "x", tools: ["*"] }, { allow: undefined }],
  [{ command: "x", tools: { a: { approval_mode: "prompt" } } }, { allow: undefined }],
])("the entry %j is read", async ([entry, expected]) => {
  expect((await readProxyConfig(save(one(entry)))).servers).toMatchObject([expected]);
});

test("every host's references are filled in, once", () => {
  vi.stubEnv("THRESH_WORD", "{env:HOME} $&");
  onTestFinished(() => vi.unstubAllEnvs());
  const file = path.join(makeFolder({ key: "from-a-file\n", vars: "B=2\n" }), "proxy.json");
  const args = [
    "@{THRESH_WORD}",
    "@{env:THRESH_WORD}",
    "{env:THRESH_WORD}",
    "@{NO_WORD:-x}",
    "{env:NO_WORD}",
    "{file:key}",
    "@{NO_WORD}",
  ];
  const secrets = new Secrets();
  const endpoint = { kind: "stdio", command: "x", args: args.map(reference), env: {}, envFile: "vars" };
  expect(expandEndpoint(endpoint, file, secrets)).toMatchObject({
    args: [...Array(3).fill("{env:HOME} $&"), "x", "", "from-a-file", reference("@{NO_WORD}")],
    env: { B: "2" },
  });
  expect(secrets.hideInText("from-a-file")).toContain("redacted");
});

test.for([
  [["--token=abcdef"], "abcdef", true],
  [["--header", "Authorization: Bearer abcdef"], "abcdef", true],
  [["-e", "GITHUB_PAT=abcdef"], "abcdef", true],
  [["https://localhost/mcp?apiKey=abc%2Fdef"], "abc/def", true],
  [["mongodb+srv://app:abcdef@localhost"], "abcdef", true],
  [["sk-a1b2c3d4e5f6g7h8i9j0k1"], "sk-a1b2c3d4e5f6g7h8i9j0k1", true],
  [["--key-file", "/home/me/key"], "/home/me/key", false],
  [["--author", "someone"], "someone", false],
  [["--max-tokens", "100000"], "100000", false],
  [["-y", "chrome-devtools-mcp@1.13.0"], "chrome-devtools-mcp@1.13.0", false],
])("in the arguments %j, %s is a secret: %s", ([args, text, isSecret]) => {
  const secrets = new Secrets();
  secrets.addFrom({ kind: "stdio", command: "x", args, env: {} });
  expect(secrets.hideInText(text) !== text).toBe(isSecret);
});

test("only the $defs that a schema leads to are kept", () => {
  const $defs = {
    "a/b": { items: { $ref: "#/$defs/loop/items" } },
    loop: { items: { $ref: "#/$defs/loop" } },
    unused: {},
  };
  const schemaOf = ($ref) => ({ type: "object", properties: { $defs: { $ref } }, $defs });
  expect(Object.keys(withoutUnusedDefinitions(schemaOf("#/%24defs/a~1b")).$defs)).toEqual(["a/b", "loop"]);
  expect(withoutUnusedDefinitions(schemaOf("#"))).toEqual({ ...schemaOf("#"), $defs: undefined });
  expect(withoutUnusedDefinitions(schemaOf("#anchor")).$defs).toEqual($defs);
});

test.for([
  ["Reads a file, e.g. a.txt, in v1.2. Then more.", "Reads a file, e.g. a.txt, in v1.2."],
  ["\n  Reads a file\n  from disk. More.", "Reads a file from disk."],
  ["Get a user\nErrors:\n400", "Get a user"],
  ["ファイルを読む。次に", "ファイルを読む。"],
])("the first sentence of %j", ([text, sentence]) => {
  expect(firstSentence(text)).toBe(sentence);
});
