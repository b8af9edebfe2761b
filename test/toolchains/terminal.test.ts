// The questions that the built command asks on a terminal, which `script` provides.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { quoteWords } from "../../src/system/shell.ts";
import { scripted } from "../catalog/support/servers.ts";
import { makeMachine } from "../install/machine.ts";
import { CLI } from "../support/built.ts";
import { needs } from "../support/thresh.ts";

const ANSWERS = [
  ["y\n", true],
  ["\n", false],
];

function runOnTerminal({ project, env }, word, input) {
  const command = `PATH=${quoteWords([env.PATH])} ${quoteWords([process.execPath, CLI, word])}`;
  const options = { cwd: project, env: { ...process.env, ...env, PATH: process.env.PATH, SHELL: "/bin/sh" }, input };
  return spawnSync("script", ["-qec", command, "/dev/null"], options).stdout.toString();
}

test.for(ANSWERS)("with the answer %j, tools starts a project's server: %s", ([input, isYes], context) => {
  needs(context, "script", "--version");
  const server = scripted({ tools: ["one"] });
  const output = runOnTerminal(
    makeMachine({ "my café/.mcp.json": { mcpServers: { a: server.entry } } }),
    "tools",
    input,
  );
  expect(output).toContain("Start them? [y/N]");
  expect([server.pids().length > 0, /1 tool, \d+ tokens/.test(output)]).toEqual([isYes, isYes]);
});

test.for(ANSWERS)("with the answer %j, init makes the changes that it showed: %s", ([input, isYes], context) => {
  needs(context, "script", "--version");
  const machine = makeMachine({ "my café/GEMINI.md": "" });
  const output = runOnTerminal(machine, "init", input);
  expect(output).toMatch(/Would create .*Make these changes\? \[y\/N\]/s);
  expect([machine.has("my café/.gemini/settings.json"), output.includes("Restart Gemini CLI")]).toEqual([isYes, isYes]);
});
