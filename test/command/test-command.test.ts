// What `test_compress` runs, and for how long, when the call does not say.
import { expect, test, vi } from "vitest";
import { findTestCommand } from "../../src/system/test-command.ts";
import { connect, makeFolder, newClient } from "../support/thresh.ts";

test.for([
  [{ "package.json": '{"scripts": {"test": "jest"}}', "pnpm-lock.yaml": "" }, "pnpm test"],
  [{ "package.json": "{}", "pnpm-workspace.yaml": "" }, "pnpm -r test"],
  [{ "package.json": '{"workspaces": ["a"]}' }, "npm test --workspaces --if-present"],
  [{ "pom.xml": "", mvnw: "" }, "./mvnw -B test"],
  [{ "tests/test_a.py": "", "uv.lock": "" }, "uv run pytest"],
  [{ justfile: "test:\r\n  true\r\n" }, "just test"],
  [{ gradlew: "", "build.gradle": "" }, "./gradlew test"],
  [{ ".rspec": "", Gemfile: "" }, "bundle exec rspec"],
  [{ Rakefile: "", "test/a_test.rb": "" }, "rake test"],
  [{ "Shop.SLN": "" }, "dotnet test"],
  [{ test: "a script, not a folder" }, undefined],
])("the test command of %j", ([files, command]) => {
  const folder = makeFolder(files);
  expect(findTestCommand(folder, folder)?.command).toBe(command);
});

/** The longest wait that was asked for while a short test run was made through `client`. */
async function timeoutSecondsFor(client, files = {}) {
  const { call } = await connect(makeFolder(files), { client: newClient(client) });
  const timers = vi.spyOn(globalThis, "setTimeout");
  await call("test_compress", { command: "true" }, { timeout: 20_000 });
  const longestMs = Math.max(...timers.mock.calls.map(([, ms]) => ms ?? 0));
  timers.mockRestore();
  return longestMs / 1000;
}

test.for([
  ...["opencode", "claude-code", "codex-mcp-client", "copilot-cli", "pi"].map((client) => [client, 600]),
  ["gemini-cli-mcp-client", 570],
  ...["claude-ai", "cursor-vscode", "Visual Studio Code", "a client that we do not know"].map((client) => [
    client,
    120,
  ]),
])("by default, tests in %s get %i s", async ([client, seconds]) => {
  expect(await timeoutSecondsFor(client)).toBe(seconds);
});

test("the setting or the server's flag takes the place of that default", async () => {
  const folder = makeFolder();
  expect(await timeoutSecondsFor("opencode", { "thresh.jsonc": '{"timeout": 30}' })).toBe(30);
  const { call } = await connect(folder, { flags: { timeout: 0.1 } });
  expect((await call("test_compress", { command: "sleep 60" })).text).toMatch(
    /^timeout after 0.1s INCOMPLETE.*larger timeout.*recall \w+$/,
  );
});
