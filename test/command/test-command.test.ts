// What `test_compress` runs, and for how long, when the call does not say.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { loadSettings } from "../../src/system/settings.ts";
import { findTestCommand } from "../../src/system/test-command.ts";
import { connect, makeFolder } from "../support/thresh.ts";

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

test("tests get ten minutes, unless the setting or the server's flag says otherwise", async () => {
  const folder = makeFolder();
  expect(await loadSettings(folder)).toMatchObject({ timeoutSeconds: 120, testTimeoutSeconds: 600 });
  writeFileSync(path.join(folder, "thresh.jsonc"), '{"timeout": 30}');
  expect(await loadSettings(folder)).toMatchObject({ timeoutSeconds: 30, testTimeoutSeconds: 30 });
  const { call } = await connect(folder, { flags: { timeout: 0.1 } });
  expect((await call("test_compress", { command: "sleep 60" })).text).toMatch(
    /^timeout after 0.1s INCOMPLETE.*larger timeout.*recall \w+$/,
  );
});
