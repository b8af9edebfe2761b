// A user with a scratch home and `thresh` on the PATH, who runs real hosts with a cleared environment.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { asFiles, makeBinFolder } from "../install/machine.ts";
import { CLI } from "../support/built.ts";
import { makeFolder, writeFiles } from "../support/thresh.ts";
import { newNode } from "./new-node.ts";
import { startOtherModel } from "./other-models.ts";
import { HOSTS } from "./support/hosts.ts";
import { startModel } from "./support/model.ts";

const PACKAGES = fileURLToPath(new URL("node_modules", import.meta.url));
const TIMEOUT_MS = 240_000;

const script = (name) => [process.execPath, path.join(PACKAGES, name)];

const codexConfig = (url, project) => `
model_provider = "test"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }
model_providers.test = { name = "test", base_url = "${url}/v1", wire_api = "responses" }
projects.${JSON.stringify(project)}.trust_level = "trusted"
`;

/** By our name for each host: how to start it in a trusted project, and how its model calls one of our tools. */
export const LAUNCHES = {
  opencode: {
    ...HOSTS.opencode1,
    launch: (url) => ({ command: HOSTS.opencode1.command, env: HOSTS.opencode1.env(url) }),
  },
  "claude-code": {
    ...HOSTS.claude,
    mcp: (tool, args) => HOSTS.claude.mcp(tool, args, "plugin_thresh_core"),
    launch: (url, project) => ({
      command: [HOSTS.claude.command[0], "-p", "go", "--allowedTools", "Bash,Read,mcp__plugin_thresh_core"],
      env: HOSTS.claude.env(url),
      files: { ".claude.json": { projects: { [project]: { hasTrustDialogAccepted: true } } } },
    }),
  },
  codex: {
    startModel: startOtherModel,
    mcp: (tool, args) => ({ namespace: "mcp__thresh", tool, args }),
    launch: (url, project) => ({
      command: [...script("@openai/codex/bin/codex.js"), "exec", "go"],
      files: { ".codex/config.toml": codexConfig(url, project) },
    }),
  },
  gemini: {
    startModel: startOtherModel,
    mcp: (tool, args) => ({ tool: `mcp_thresh_${tool}`, args }),
    launch: (url) => ({
      command: [...script("@google/gemini-cli/bundle/gemini.js"), "--yolo", "-m", "gemini-2.5-pro", "-p", "go"],
      env: {
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_API_KEY: "none",
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
      },
      files: {
        ".gemini/settings.json": {
          security: { auth: { selectedType: "gemini-api-key" } },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          privacy: { usageStatisticsEnabled: false },
          tools: { useRipgrep: false },
        },
      },
    }),
  },
  copilot: {
    mcp: (tool, args) => ({ tool: `thresh-${tool}`, args }),
    launch: (url) => ({
      command: [...script("@github/copilot/npm-loader.js"), "-p", "go"],
      env: {
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_MODEL: "scripted",
        COPILOT_OFFLINE: "true",
        COPILOT_AUTO_UPDATE: "false",
        COPILOT_ALLOW_ALL: "true",
        // It unpacks itself into its cache, which takes seconds, so the runs share one.
        XDG_CACHE_HOME: path.join(PACKAGES, ".cache"),
      },
    }),
  },
  pi: {
    mcp: (tool, args) => ({ tool: `mcp__thresh__${tool}`, args }),
    launch: (url) => ({
      command: [
        newNode(),
        path.join(PACKAGES, "@earendil-works/pi-coding-agent/dist/bundle/cli.js"),
        "--approve",
        "--model",
        "test/scripted",
        "-p",
        "go",
      ],
      env: { PI_OFFLINE: "1" },
      files: {
        ".pi/agent/models.json": {
          providers: {
            test: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "none", models: [{ id: "scripted" }] },
          },
        },
      },
    }),
  },
};

/** A new repository with these files, or a copy of the project in the folder `files`. */
function makeProject(files) {
  const project = makeFolder(typeof files === "string" ? {} : asFiles(files));
  if (typeof files === "string") cpSync(files, project, { recursive: true });
  else spawnSync("git", ["init", "-q", project]);
  return project;
}

export function makeTeammate(files, { onPath = true, env: moreEnv = {} } = {}) {
  const [project, home] = [makeProject(files), makeFolder()];
  const PATH = [...(onPath ? [makeBinFolder()] : []), path.dirname(process.execPath), "/usr/bin", "/bin"].join(":");
  const options = { cwd: project, env: { PATH, HOME: home, TMPDIR: makeFolder(), PWD: project, ...moreEnv } };

  /** Gives what the command printed, which must have succeeded. */
  function exec([program, ...args], env = {}) {
    const { status, stdout, stderr } = spawnSync(program, args, {
      ...options,
      env: { ...options.env, ...env },
      encoding: "utf8",
    });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }

  /** Gives the requests that the model received. `adjust` may change how the host is started. */
  async function run(name, turns, adjust = (launch) => launch) {
    const model = await (LAUNCHES[name].startModel ?? startModel)(turns);
    const { command, env, files: homeFiles = {} } = adjust(LAUNCHES[name].launch(model.url, project));
    writeFiles(home, asFiles(homeFiles));
    const stdio = ["ignore", "pipe", "pipe"];
    const child = spawn(command[0], command.slice(1), {
      ...options,
      env: { ...options.env, ...env },
      stdio,
      detached: true,
    });
    const log = [];
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => log.push(chunk));
    try {
      const [code] = await once(child, "exit", { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => ["a timeout"]);
      if (code === 0 && model.requests.length > turns.length) return model.requests;
      throw new Error(
        `${name} ended with ${code} after ${model.requests.length} requests:\n${log.join("").slice(-4000)}`,
      );
    } finally {
      model.close();
      spawnSync("kill", ["-KILL", "--", `-${child.pid}`]);
    }
  }

  return { project, home, exec, run, thresh: (...words) => exec([process.execPath, CLI, ...words]) };
}
