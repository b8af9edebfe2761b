import { expect, test } from "vitest";
import { connectBuilt } from "../support/built.ts";
import { makeFolder } from "../support/thresh.ts";
import { countTokens } from "../support/tokens.ts";

const costOf = (tools) =>
  countTokens(JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))));

async function list(...flags) {
  const { client, call } = await connectBuilt(makeFolder(), { args: ["serve", ...flags] });
  return { tools: (await client.listTools()).tools, instructions: client.getInstructions(), call };
}

test("the seven tools and their arguments", async () => {
  const { tools } = await list();
  const signatures = tools.map(({ name, inputSchema: { properties, required = [] } }) => {
    const names = Object.keys(properties).map((each) => (required.includes(each) ? each : `${each}?`));
    return `${name}(${names.join(", ")})`;
  });
  expect(signatures).toEqual([
    "code_skeleton(path, depth?, max_tokens?)",
    "symbol_slice(symbol, path?, callers?, callers_only?)",
    "smart_exec(command, cwd?, timeout?, max_tokens?)",
    "test_compress(command?, cwd?, timeout?, max_tokens?)",
    "diff_compact(path?, staged?, ref?, context?, against?, max_tokens?)",
    "token_ledger()",
    "recall(handle, lines?, find?)",
  ]);
  expect(JSON.stringify(tools)).not.toMatch(/anyOf|oneOf|\$schema|outputSchema/);
  expect(tools.filter((tool) => !tool.annotations.readOnlyHint).map((tool) => tool.name)).toEqual([
    "smart_exec",
    "test_compress",
  ]);
});

test("definitions and instructions stay cheap", async () => {
  const { tools, instructions } = await list("--search");
  expect(costOf(tools.slice(0, 7))).toBeLessThanOrEqual(900);
  expect(costOf(tools.filter((tool) => tool.name === "code_search"))).toBeLessThanOrEqual(150);
  expect(tools).toHaveLength(8);
  expect(countTokens(instructions)).toBeLessThanOrEqual(120);
});

test("--no-exec neither lists, mentions nor runs the command tools", async () => {
  const { tools, instructions, call } = await list("--no-exec");
  expect(JSON.stringify([tools, instructions])).not.toMatch(/smart_exec|test_compress/);
  expect(await call("smart_exec", { command: "true" })).toEqual({
    isError: true,
    text: expect.stringContaining("Unknown tool"),
  });
});
