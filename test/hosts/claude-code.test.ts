// Real Claude Code against a scripted model. Every assertion is on what the model received.
import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { handleIn, makeFolder } from "../support/thresh.ts";
import { HOSTS, makeUser } from "./support/hosts.ts";
import { resultsIn } from "./support/model.ts";
import { RUN_TESTS, SHOP } from "./support/shop.ts";

const host = HOSTS.claude;

function open(files = {}) {
  const project = makeFolder({ ...SHOP, ...files });
  const user = makeUser(process.env.THRESH_TEST_SCRATCH, project);
  expect(user.thresh("init", "claude-code").status).toBe(0);
  return { project, user };
}

test("the hook reduces Bash output, reminds once, and shares its ledger with the server", async () => {
  const { project, user } = open();
  const noisy = `for i in $(seq 1 5000); do echo "10:00:00 INFO job $i done"; [ $i = 4000 ] && echo 'error: step broke'; done; true`;
  const requests = await user.run(host, [
    host.shell(noisy),
    (request) => host.mcp("recall", { handle: handleIn(resultsIn(request).at(-1)), find: "job 77 " }),
    host.shell(`${RUN_TESTS} -k formats`),
    host.shell("cat helpers.py"),
    { ...host.read(path.join(project, "billing.py")), prompt: 12_000, cached: 9000 },
    { ...host.mcp("test_compress", { command: RUN_TESTS }), prompt: 18_000, cached: 9000 },
    { ...host.mcp("token_ledger"), prompt: 18_000, cached: 9000 },
  ]);
  const [log, recalled, passed, data, read, failed, ledger] = resultsIn(requests.at(-1));
  expect(log).toMatch(/^exit 0, recall \w+\n[\s\S]*4998 similar[\s\S]*error: step broke/);
  expect(recalled).toContain("77: 10:00:00 INFO job 77 done");
  expect(passed).toMatch(/^exit 0 pytest PASSED: 57 passed/);
  expect(data).toContain(SHOP["helpers.py"].trimEnd());
  expect(read).toContain("def sales_tax_28");
  expect(failed).toMatch(/^exit 1 pytest FAILED: 3 failed/);
  expect(ledger).toMatch(/from the provider's usage[\s\S]*shell: 3 calls[\s\S]*test_compress: 1 call/);
  const sent = JSON.stringify(requests.at(-1));
  expect(sent.match(/Cheaper: mcp__thresh__code_skeleton/g)).toHaveLength(1);
  expect(sent).toContain("Run all tests with test_compress");
  expect(user.thresh("doctor").stdout).toContain("the guard last fired");
});

test("a denied command stays denied, through Bash and through our tools", async () => {
  const { project, user } = open({ ".claude/settings.json": '{ "permissions": { "deny": ["Bash(touch:*)"] } }' });
  await user.run(host, [host.shell("touch ran"), host.mcp("smart_exec", { command: "touch ran" })]);
  expect(existsSync(path.join(project, "ran"))).toBe(false);
});
