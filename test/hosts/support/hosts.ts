// Runs a real host in a project, with a cleared environment and a scratch home, against the scripted model.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { startModel } from "./model.ts";

const PACKAGES = fileURLToPath(new URL("../node_modules", import.meta.url));
const CLI = fileURLToPath(new URL("../../../dist/cli.js", import.meta.url));
const TIMEOUT_MS = 150_000;

function openCodeEnv(url, contextTokens = 200_000) {
  const models = { scripted: { tool_call: true, limit: { context: contextTokens, output: 4096 } } };
  const provider = { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1`, apiKey: "none" }, models };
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

/** `shell` and `read` word a call of the host's own tools, and `mcp` names a server's. */
export const HOSTS = {
  opencode1: {
    command: [path.join(PACKAGES, "opencode-ai/bin/opencode.exe"), "run", "--print-logs", "go"],
    env: openCodeEnv,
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
      "Bash,Read,mcp__thresh",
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
};

/** A scratch home under `scratch`, for `project`. `thresh` runs the command as that user, and `run` a host. */
export function makeUser(scratch, project) {
  const home = mkdtempSync(path.join(scratch, "home-"));
  mkdirSync(path.join(home, "tmp"));
  // pyenv's shims find their Pythons through the real home.
  const python = spawnSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).stdout;
  const PATH = [path.dirname(python?.trim() || process.execPath), process.env.PATH].join(path.delimiter);
  const env = { PATH, HOME: home, TMPDIR: path.join(home, "tmp"), PWD: project };
  return {
    home,
    thresh: (...words) => spawnSync(process.execPath, [CLI, ...words], { cwd: project, env, encoding: "utf8" }),

    /** Gives the requests that the model received. Throws unless the whole script was played. */
    async run(host, turns, { contextTokens, words = [] } = {}) {
      const model = await startModel(turns);
      const options = { cwd: project, env: { ...env, ...host.env(model.url, contextTokens) }, detached: true };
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
