import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { runBuilt } from "../support/built.ts";
import { makeFolder } from "../support/thresh.ts";
import { saveConfig, scripted } from "./support/servers.ts";

/** The text of every built file that a command loads, by V8's own record. */
function loadedBy(...words) {
  const folder = makeFolder();
  runBuilt(words, { cwd: makeFolder(), input: "", env: { NODE_V8_COVERAGE: folder } });
  return readdirSync(folder)
    .flatMap((name) => JSON.parse(readFileSync(path.join(folder, name), "utf8")).result)
    .filter(({ url }) => /^file:.*\/dist\//.test(url))
    .map(({ url }) => readFileSync(new URL(url), "utf8"))
    .join("\n");
}

test("the core server loads none of the proxy, the audit or the MCP client", () => {
  const config = saveConfig({ mcpServers: { a: scripted({}).entry } });
  const [core, proxy] = [loadedBy("serve"), loadedBy("proxy", "--config", config)];
  for (const text of ["tool_search", "thresh-watchdog", "Streamable HTTP error"]) {
    expect([core.includes(text), proxy.includes(text)], text).toEqual([false, true]);
  }
  expect(core.includes("Behind thresh proxy")).toBe(false);
});
