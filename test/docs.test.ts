// The README's samples work, and the manual's links lead somewhere. test/package runs the README's commands.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { parseSettings } from "../src/system/settings-schema.ts";
import { connectBuilt } from "./support/built.ts";
import { deliverLog, loadLogs } from "./support/logs.ts";
import { readmeBlocks } from "./support/readme.ts";
import { copyFixture, makeFolder, REPO } from "./support/thresh.ts";
import { countTokens } from "./support/tokens.ts";

const read = (file) => readFileSync(path.join(REPO, file), "utf8");
const PAGES = readdirSync(path.join(REPO, "docs"), { recursive: true }).filter((file) => file.endsWith(".md"));

test("the README's before and after are a real run", async () => {
  const log = loadLogs().find(({ name }) => name === "jest_npm_test");
  const [raw, reply] = [log.bytes.toString(), (await deliverLog(log)).text];
  const [before, after] = readmeBlocks("text").map((block) => block.replace("…\n", ""));
  expect(raw).toContain(before);
  expect(reply).toContain(after);
  expect(read("README.md")).toContain(`${countTokens(raw).toLocaleString("en")} tokens:`);
  expect(read("README.md")).toContain(`gets ${countTokens(reply)},`);
});

test("the README's server entries start servers", async () => {
  const project = copyFixture("demo");
  const [, ...openCode] = parse(readmeBlocks("jsonc")[0]).mcp.thresh.command;
  const desktop = JSON.parse(readmeBlocks("json", { project })[0]).mcpServers.thresh.args;
  for (const [[cli, ...args], cwd, hasCommands] of [
    [openCode, project, true],
    [desktop, makeFolder(), false],
  ]) {
    const { client, call } = await connectBuilt(cwd, { cli, args });
    expect((await client.listTools()).tools.some((tool) => tool.name === "smart_exec")).toBe(hasCommands);
    expect((await call("code_skeleton", { path: "src/money.js" })).text).toContain("class Money");
  }
});

test("the manual's samples of thresh.jsonc are valid", () => {
  const samples = PAGES.flatMap((page) => [...read(`docs/${page}`).matchAll(/^\/\/ .*thresh\.jsonc\n([^`]*)^```/gm)]);
  expect(samples.length).toBeGreaterThan(0);
  for (const [, text] of samples) expect(parseSettings(text, "sample")).not.toEqual({});
});

test.for(["README.md", ...PAGES.map((page) => `docs/${page}`)])("the links of %s lead somewhere", (page) => {
  const anchorsOf = (file) =>
    [...read(file).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, link, anchor]) => {
    const file = link ? path.join(path.dirname(page), link) : page;
    return !existsSync(path.join(REPO, file)) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
