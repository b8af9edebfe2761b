// Real hosts pass a full reply in Chinese to the model as it is, and the hooks leave whole what a host shows whole.
import { expect, test } from "vitest";
import { wordIn } from "../support/reply-limits.ts";
import { makeFolder } from "../support/thresh.ts";
import { HOSTS, makeUser, PLUGIN_WORDS } from "./support/hosts.ts";
import { resultsIn } from "./support/model.ts";

const SOURCE = Array.from({ length: 700 }, (_, n) => `# ${wordIn("chinese", n, 40)}\n`).join("");
const NUMBERS = Array.from({ length: 3000 }, (_, n) => n + 1).join("\n");

test.for([
  ["opencode1", "opencode", 51_200],
  ["copilot", "copilot", 20_000],
])("%s cuts nothing from a slice or from data that fills its limit", async ([name, initName, bytes]) => {
  const host = HOSTS[name];
  const user = makeUser(process.env.THRESH_TEST_SCRATCH, makeFolder({ "a.py": SOURCE }), { isOnPath: true });
  expect(user.thresh("init", initName).status).toBe(0);
  const requests = await user.run(host, [
    host.mcp("symbol_slice", { symbol: "a.py:1-700" }),
    host.mcp("smart_exec", { command: "tac a.py" }),
  ]);
  const [slice, data] = resultsIn(requests.at(-1));
  const lineCount = Number(/^a\.py:1-(\d+)\n/.exec(slice)[1]);
  const lines = SOURCE.split("\n");
  expect(slice).toContain(`${lines.slice(0, lineCount).join("\n")}\n[reply limit reached. Next:`);
  expect(Buffer.byteLength(slice)).toBeGreaterThan(bytes * 0.8);
  expect(data).toMatch(/^exit 0, recall \w+\n(?:# .{40}\n)+\[… lines \d+-\d+\](?:\n# .{40})+(?:\n\[thresh: .*)?$/);
});

test("Claude Code's model gets 3,000 short lines whole, as it does without Thresh", async () => {
  const user = makeUser(process.env.THRESH_TEST_SCRATCH, makeFolder(), { isOnPath: true });
  const requests = await user.run(HOSTS.claude, [HOSTS.claude.shell("seq 3000")], { words: PLUGIN_WORDS });
  expect(resultsIn(requests.at(-1))[0]).toContain(NUMBERS);
});
