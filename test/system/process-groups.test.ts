// Ending a command's processes, wherever they have gone, and no others.
import { spawn } from "node:child_process";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { endAllGroups } from "../../src/system/process-groups.ts";
import { runCommand } from "../../src/system/run-command.ts";
import { isRunning, waitForPid, waitUntilGone } from "../support/processes.ts";
import { makeFolder, needs } from "../support/thresh.ts";

/** It writes its id to the file that its argument names, and stays. */
const FILES = { stay: 'echo $$ > "$1"; exec sleep 300\n' };

/** Ways in which a process leaves the shell's group. A subshell that exits at once leaves it an orphan. */
const ESCAPES = {
  timeout: "timeout 300 sh stay timeout &",
  setsid: "setsid sh stay setsid &",
  jobControl: "bash -c 'set -m; sh stay jobControl &';",
  daemon: "(setsid sh stay daemon &);",
  emptyEnvironment: "(env -i timeout 300 sh stay emptyEnvironment &);",
  daemonChild: "(setsid sh -c '(env -i sh stay daemonChild &); exec sleep 300' &);",
};

async function start(command, names, timeoutSeconds = 300) {
  const [cwd, controller] = [makeFolder(FILES), new AbortController()];
  const ending = runCommand({ command, cwd, timeoutSeconds, signal: controller.signal, onOutput() {} });
  const done = ending.catch(() => "cancelled");
  onTestFinished(endAllGroups);
  const pids = await Promise.all(names.map((name) => waitForPid(path.join(cwd, name))));
  return { cwd, pids, done, cancel: () => controller.abort() };
}

function fakeTimeouts() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
}

const needsTools = (context) => needs(context, "timeout", "9", "setsid", "true");

test.for(["timeout", "cancel", "shutdown", "shutdown after the call"])(
  "nothing outlives a %s",
  async (way, context) => {
    needsTools(context);
    fakeTimeouts();
    const last = way === "shutdown after the call" ? "true" : "sleep 300";
    const { pids, done, cancel } = await start([...Object.values(ESCAPES), last].join(" "), Object.keys(ESCAPES));
    if (last === "true") await done;
    expect(pids.filter(isRunning)).toEqual(pids);
    if (way === "timeout") vi.advanceTimersByTime(300_000);
    else if (way === "cancel") cancel();
    else await endAllGroups();
    await done;
    expect(pids.filter(isRunning)).toEqual([]);
  },
);

test("a child with no mark of ours, which ignores SIGTERM and loses its parent to it, is still killed", async (context) => {
  needsTools(context);
  const { pids, cancel } = await start(`env -i setsid sh -c "trap '' TERM; exec sh stay pid" & wait`, ["pid"]);
  cancel();
  await waitUntilGone(pids[0]);
});

test("another command's processes stay, and so does a stranger that was handed our variables", async (context) => {
  needsTools(context);
  const other = await start("(setsid sh stay pid &); sleep 300", ["pid"]);
  const ours = await start('echo "export THRESH_PROCESS_TREE=$THRESH_PROCESS_TREE" > variables; sh stay pid', ["pid"]);
  const options = { cwd: ours.cwd, detached: true, stdio: "ignore" };
  const service = spawn("sh", ["-c", "(. ./variables; exec sh stay worker) & wait"], options);
  onTestFinished(() => void process.kill(-service.pid, "SIGKILL"));
  const staying = [...other.pids, service.pid, await waitForPid(path.join(ours.cwd, "worker"))];
  ours.cancel();
  await ours.done;
  expect([...ours.pids, ...staying].filter(isRunning)).toEqual(staying);
});

test("a command that left nothing behind is sent no signal at shutdown", async () => {
  await (await start("true", [])).done;
  const kill = vi.spyOn(process, "kill");
  onTestFinished(() => kill.mockRestore());
  await endAllGroups();
  expect(kill.mock.calls.filter(([, signal]) => signal !== 0)).toEqual([]);
});

test("where there is no /proc, ps finds them", async (context) => {
  needsTools(context);
  needs(context, "ps", "ax");
  const names = ["timeout", "setsid", "daemon"];
  const { pids, done, cancel } = await start(`${names.map((name) => ESCAPES[name]).join(" ")} sleep 300`, names);
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  cancel();
  await done;
  platform.mockRestore();
  expect(pids.filter(isRunning)).toEqual([]);
});
