// Moves real servers behind the proxy as `thresh tools` advises, and uses them through real OpenCode.
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { real } from "../catalog/support/servers.ts";
import { makeFolder, writeFiles } from "../support/thresh.ts";
import { countTokens } from "../support/tokens.ts";
import { HOSTS, makeUser } from "./support/hosts.ts";
import { resultsIn } from "./support/model.ts";

const host = HOSTS.opencode1;
const toolsOf = (request, prefix) => request.tools.map((tool) => tool.function).filter(({ name }) => prefix.test(name));

function setUp() {
  const project = makeFolder({ "notes.txt": "buy milk\n" });
  const local = ({ command, args }) => ({ type: "local", command: [command, ...args] });
  const mcp = { fs: local(real("filesystem", project)), all: local(real("everything")) };
  const configure = (config) => writeFiles(project, { "opencode.json": JSON.stringify(config) });
  configure({ mcp });
  const user = makeUser(process.env.THRESH_TEST_SCRATCH, project);
  const report = JSON.parse(user.thresh("tools", "--yes", "--json", "--write", "proxy.json").stdout);
  return { project, user, mcp, report, configure };
}

test("OpenCode finds, reads and writes through the proxy, with a tool list that stays the same", async () => {
  const { project, user, report, configure } = setUp();
  configure(JSON.parse(report.proxy.hostEntry));
  const [notes, copy] = ["notes.txt", "copy.txt"].map((name) => path.join(project, name));
  const through = (own, name, input) => host.mcp(own, { name, arguments: input }, "proxy");
  const requests = await user.run(host, [
    host.mcp("tool_search", { query: "show a text file" }, "proxy"),
    through("tool_read", "fs_read_text_file", { path: notes }),
    through("tool_call", "fs_write_file", { path: copy }),
    through("tool_call", "fs_write_file", { path: copy, content: "bought" }),
  ]);
  const [found, read, wrong] = resultsIn(requests.at(-1));
  expect(found).toMatch(/^fs_read_text_file \(read-only\)$/m);
  expect(read).toBe("buy milk\n");
  expect(wrong).toMatch(/content is required.*"required":\["path","content"\]/s);
  expect(readFileSync(copy, "utf8")).toBe("bought");

  const listed = toolsOf(requests[0], /^(proxy|fs|all)_/);
  expect(listed.map(({ name }) => name).sort()).toEqual(["proxy_tool_call", "proxy_tool_read", "proxy_tool_search"]);
  expect(countTokens(JSON.stringify(listed))).toBeLessThan(report.proxy.directTokens / 5);
  expect(requests.at(-1).tools).toEqual(requests[0].tools);
});

test("OpenCode's snippet gives the costliest server to one agent only", async () => {
  const { user, mcp, report, configure } = setUp();
  configure({ mcp, ...JSON.parse(report.costliest.snippets[1].text.replace("NAME", "plan")) });
  const [usual] = await user.run(host, []);
  const [chosen] = await user.run(host, [], { words: ["--agent", "plan"] });
  expect([usual, chosen].map((request) => toolsOf(request, /^fs_/).length)).toEqual([0, 14]);
});
