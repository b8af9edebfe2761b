// Runs a real host in a project, with a cleared environment and a scratch home, against the scripted model.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { rgPath } from "@vscode/ripgrep";
import { newNode } from "../new-node.ts";
import { startModel } from "./model.ts";

const PACKAGES = fileURLToPath(new URL("../node_modules", import.meta.url));
const CLI = fileURLToPath(new URL("../../../dist/cli.js", import.meta.url));
export const PLUGIN_WORDS = ["--plugin-dir", fileURLToPath(new URL("../../../plugins/claude-code", import.meta.url))];
const LINGERING_SHELL = fileURLToPath(new URL("lingering/bash", import.meta.url));
const TIMEOUT_MS = 150_000;

function openCodeEnv(url, { contextTokens = 200_000, api = "openai-compatible" } = {}) {
  const models = { scripted: { tool_call: true, limit: { context: contextTokens, output: 4096 } } };
  const provider = { npm: `@ai-sdk/${api}`, options: { baseURL: `${url}/v1`, apiKey: "none" }, models };
  const config = {
    model: "test/scripted",
    small_model: "test/scripted",
    enabled_providers: ["test"],
    provider: { test: provider },
  };
  const switches = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"];
  return {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, autoupdate: false, share: "disabled" }),
    ...Object.fromEntries(switches.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
    // OpenCode installs its plugin SDK at start. The model's server answers that with an instant 404.
    npm_config_registry: `${url}/registry/`,
    npm_config_fetch_retries: "0",
  };
}

function piEnv(url, { home, api }) {
  const address =
    api === "anthropic"
      ? { baseUrl: url, api: "anthropic-messages" }
      : { baseUrl: `${url}/v1`, api: "openai-completions" };
  const provider = {
    ...address,
    apiKey: "none",
    models: [{ id: "scripted", contextWindow: 200_000, reasoning: api === "anthropic" }],
  };
  mkdirSync(path.join(home, ".pi", "agent"), { recursive: true });
  writeFileSync(path.join(home, ".pi", "agent", "models.json"), JSON.stringify({ providers: { test: provider } }));
  return { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" };
}

/** `shell` and `read` word a call of the host's own tools, and `mcp` names a server's. */
export const HOSTS = {
  opencode1: {
    command: [path.join(PACKAGES, "opencode-ai/bin/opencode.exe"), "run", "--print-logs", "go"],
    env: (url, choices) => ({ ...openCodeEnv(url, choices), SHELL: LINGERING_SHELL }),
    shell: (command) => ({ tool: "bash", args: { command, description: "Run it" } }),
    read: (filePath) => ({ tool: "read", args: { filePath } }),
    mcp: (tool, args = {}, server = "thresh") => ({ tool: `${server}_${tool}`, args }),
  },
  opencode2: {
    command: [path.join(PACKAGES, "@opencode/cli/bin/opencode.exe"), "run", "--standalone", "--print-logs", "go"],
    env: openCodeEnv,
    shell: (command) => ({ tool: "shell", args: { command } }),
    read: (file) => ({ tool: "read", args: { path: file } }),
    mcp: (tool, args = {}, server = "thresh") => ({ tool: `${server}_${tool}`, args }),
  },
  claude: {
    command: [
      path.join(PACKAGES, "@anthropic-ai/claude-code/bin/claude.exe"),
      "-p",
      "go",
      "--allowedTools",
      "Bash,Read,Edit,Grep,Glob,Agent,mcp__thresh,mcp__plugin_thresh_core",
    ],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "none",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    }),
    shell: (command) => ({ tool: "Bash", args: { command } }),
    read: (file) => ({ tool: "Read", args: { file_path: file } }),
    mcp: (tool, args = {}, server = "thresh") => ({ tool: `mcp__${server}__${tool}`, args }),
  },
  pi: {
    get command() {
      const cli = path.join(PACKAGES, "@earendil-works/pi-coding-agent/dist/bundle/cli.js");
      return [newNode(), cli, "--approve", "--model", "test/scripted", "-p", "go"];
    },
    env: piEnv,
    shell: (command) => ({ tool: "bash", args: { command } }),
    read: (file) => ({ tool: "read", args: { path: file } }),
    mcp: (tool, args = {}, server = "thresh") => ({ tool: `mcp__${server}__${tool}`, args }),
  },
  copilot: {
    command: [path.join(PACKAGES, ".bin/copilot"), "-p", "go", "--allow-all-tools"],
    env: (url) => ({
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: "scripted",
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      // This trusts the folder, as its hooks and servers need.
      COPILOT_ALLOW_ALL: "true",
      // It unpacks itself into its cache, which takes seconds, so the runs share one.
      XDG_CACHE_HOME: path.join(PACKAGES, ".cache"),
    }),
    shell: (command) => ({ tool: "bash", args: { command, description: "Run it" } }),
    read: (file) => ({ tool: "view", args: { path: file } }),
    mcp: (tool, args = {}, server = "thresh") => ({ tool: `${server}-${tool}`, args }),
  },
};

/** A folder with a `thresh` command, as an install leaves it on the PATH. */
function makeBin(home) {
  const bin = path.join(home, "bin");
  mkdirSync(bin);
  writeFileSync(path.join(bin, "thresh"), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, { mode: 0o755 });
  return bin;
}

/** A scratch home under `scratch`, for `project`. `thresh` runs the command as that user, and `run` a host. */
export function makeUser(scratch, project, { isOnPath = false } = {}) {
  const home = mkdtempSync(path.join(scratch, "home-"));
  mkdirSync(path.join(home, "tmp"));
  // pyenv's shims find their Pythons through the real home.
  const python = spawnSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).stdout;
  const folders = [...(isOnPath ? [makeBin(home)] : []), path.dirname(python?.trim() || process.execPath)];
  // OpenCode downloads ripgrep where it finds none.
  const PATH = [...folders, process.env.PATH, path.dirname(rgPath)].join(path.delimiter);
  const env = { PATH, HOME: home, TMPDIR: path.join(home, "tmp"), PWD: project };
  const threshOn = (node, ...words) => spawnSync(node, [CLI, ...words], { cwd: project, env, encoding: "utf8" });
  return {
    home,
    env,
    thresh: (...words) => threshOn(process.execPath, ...words),
    threshOn,

    /** Gives the requests that the model received. Throws unless the whole script was played. `last` is the closing answer. */
    async run(host, turns, { words = [], last = {}, variables, ...choices } = {}) {
      const model = await startModel([...turns, last]);
      const own = host.env(model.url, { home, ...choices });
      const options = { cwd: project, env: { ...env, ...own, ...variables }, detached: true };
      const child = spawn(host.command[0], [...host.command.slice(1), ...words], {
        ...options,
        stdio: ["ignore", "pipe", "pipe"],
      });
      let log = "";
      for (const stream of [child.stdout, child.stderr])
        stream.on("data", (chunk) => {
          log += chunk;
        });
      try {
        const [code] = await once(child, "exit", { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch((error) => [
          error.message,
        ]);
        if (code === 0 && model.requests.length > turns.length) return model.requests;
        throw new Error(`The host ended with ${code} after ${model.requests.length} requests:\n${log.slice(-4000)}`);
      } finally {
        model.close();
        spawnSync("kill", ["-KILL", "--", `-${child.pid}`]);
      }
    },
  };
}
