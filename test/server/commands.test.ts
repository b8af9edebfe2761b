import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { isRunning, waitForPid, waitUntilGone } from "../support/processes.ts";
import { connect, handleIn, makeFolder, thresh } from "../support/thresh.ts";

async function shell(files, options) {
  const root = makeFolder(files);
  const server = await connect(root, options);
  const run = async (command, args, request) => (await server.call("smart_exec", { command, ...args }, request)).text;
  return { root, run, ...server };
}

test("a failing command is a result, with both streams in order", async () => {
  const { call } = await shell();
  const command = "echo one; echo two >&2; echo three > /dev/stderr; echo four > /dev/stdout; exit 3";
  expect(await call("smart_exec", { command })).toEqual({ isError: false, text: "exit 3\none\ntwo\nthree\nfour\n" });
});

test("a signal is named", async () => {
  expect(await (await shell()).run("kill -SEGV $$")).toBe("signal SIGSEGV");
});

test("stdin is closed, so a prompt does not wait", async () => {
  expect(await (await shell()).run("read answer || echo no input")).toBe("exit 0\nno input\n");
});

test("files and pipes get the command's own bytes", async () => {
  const { root, run } = await shell();
  expect(await run(String.raw`printf '\033[31m1%%\r2%%\n' | tee out | wc -c`)).toMatch(/^exit 0\n\s*11\n$/);
  expect(readFileSync(path.join(root, "out"), "utf8")).toBe("\x1b[31m1%\r2%\n");
});

test("an error line that is not UTF-8 is kept, and binary output is described", async () => {
  const { run } = await shell({ "blob.bin": Buffer.from(Array.from({ length: 4096 }, (_, index) => index % 256)) });
  expect(await run(String.raw`printf 'error: caf\351 is closed\n' >&2; exit 1`)).toContain(
    String.raw`error: caf\xE9 is closed`,
  );
  const reply = await run("cat blob.bin");
  expect(reply).toMatch(/^exit 0, binary output of 4 KB not shown, recall \w+$/);
  expect((await thresh(["recall", handleIn(reply), "--raw"], { encoding: "buffer" })).stdout).toHaveLength(4096);
});

test("a timeout returns the output so far and ends the whole group, even one that ignores SIGTERM", async () => {
  const { root, run } = await shell();
  const reply = await run("trap '' TERM; sleep 300 & echo $! > pid; echo watching; wait", { timeout: 1 });
  expect(reply).toBe("timeout after 1s\nwatching\n");
  await waitUntilGone(await waitForPid(path.join(root, "pid")));
});

test("cancelling ends the group, and the server goes on", async () => {
  const { root, run } = await shell();
  const cancel = new AbortController();
  const reply = run("sleep 300 & echo $! > pid; wait", {}, { signal: cancel.signal });
  const pid = await waitForPid(path.join(root, "pid"));
  cancel.abort();
  await expect(reply).rejects.toThrow();
  await waitUntilGone(pid);
  expect(await run("echo next")).toBe("exit 0\nnext\n");
});

test("a background job outlives its call, may go on printing, and ends with the server", async () => {
  const { root, run, client } = await shell();
  const job =
    "(until [ -e go ]; do sleep 0.02; done; seq 100000; echo $$ > printed; sleep 300) & echo $! > pid; echo started";
  expect(await run(job)).toBe("exit 0\nstarted\n");
  const pid = await waitForPid(path.join(root, "pid"));
  await run("touch go");
  await waitForPid(path.join(root, "printed"));
  expect(isRunning(pid)).toBe(true);
  await client.close();
  await waitUntilGone(pid);
});

test("calls run concurrently, and progress is reported", async () => {
  const { run } = await shell();
  const onprogress = vi.fn();
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const waiting = run("until [ -e go ]; do sleep 0.02; done; echo released", {}, { onprogress });
  await vi.waitUntil(() => vi.advanceTimersByTime(2000) && onprogress.mock.calls.length > 0, 30_000);
  await run("touch go");
  expect(await waiting).toBe("exit 0\nreleased\n");
});

test("a subfolder or a worktree beside the root is run in, and echoed", async () => {
  const { root, run } = await shell({ "packages/my app/a.txt": "" });
  expect(await run("ls", { cwd: "packages/my app" })).toBe("exit 0, cwd packages/my app\na.txt\n");
  const worktree = path.join(makeFolder(), "feature");
  const git = "git -c user.name=test -c user.email=test@example.com";
  await run(`git init -q && git add . && ${git} commit -qm first && git worktree add -q '${worktree}'`);
  expect(await run("pwd", { cwd: path.relative(root, worktree) })).toBe(`exit 0, cwd ${worktree}\n${worktree}\n`);
});

test("test_compress does not pass what it cannot recognise", async () => {
  const { call } = await shell({ Makefile: "test:\n\t@echo all good\n" });
  const { text } = await call("test_compress");
  expect(text).toBe("exit 0 INCOMPLETE: no test summary recognised, ran make test\nall good\n");
});
