// Builds dist/ (the command, its workers, the Claude Code hook, the grammars) and the code in plugins/.
import { readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { copyGrammars, readManifests } from "./copy-grammars.mjs";
import { writeNotices } from "./write-notices.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const shared = {
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20.19",
  // jsonc-parser's `main` is a UMD file that crashes when bundled as ESM.
  mainFields: ["module", "main"],
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: 'import{createRequire as __requireFrom}from"node:module";const require=__requireFrom(import.meta.url);',
  },
  define: { GRAMMAR_EXTENSIONS: JSON.stringify(readManifests().flatMap((manifest) => manifest.extensions ?? [])) },
  minify: true,
  metafile: true,
  logLevel: "warning",
};

/** The SDK's server sets up Ajv to check elicitation answers. We ask for none, and Ajv is a fifth of our start. */
const serverWithoutAjv = {
  name: "server-without-ajv",
  setup(bundler) {
    bundler.onResolve({ filter: /ajv-provider\.js$/ }, ({ importer }) =>
      /server[\\/]index\.js$/.test(importer) ? { path: "ajv", namespace: "unused" } : undefined,
    );
    bundler.onLoad({ filter: /ajv/, namespace: "unused" }, () => ({
      contents: "export class AjvJsonSchemaValidator {}",
    }));
  },
};

const workers = readdirSync("src", { recursive: true }).filter((file) => file.endsWith(".worker.ts"));

rmSync("dist", { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...shared,
    entryPoints: [
      { in: "src/cli/main.ts", out: "cli" },
      ...workers.map((file) => ({ in: path.join("src", file), out: path.basename(file, ".ts") })),
    ],
    outdir: "dist",
    // With lazy imports, splitting keeps parsers, search and the proxy out of the server's start.
    splitting: true,
    plugins: [serverWithoutAjv],
    external: ["@vscode/ripgrep"],
  }),
  // The hook starts on every tool call, and Node starts one CommonJS file sooner than modules.
  build({
    ...shared,
    entryPoints: {
      "claude-hook": "src/hosts/claude-code/start.ts",
      "claude-hook-main": "src/hosts/claude-code/hook.ts",
    },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    format: "cjs",
    banner: {},
  }),
  // Users copy these two away, so each is one file.
  build({ ...shared, entryPoints: ["src/hosts/pi/extension.ts"], outfile: "plugins/pi/thresh.js" }),
  build({ ...shared, entryPoints: ["src/hosts/opencode/guard.ts"], outfile: "plugins/thresh-guard.js" }),
]);
// Claude Code installs a plugin from a git URL with no build, so this file is committed, and stays readable.
await build({
  entryPoints: ["src/hosts/claude-code/mod.ts"],
  outfile: "plugins/claude-code/hooks/mod.js",
  banner: {
    js: "// Built from src/hosts/claude-code/mod.ts, which has the comments. Edit that file, and run `npm run build`.",
  },
  logLevel: "warning",
});
const grammarPackages = copyGrammars();
writeNotices([...results.flatMap((result) => Object.keys(result.metafile.inputs)), ...grammarPackages]);
