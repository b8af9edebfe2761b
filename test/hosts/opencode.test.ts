// Real OpenCode 1 and 2 against a scripted model. Every assertion is on what the model received.
import { cpSync, existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { readmeBlocks } from "../support/readme.ts";
import { handleIn, makeFolder, REPO, writeFiles } from "../support/thresh.ts";
import { HOSTS, makeUser } from "./support/hosts.ts";
import { resultsIn } from "./support/model.ts";
import { BUG, FIX, noisy, RUN_TESTS, SHOP } from "./support/shop.ts";

const toolsIn = (request) => request.tools.map((tool) => tool.function.name);

describe.for(["opencode1", "opencode2"])("%s", (name) => {
  const host = HOSTS[name];
  const edit = {
    tool: "edit",
    args: { [name === "opencode1" ? "filePath" : "path"]: "billing.py", oldString: BUG, newString: FIX },
  };
  // OpenCode 2 does not wait for servers.
  const wait = host.shell("sleep 2");

  function open(files = {}) {
    const project = makeFolder({ ...SHOP, ...files });
    return { project, user: makeUser(process.env.THRESH_TEST_SCRATCH, project) };
  }

  test("dropped in alone, the guard reduces output, and its own recall has the rest", async () => {
    const { project, user } = open();
    cpSync(path.join(REPO, "plugins/thresh-guard.js"), path.join(project, ".opencode/plugins/thresh-guard.js"));
    const script = "echo 'error: step 0 broke'; seq -f '10:00:00 INFO job %g done' 5000; exit 3";
    writeFiles(project, { "job.sh": script });
    const recall = (request) => ({
      tool: "recall",
      args: { handle: handleIn(resultsIn(request).at(-1)), lines: "", find: "job 77 " },
    });
    const requests = await user.run(host, [
      host.shell(RUN_TESTS),
      host.shell("sh job.sh"),
      recall,
      host.read("billing.py"),
      host.shell("cat helpers.py"),
    ]);
    const [tests, log, recalled, read, data] = resultsIn(requests.at(-1));
    expect(tests).toMatch(
      /^exit 1 pytest FAILED: 3 failed, 57 passed, recall \w+\ntest_billing.py::test_shares_add_up\[3\]/,
    );
    expect(log).toMatch(/^exit 3, recall \w+\nerror: step 0 broke\n.*\n\[… 4998 similar/);
    expect(recalled).toContain("78: 10:00:00 INFO job 77 done");
    expect(read).not.toContain("Cheaper");
    expect(data).toBe(SHOP["helpers.py"]);
  });

  test("after init: reminders, pointers, zones, and one ledger for guard and server", async () => {
    const { user } = open();
    expect(user.thresh("init", "opencode").status).toBe(0);
    const read = host.read("billing.py");
    const turns = [wait, host.mcp("code_skeleton", { path: "helpers.py" }), host.read("helpers.py"), read, read, read];
    const requests = await user.run(host, [
      ...turns,
      { ...edit, prompt: 30_000 },
      { ...host.shell(RUN_TESTS), prompt: 30_000 },
      { ...host.mcp("token_ledger"), prompt: 30_000 },
    ]);
    expect(toolsIn(requests.at(-1))).not.toContain("recall");

    const [first, second, third] = resultsIn(requests[turns.length]).slice(3);
    expect(first).toMatch(/def sales_tax_28[\s\S]*\n\[thresh: 4\d\d lines read\. Cheaper: thresh_code_skeleton.*\]$/);
    expect(second).toMatch(/\n\[lines 1-4\d\d are unchanged: .* Read again for all of it\.\]/);
    expect(third).toMatch(/def sales_tax_28[\s\S]*[^\]]$/);

    const last = resultsIn(requests.at(-1));
    expect(last.slice(3, 6)).toEqual([first, second, third]);
    expect(last.join("\n").match(/context is now YELLOW/g)).toHaveLength(1);
    expect(last.at(-1)).toMatch(/^zone YELLOW: 30,\d+ tokens in context \(from the provider/);
    // The outline's claim is taken back by the whole read after it.
    expect(last.at(-1)).toMatch(/code_skeleton: .* at most\n[\s\S]*thin: saved [\s\S]*point: saved /);
    expect(last.at(-1)).not.toContain("upper bound");
    expect(JSON.parse(user.thresh("ledger", "--json").stdout).sessions).toHaveLength(1);
    expect(user.thresh("doctor").stdout).toContain("the guard last fired");
  });

  test("an agent with no recall gets nothing cut, and no hint", async () => {
    const { user } = open({ "job.sh": noisy(600) });
    user.thresh("init", "opencode");
    const task = { description: "Look", prompt: "Look" };
    const explore =
      name === "opencode1"
        ? { tool: "task", args: { ...task, subagent_type: "explore" } }
        : { tool: "subagent", args: { ...task, agent: "explore" } };
    const log = host.shell("sh job.sh");
    const requests = await user.run(host, [wait, explore, host.read("billing.py"), log, {}, log]);
    expect(toolsIn(requests[4]).join()).not.toContain("recall");
    expect(resultsIn(requests[4]).join()).not.toMatch(/recall|Cheaper/);
    expect(resultsIn(requests.at(-1)).at(-1)).toMatch(/^exit 0, recall/);
  });

  test("the first whole read can be an outline, and the second is the file", async () => {
    const { user } = open({ "thresh.jsonc": '{ "guard": { "outlineFirstRead": true } }' });
    user.thresh("init", "opencode");
    const [, outline, whole] = resultsIn(
      (await user.run(host, [wait, host.read("billing.py"), host.read("billing.py")])).at(-1),
    );
    expect(outline).toMatch(
      /^billing.py \(4\d\d lines\)[\s\S]*def split_total\(cents, ways\)[\s\S]*this is the outline/,
    );
    expect(whole).toContain(BUG);
  });

  test("after a compaction nothing refers back, and the ledger starts over", async () => {
    const { user } = open();
    user.thresh("init", "opencode");
    const read = host.read("helpers.py");
    const requests = await user.run(host, [
      wait,
      read,
      { ...host.shell("true"), prompt: 199_000 },
      read,
      host.mcp("token_ledger"),
    ]);
    const results = resultsIn(requests.at(-1));
    expect(results.filter((text) => text.includes("def divide")).length).toBeGreaterThan(0);
    expect(results.at(-1)).toMatch(/^zone GREEN/);
    expect(JSON.parse(user.thresh("ledger", "--json").stdout).sessions[0].compactions).toBe(1);
  });

  test("a denied shell leaves no way round, and uninstall leaves the config as it was", async () => {
    const config =
      '{\n  // mine\n  "$schema": "https://opencode.ai/config.json",\n  "permission": { "bash": "deny" }\n}\n';
    const { project, user } = open({ "opencode.jsonc": config });
    user.thresh("init", "opencode");
    const pause = () =>
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000) && host.read("test_billing.py");
    const requests = await user.run(host, [pause, host.mcp("smart_exec", { command: "touch ran" })]);
    expect(toolsIn(requests[1])).toContain("thresh_symbol_slice");
    expect(toolsIn(requests[1]).join()).not.toMatch(/smart_exec|test_compress/);
    expect(existsSync(path.join(project, "ran"))).toBe(false);
    user.thresh("uninstall", "opencode");
    expect(readFileSync(path.join(project, "opencode.jsonc"), "utf8")).toBe(config);
  });

  test("a subagent gets a file whole that its parent has read, and a timeout is reduced", async () => {
    const { user } = open();
    user.thresh("init", "opencode");
    const task = { description: "Look", prompt: "Look" };
    const delegate =
      name === "opencode1"
        ? { tool: "task", args: { ...task, subagent_type: "general" } }
        : { tool: "subagent", args: { ...task, agent: "general" } };
    const slow = host.shell('for i in $(seq 1 300); do echo "10:00:00 INFO job $i done"; done; sleep 60');
    const read = host.read("helpers.py");
    const requests = await user.run(host, [
      read,
      delegate,
      read,
      {},
      { ...slow, args: { ...slow.args, timeout: 3000 } },
    ]);
    expect(resultsIn(requests[3])).toEqual([expect.stringContaining("def divide")]);
    expect(resultsIn(requests.at(-1)).at(-1)).toMatch(/^timeout, recall \w+\n.*298 similar.*larger timeout/s);
  });

  test("the README's entry works, and its command tools ask", async () => {
    const { project, user } = open({ "opencode.jsonc": readmeBlocks("jsonc")[0] });
    const slice = host.mcp("symbol_slice", { symbol: "divide" });
    expect(resultsIn((await user.run(host, [wait, slice])).at(-1))[1]).toContain("divmod");
    // With nobody to ask, the host refuses and ends the run.
    await user.run(host, [wait, host.mcp("smart_exec", { command: "touch ran" })]).catch(() => {});
    expect(existsSync(path.join(project, "ran"))).toBe(false);
  });

  test("the plan agent has no command tools", async () => {
    const { user } = open();
    user.thresh("init", "opencode");
    const pause = () =>
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000) && host.read("test_billing.py");
    const tools = toolsIn((await user.run(host, [pause], { words: ["--agent", "plan"] })).at(-1));
    expect(tools).toContain("thresh_symbol_slice");
    expect(tools.join()).not.toMatch(/smart_exec|test_compress/);
  });
});
