// Numbers that a double would change, through the proxy. The host is played in raw text, since a client would round them.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { text as readText } from "node:stream/consumers";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { disguiseNumbersInMessage, parseExactly, stringifyExactly } from "../../src/catalog/exact-numbers.ts";
import { HostTransport } from "../../src/catalog/proxy/host-transport.ts";
import { CLI } from "../support/built.ts";
import { propertyRuns } from "../support/fuzz.ts";
import { makeFolder } from "../support/thresh.ts";
import { listen, saveConfig, scripted, serveProxy } from "./support/servers.ts";

const NUMBERS = '{"id":9007199254740993,"all":[-9223372036854775808,0.1234567890123456789,1e400,1.0,-0,2E3,7]}';
const SCHEMA = '{"type":"object","properties":{"id":{"type":"integer","enum":[9007199254740993]}}}';

/** Gives the function that sends one call and resolves to the reply's line. */
function speakTo(input, output) {
  const lines = createInterface({ input: output })[Symbol.asyncIterator]();
  return async (name, args) => {
    input.write(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}","arguments":${args}}}\n`);
    return (await lines.next()).value;
  };
}

async function rawHost(servers, options) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  await serveProxy(servers, new HostTransport(input, output), options);
  return speakTo(input, output);
}

test("over stdio, on the built command, arguments and results keep their numbers", async () => {
  const server = scripted({ tools: ["echo", "raw"] });
  const config = saveConfig({ mcpServers: { a: { ...server.entry, env: { PIN_TOKEN: "4740993" } } } });
  const proxy = spawn(process.execPath, [CLI, "proxy", "--config", config]);
  onTestFinished(() => void proxy.stdin.end());
  const call = speakTo(proxy.stdin, proxy.stdout);
  for (const [name, args] of [
    ["tool_call", `{"name":"a_echo","arguments":${NUMBERS}}`],
    ["tool_call", JSON.stringify({ name: "a_echo", arguments: NUMBERS })],
    ["a_echo", NUMBERS],
  ]) {
    await call(name, args);
    expect(server.log().at(-1).line).toContain(`"arguments":${NUMBERS}`);
  }
  const block = `{"type":"text","text":"1.0","annotations":{"priority":1.0},"_meta":${NUMBERS}}`;
  const result = `{"content":[${block}],"structuredContent":${NUMBERS},"count":1e400}`;
  const reply = await call("a_raw", JSON.stringify({ result }));
  for (const part of [`"structuredContent":${NUMBERS}`, `"_meta":${NUMBERS}`, '"count":1e400', '"priority":1}']) {
    expect(reply).toContain(part);
  }
});

const asEvent = (json) =>
  `: ping "\r\nid: 17000000000000000001\r\ndata: ${json.replaceAll(",", ",\r\ndata: ")}\r\n\r\n`;

/** A server that writes its JSON by hand, and answers a call with NUMBERS. `bodies` are the requests that it got. */
async function handwrittenServer(style) {
  const bodies = [];
  let stream = null;
  const url = await listen(async (request, response) => {
    if (request.method !== "POST" && style !== "sse") return response.writeHead(405).end();
    if (request.method !== "POST") {
      stream = response.writeHead(200, { "content-type": "text/event-stream" });
      return stream.write("event: endpoint\ndata: /message?session=17000000000000000001\n\n");
    }
    bodies.push(await readText(request));
    const { id, params } = JSON.parse(bodies.at(-1));
    if (id === undefined) return response.writeHead(202).end();
    const about = `"protocolVersion":"${params?.protocolVersion}","serverInfo":{"name":"web","version":"1"}`;
    const tools = `"capabilities":{"tools":{}},"tools":[{"name":"get","inputSchema":${SCHEMA}}]`;
    const json = `{"jsonrpc":"2.0","id":${id}.0,"result":{${about},${tools},"structuredContent":${NUMBERS}}}`;
    if (style === "json") return response.writeHead(200, { "content-type": "application/json" }).end(json);
    const events = stream ?? response.writeHead(200, { "content-type": "text/event-stream" });
    for (const piece of asEvent(json).match(/.{1,7}/gs)) events.write(piece);
    (stream ? response.writeHead(202) : response).end();
  });
  return { bodies, entry: { url, type: style === "sse" ? "sse" : "http" } };
}

test.for(["json", "events", "sse"])("over HTTP, with replies as %s, numbers stay as written", async (style) => {
  const { bodies, entry } = await handwrittenServer(style);
  const call = await rawHost({ web: entry });
  expect(await call("web_get", NUMBERS)).toContain(`"structuredContent":${NUMBERS}`);
  expect(bodies.at(-1)).toContain(`"arguments":${NUMBERS}`);
});

test("a schema keeps its numbers, in the cache too, and still checks arguments", async () => {
  const [{ entry }, env] = [await handwrittenServer("json"), { THRESH_STATE_DIR: makeFolder() }];
  for (const _ of ["live", "cached"]) {
    const call = await rawHost({ web: entry }, { env });
    expect(await call("tool_search", '{"pattern":"get","limit":1.0}')).toContain("[9007199254740993]");
    expect(await call("web_get", '{"id":1.50}')).toContain("id must be integer; id must be one of the values in");
  }
});

test("numbers that only rounding makes equal are left for the server to judge", async () => {
  const inputSchema = { type: "object", properties: { ids: { type: "array", uniqueItems: true } } };
  const call = await rawHost({ a: scripted({ tools: [{ name: "get", inputSchema }] }).entry });
  expect(await call("a_get", '{"ids":[9007199254740992,9007199254740993]}')).not.toContain("Invalid");
  expect(await call("a_get", '{"ids":[1,1]}')).toContain("Invalid");
});

test("any JSON comes back as written, and what is no JSON is still refused", () => {
  const number = fc.stringMatching(/^-?(0|[1-9]\d{0,25})(\.\d{1,25})?([eE][-+]?\d{1,3})?$/);
  const string = fc.array(fc.constantFrom('"', "\\", "1.0", ",", "]", "\n", "\u2028id:"), { maxLength: 6 });
  const value = fc.oneof(
    number,
    string.map((pieces) => JSON.stringify(pieces.join(""))),
  );
  const property = fc.property(fc.array(value), (values) => {
    const json = `{"result":{"a":[${values}]}}`;
    expect(stringifyExactly(parseExactly(json))).toBe(json);
    expect(stringifyExactly(JSON.parse(disguiseNumbersInMessage(json)))).toBe(json);
  });
  fc.assert(property, propertyRuns(7, 200));
  for (const text of ["{1.0:2}", "[01.0]", "[1.]", "[+1.0]", "[--1.0]"]) expect(() => parseExactly(text)).toThrow();
});
