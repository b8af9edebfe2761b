// The conversation engine in every host that runs it, against a scripted model. Every assertion is on what the model received.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { makeFolder, REPO, writeFiles } from "../support/thresh.ts";
import { newNode } from "./new-node.ts";
import { HOSTS, makeUser, PLUGIN_WORDS } from "./support/hosts.ts";
import { resultsIn } from "./support/model.ts";
import { BUG, FIX, noisy, SHOP } from "./support/shop.ts";

const copyInto = (built, target) => (project) => {
  cpSync(path.join(REPO, "plugins", built), path.join(project, target));
  return [];
};

const openCode = (pathKey) => ({
  install: copyInto("thresh-guard.js", ".opencode/plugins/thresh-guard.js"),
  edit: (file) => ({ tool: "edit", args: { [pathKey]: file, oldString: BUG, newString: FIX } }),
  search: { tool: "grep", args: { pattern: "raise ValueError", path: "lib" } },
  transcripts: ".local/share/opencode",
});

/** How Thresh gets into each host, how its model edits and searches, and where it keeps its transcripts. */
const SETUPS = {
  opencode1: openCode("filePath"),
  opencode2: openCode("path"),
  pi: {
    install: copyInto("pi/thresh.js", ".pi/extensions/thresh.js"),
    edit: (file) => ({ tool: "edit", args: { path: file, edits: [{ oldText: BUG, newText: FIX }] } }),
    search: HOSTS.pi.shell("grep -rn 'raise ValueError' lib"),
    transcripts: ".pi/agent/sessions",
  },
  claude: {
    install: () => PLUGIN_WORDS,
    edit: (file) => ({ tool: "Edit", args: { file_path: file, old_string: BUG, new_string: FIX } }),
    search: { tool: "Grep", args: { pattern: "raise ValueError", path: "lib", output_mode: "content" } },
    transcripts: ".claude/projects",
  },
};

/** A saved run of a real runner stands in for a live one, whose times would differ between the two runs. */
const FILES = {
  ...SHOP,
  "lib/shipping/fees.py": SHOP["helpers.py"],
  "run.log": readFileSync(path.join(REPO, "fixtures/logs/tests/jest_npm_test.log")),
  "job.sh": `${noisy(9000)}; echo 'error: the last step broke'; exit 3`,
  "check.sh": "cat run.log; exit 1",
};

