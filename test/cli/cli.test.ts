import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { CLI } from "../support/built.ts";
import { waitForPid, waitUntilGone } from "../support/processes.ts";
import { makeFolder, thresh } from "../support/thresh.ts";

test("--version, and --help for every command", async () => {
  expect(await thresh(["--version"])).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
  const commands = [...(await thresh(["--help"])).stdout.matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name);
  const promised =
    "serve skeleton slice diff search ledger exec test filter recall init uninstall doctor index tools proxy";
  expect(commands).toEqual(expect.arrayContaining(promised.split(" ")));
  for (const name of promised.split(" ")) {
    expect(await thresh([name, "--help"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`thresh ${name}`),
    });
  }
});

test.for([
  [["exec", "--", "exit 7"], 7],
  [["exec", "--timeout", "0.2", "--", "sleep 300"], 124],
  [["exec", "--", "kill -KILL $$"], 137],
  [["test", "--", "false"], 1],
  [["skeleton", "missing.py"], 1],
  [["recall", "zzzzzzzz", "--raw"], 1],
  [["skeleton"], 2],
  [["skeletn", "a.py"], 2],
  [["exec", "--timeout", "soon", "--", "true"], 2],
  [["filter", "--exit", "bad"], 2],
  [["serve", "--root", "missing"], 2],
])("thresh %j exits as documented", async ([words, status]) => {
  expect((await thresh(words, { cwd: makeFolder() })).status).toBe(status);
});

test("several words after exec stay words", async () => {
  const words = ["a b", "$HOME", "it's", "`id`", ";", "", "--help"];
  const { stdout } = await thresh(["exec", "--", "printf", "<%s>", ...words], { cwd: makeFolder() });
  expect(stdout).toBe(`exit 0\n${words.map((word) => `<${word}>`).join("")}\n`);
});

test("Ctrl-C ends the command", async () => {
  const cwd = makeFolder();
  const cli = spawn(process.execPath, [CLI, "exec", "--", "sleep 300 & echo $! > pid; wait"], { cwd });
  const pid = await waitForPid(path.join(cwd, "pid"));
  cli.kill("SIGINT");
  expect(await once(cli, "exit")).toEqual([130, null]);
  await waitUntilGone(pid);
});

test.for([
  ["nothing", Buffer.alloc(0)],
  ["no final newline", Buffer.from("ok")],
  ["CRLF and a BOM", Buffer.from("\ufeffa,b\r\n1,2\r\n")],
  ["Latin-1", Buffer.from("caf\xe9\n", "latin1")],
  ["blank lines at the end", Buffer.from(`a${"\n".repeat(200)}`)],
])("filter returns %s byte for byte", async ([, input]) => {
  const { stdout } = await thresh(["filter", "--command", "cat file"], {
    input,
    encoding: "buffer",
    cwd: makeFolder(),
  });
  expect(stdout).toEqual(input);
});

test("filter shows a non-zero exit code", async () => {
  const { stdout, status } = await thresh(["filter", "--exit", "2"], { input: "no such file\n", cwd: makeFolder() });
  expect({ stdout, status }).toEqual({ stdout: "exit 2\nno such file\n", status: 0 });
});

test("filter gives back a log with nothing to cut byte for byte, whatever its line ends and encoding", async () => {
  const input = Buffer.from("\xef\xbb\xbfstarting\r\n\r\n\r\ncaf\xe9 is ready  \r\n", "latin1");
  expect((await thresh(["filter"], { input, encoding: "buffer" })).stdout).toEqual(input);
});
