// What every benchmark needs: scratch state, pinned packages, timing and tables.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export { countTokens } from "../../test/support/tokens.ts";

export const REPO = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = path.join(REPO, "dist", "cli.js");

/** Removed at exit. Importing this module points Thresh's state and settings into it. */
export const SCRATCH = realpathSync(mkdtempSync(path.join(tmpdir(), "thresh-bench-")));
process.env.THRESH_STATE_DIR = path.join(SCRATCH, "state");
process.env.XDG_CONFIG_HOME = path.join(SCRATCH, "config");
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

const CACHE = process.env.THRESH_BENCH_CACHE ?? path.join(REPO, "bench", ".cache");

export function run(program, args, options = {}) {
  return execFileSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe", ...options });
}

/** A folder that `fill` fills once, kept between runs. */
export function cached(name, fill) {
  const folder = path.join(CACHE, name.replace(/[^\w.-]+/g, "_"));
  if (existsSync(folder)) return folder;
  const draft = `${folder}.${process.pid}`;
  mkdirSync(draft, { recursive: true });
  fill(draft);
  renameSync(draft, folder);
  return folder;
}

/** The files of an npm release (`axios@1.7.9`), without its dependencies. */
export function npmSource(spec) {
  return cached(`npm-${spec}`, (folder) => {
    const tarball = run("npm", ["pack", "--silent", spec], { cwd: folder }).trim();
    run("tar", ["xzf", tarball, "--strip-components=1"], { cwd: folder });
    rmSync(path.join(folder, tarball));
  });
}

/** The node_modules folder in which an npm release is installed, ready to run. */
export function npmInstalled(spec, ...flags) {
  const fill = (folder) => {
    writeFileSync(path.join(folder, "package.json"), "{}");
    run("npm", ["install", "--silent", ...flags, spec], { cwd: folder });
  };
  return path.join(cached(`installed-${spec}`, fill), "node_modules");
}

/** The files of a PyPI wheel (`flask==3.1.0`), without its dependencies. */
export function pypiSource(spec) {
  const flags = ["--quiet", "--no-deps", "--no-compile", "--only-binary=:all:"];
  return cached(`pypi-${spec}`, (folder) => run("python3", ["-m", "pip", "install", ...flags, "-t", folder, spec]));
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** The median milliseconds of each task in { name: task }. They take turns, so that load hits them alike. */
export async function timeSideBySide(tasks, rounds = 15) {
  const times = Object.fromEntries(Object.keys(tasks).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, task] of Object.entries(tasks)) {
      const start = performance.now();
      await task();
      times[name].push(performance.now() - start);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

export function percent(part, whole) {
  return `${((100 * part) / whole).toFixed(1)}%`;
}

/** Prints objects with the same keys as a Markdown table. */
export function printTable(rows) {
  const columns = Object.keys(rows[0]);
  const line = (cells) => `| ${cells.join(" | ")} |`;
  const body = rows.map((row) => line(columns.map((column) => row[column])));
  console.log(`${[line(columns), line(columns.map(() => "---")), ...body].join("\n")}\n`);
}