describe.for(Object.keys(SETUPS))("%s", (name) => {
  const [host, { install, edit, search, transcripts }] = [HOSTS[name], SETUPS[name]];
  const userOf = (project) => makeUser(process.env.THRESH_TEST_SCRATCH, project, { isOnPath: true });

  test("the model receives what replay makes of a bare run", async () => {
    const project = makeFolder(FILES);
    const billing = path.join(project, "billing.py");
    const turns = [
      host.read(billing),
      search,
      host.shell("sh check.sh"),
      edit(billing),
      host.read(billing),
      host.shell("sed -n 20,90p billing.py"),
      host.shell("sh check.sh"),
      host.read(billing),
    ].map((turn) => ({ ...turn, prompt: 9000, cached: 8000 }));
    const bareUser = userOf(project);
    const bare = resultsIn((await bareUser.run(host, turns)).at(-1));
    const folder = path.join(bareUser.home, transcripts);
    const file = readdirSync(folder, { recursive: true }).find((each) => /\.(?:jsonl|db)$/.test(each));
    const { stdout, stderr } = bareUser.threshOn(
      newNode(),
      "replay",
      path.join(folder, file),
      "--changes",
      "--no-clear",
    );
    expect(stderr).not.toContain("thresh:");
    const changes = stdout.trim().split("\n").map(JSON.parse);
    const expected = bare.map((text, index) => changes.find(({ request }) => request === index + 1)?.text ?? text);

    writeFiles(project, FILES);
    const user = userOf(project);
    const requests = await user.run(host, turns, { words: install(project) });
    const received = resultsIn(requests.at(-1));
    // Claude Code adds reminders of its own to some results as it sends them.
    const own = (text) => text.replace(/\n*<system-reminder>[\s\S]*$/, "").trimEnd();
    expect(received.map(own)).toEqual(expected.map(own));
    for (const [index, request] of requests.entries()) expect(resultsIn(request)).toEqual(received.slice(0, index));

    const [first, hits, failed, , second, range, rerun] = received;
    for (const line of SHOP["billing.py"].split("\n")) expect(first).toContain(line);
    expect(hits.match(/fees\.py/g)).toHaveLength(1);
    expect(failed).toMatch(/^exit 1 jest FAILED: 5 failed/);
    expect(second).toContain(FIX);
    expect(second.length).toBeLessThan(bare[4].length * 0.1);
    expect(range).toContain("lines are unchanged");
    expect(rerun).toMatch(/^exit 1 jest FAILED: 5 failed[\s\S]*expect\([\s\S]*lines are unchanged/);

    const found = bareUser.threshOn(newNode(), "replay", "--json");
    expect(JSON.parse(found.stdout)).toMatchObject({ calls: 8, passedOver: { unreadable: 0, unknown: 0 } });
    expect(user.threshOn(newNode(), "replay").stdout).toContain("Thresh had already shortened 1 conversation");
  });

  // Claude Code clears in a terminal only, which claude-plugin.test.ts covers.
  test.skipIf(name === "claude")(
    "old results go where a turn opens, with the thinking after them, and stay gone",
    async () => {
      const project = makeFolder(FILES);
      const user = userOf(project);
      install(project);
      const full = { prompt: 110_000, cached: 100_000, thinks: true };
      const reported = (turn) => (typeof turn === "function" ? turn : { ...turn, ...full });
      const run = (turns, ...words) =>
        user.run(host, turns.map(reported), { api: "anthropic", words, last: { ...full, thinks: false } });
      const reads = ["helpers.py", "billing.py"].map(host.read);
      const opening = [
        ...reads,
        edit("billing.py"),
        host.read("test_billing.py"),
        host.shell("cat run.log"),
        host.shell("seq 1500"),
      ];
      const first = (await run(opening)).at(-1);
      const thinkingIn = (request) => JSON.stringify(request.messages).match(/signed-call_\d+/g) ?? [];
      expect(thinkingIn(first)).toHaveLength(6);

      const recall = (request) => ({
        tool: request.tools.find((tool) => tool.name.endsWith("recall")).name,
        args: { handle: /recall (\w+)\]$/.exec(resultsIn(request)[5])[1], lines: "", find: "1234" },
        ...full,
      });
      const second = await run([host.shell("sleep 1"), recall], "--continue");
      const cleared = resultsIn(second[0]);
      expect(cleared[5]).toMatch(/^\[thresh: cleared \d+ lines of output.*, recall \w{8}\]$/);
      expect(cleared[1]).toContain("def sales_tax_28");
      expect(thinkingIn(second[0])).toEqual(
        thinkingIn(first).slice(0, cleared.findIndex((text) => text.includes("cleared")) + 1),
      );
      expect(resultsIn(second.at(-1)).at(-1)).toContain("1234: 1234");
      expect(thinkingIn(second.at(-1))).toHaveLength(thinkingIn(second[0]).length + 2);

      const fork = name === "pi" ? ["--continue"] : ["--continue", "--fork"];
      expect(resultsIn((await run([], ...fork))[0])[5]).toBe(cleared[5]);
    },
  );
});

test("Copilot CLI's hook reduces a failed run and groups a search, and leaves an agent with no recall its output", async () => {
  const host = HOSTS.copilot;
  const project = makeFolder(FILES);
  const user = makeUser(process.env.THRESH_TEST_SCRATCH, project, { isOnPath: true });
  expect(user.thresh("init", "copilot").status).toBe(0);
  const requests = await user.run(host, [
    host.shell("sh check.sh"),
    host.shell("sh job.sh"),
    { tool: "grep", args: { pattern: "raise ValueError", path: "lib", output_mode: "content", "-n": true } },
    { tool: "task", args: { agent_type: "explore", prompt: "Look", description: "Look", name: "look" } },
    host.shell("sh check.sh"),
    {},
  ]);
  const [failed, long, hits] = resultsIn(requests.at(-1));
  expect(failed).toMatch(/^exit 1 jest FAILED: 5 failed/);
  expect(long).toMatch(/^exit 3, recall \w+\n[\s\S]*error: the last step broke/);
  expect(hits.match(/fees\.py/g)).toHaveLength(1);
  expect(resultsIn(requests[5])[0]).not.toContain("recall");
  expect(user.thresh("doctor", "copilot").stdout).toContain("last fired");
});
