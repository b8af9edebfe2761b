// Claude Code in a real terminal, where a plugin can do what it cannot under -p.
import { spawn, spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { vi } from "vitest";
import { writeFiles } from "../../support/thresh.ts";
import { HOSTS, PLUGIN_WORDS } from "./hosts.ts";
import { startModel } from "./model.ts";

const PATIENCE = { timeout: 90_000, interval: 100 };
const QUIET_MS = 2000;

/** Types each `[prompt, requestCount]`, and waits until the model has had that many requests and the screen is still. */
export async function talkInTerminal(user, project, turns, prompts) {
  const model = await startModel(turns);
  const trusted = { [project]: { hasTrustDialogAccepted: true } };
  const config = { hasCompletedOnboarding: true, customApiKeyResponses: { approved: ["none"] }, projects: trusted };
  writeFiles(user.home, { ".claude.json": JSON.stringify(config) });
  const words = [
    HOSTS.claude.command[0],
    ...PLUGIN_WORDS,
    "--permission-mode",
    "default",
    "--allowedTools",
    "Bash,Read",
  ];
  const env = {
    ...user.env,
    ...HOSTS.claude.env(model.url),
    TERM: "xterm",
    CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false",
  };
  const command = `stty cols 120 rows 40; exec ${words.map((word) => `'${word}'`).join(" ")}`;
  const terminal = spawn("script", ["-qc", command, "/dev/null"], { cwd: project, env, detached: true });
  let [screen, lastOutputMs] = ["", Date.now()];
  terminal.stdout.on("data", (chunk) => {
    screen += chunk;
    lastOutputMs = Date.now();
  });
  const settle = (isReached) => vi.waitUntil(() => isReached() && Date.now() - lastOutputMs > QUIET_MS, PATIENCE);
  try {
    await settle(() => screen.includes("❯"));
    for (const [prompt, requestCount] of prompts) {
      terminal.stdin.write(prompt);
      await sleep(500);
      terminal.stdin.write("\r");
      lastOutputMs = Date.now();
      await settle(() => model.requests.length >= requestCount);
    }
    return model.requests;
  } catch (error) {
    throw new Error(`${error.message} after ${model.requests.length} requests:\n${screen.slice(-3000)}`);
  } finally {
    model.close();
    spawnSync("kill", ["-KILL", "--", `-${terminal.pid}`]);
  }
}
