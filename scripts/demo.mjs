// Fixes a bug in a copy of fixtures/demo through the built server and a real MCP client, printing each reply.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { createPatch } from "diff";
import { getEncoding } from "js-tiktoken";

const repo = fileURLToPath(new URL("..", import.meta.url));
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "thresh-demo-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const project = path.join(scratch, "invoices");
cpSync(path.join(repo, "fixtures", "demo"), project, { recursive: true });

const client = new Client({ name: "demo", version: "1.0.0" });
await client.connect(
  new StdioClientTransport({
    command: process.execPath,
    args: [path.join(repo, "dist", "cli.js"), "serve", "--root", project],
    env: { ...process.env, THRESH_STATE_DIR: path.join(scratch, "state") },
  }),
);

const tokenizer = getEncoding("o200k_base");
const count = (text) => tokenizer.encode(text).length;
const total = { before: 0, after: 0 };

function describeSaving({ before, after }) {
  return `${before} tokens before, ${after} after${before > after ? ` (${Math.round(100 - (100 * after) / before)}% less)` : ""}`;
}

/** `before` is what an agent would have read without Thresh. */
async function call(name, args, before) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  const { text } = content[0];
  if (isError) throw new Error(`${name} failed: ${text}`);
  const tokens = { before: count(before), after: count(text) };
  total.before += tokens.before;
  total.after += tokens.after;
  console.log(`\n▶ ${name} ${JSON.stringify(args)}\n  ${describeSaving(tokens)}\n`);
  console.log(text.trimEnd().replace(/^/gm, "  │ "));
  return text;
}

const unreduced = (command) => spawnSync(`${command} 2>&1`, { cwd: project, shell: true, encoding: "utf8" }).stdout;
const file = path.join(project, "src", "money.js");
const original = readFileSync(file, "utf8");

await call("test_compress", {}, unreduced("npm test"));
await call("code_skeleton", { path: "src/money.js" }, original);
// The whole file was counted for the outline, so the slice is pure cost.
const slice = await call("symbol_slice", { symbol: "Money.split" }, "");

// The slice is verbatim, so an edit can match on it exactly.
const source = slice.slice(slice.indexOf("\n") + 1);
const mended = source.replace("new Money(share,", "new Money(share + (index < this.units - share * parts ? 1 : 0),");
const fixed = original.replace(source, () => mended);
writeFileSync(file, fixed);
writeFileSync(path.join(project, "money.before.js"), original);
console.log("\n✎ edit src/money.js: the first shares take the remainder");

await call(
  "diff_compact",
  { path: "money.before.js", against: "src/money.js" },
  createPatch("money.js", original, fixed),
);
const verdict = await call("test_compress", {}, unreduced("npm test"));
const job = await call("smart_exec", { command: "npm run import" }, unreduced("npm run import"));
await call("recall", { handle: /recall (\w+)/.exec(job)[1], find: "order 1216" }, "");
await call("token_ledger", {}, "");
await client.close();

console.log(`\nIn all: ${describeSaving(total)}, counted with o200k_base.`);
if (!verdict.includes("PASSED")) throw new Error("The fix did not make the tests pass.");
