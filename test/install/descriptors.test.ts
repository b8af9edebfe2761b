import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { HOSTS } from "../../src/hosts/list.ts";
import { REPO } from "../support/thresh.ts";

const SRC = path.join(REPO, "src");

/** Two names are also plain words, so they count only as they would be written for the host. */
const HOST_NAME = /open-?code|claude|codex|copilot|gemini|(?<!@)\bvs ?code/i;
const PLAIN_NAME = /\b(Cursor|Pi)\b(?! (up|down|move))|["'](cursor|pi)["']/;

/** Files such as CLAUDE.md are read by many hosts, and are met in any project. */
const INSTRUCTION_FILES = /\b(CLAUDE|GEMINI)(?=[|)]|\.md)/g;

test("each folder with a descriptor is in the list, under its own name", () => {
  const folders = readdirSync(path.join(SRC, "hosts")).filter((name) =>
    existsSync(path.join(SRC, "hosts", name, "host.ts")),
  );
  expect(HOSTS.map(({ name }) => name).sort()).toEqual(folders.sort());
});

test("no folder outside hosts names a host", () => {
  const files = readdirSync(SRC, { recursive: true }).filter(
    (file) => file.endsWith(".ts") && !file.startsWith("hosts"),
  );
  const mentions = files.flatMap((file) =>
    readFileSync(path.join(SRC, file), "utf8")
      .split("\n")
      .map((line) => line.replace(INSTRUCTION_FILES, ""))
      .filter((line) => HOST_NAME.test(line) || PLAIN_NAME.test(line))
      .map((line) => `${file}: ${line.trim()}`),
  );
  expect(mentions).toEqual([]);
});

test("the list loads no package, since the server reads it as it starts", async () => {
  const { metafile } = await build({
    entryPoints: [path.join(SRC, "hosts/list.ts")],
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
    metafile: true,
    plugins: [
      {
        name: "without-lazy-imports",
        setup: (bundler) =>
          bundler.onResolve({ filter: /./ }, ({ kind }) =>
            kind === "dynamic-import" ? { external: true } : undefined,
          ),
      },
    ],
  });
  const inputs = Object.keys(metafile.inputs);
  expect(inputs.length).toBeGreaterThan(HOSTS.length);
  expect(inputs.filter((input) => /node_modules|\/install\b/.test(input))).toEqual([]);
});
