// diff_compact against `git diff`, on the changes between successive releases of registry packages.
import { cpSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { generatedKind } from "../src/reduce/diff/generated.ts";
import { parsePatch } from "../src/reduce/diff/parse-patch.ts";
import { numberLines } from "../src/text/lines.ts";
import { CLI, countTokens, npmSource, percent, printTable, pypiSource, run, SCRATCH } from "./lib/harness.ts";

const RELEASES = [
  [npmSource, "express@4.21.0", "express@4.21.2"],
  [npmSource, "commander@12.0.0", "commander@12.1.0"],
  [npmSource, "semver@7.6.0", "semver@7.6.3"],
  [npmSource, "ws@8.17.0", "ws@8.18.0"],
  [npmSource, "fastify@5.1.0", "fastify@5.2.0"],
  [pypiSource, "flask==3.0.2", "flask==3.0.3"],
  [pypiSource, "requests==2.31.0", "requests==2.32.3"],
  [pypiSource, "httpx==0.27.0", "httpx==0.27.2"],
  [pypiSource, "click==8.1.7", "click==8.1.8"],
  [pypiSource, "jinja2==3.1.4", "jinja2==3.1.5"],
];

const rows = RELEASES.map(([fetch, before, after], index) => {
  const cwd = path.join(SCRATCH, `repo-${index}`);
  const git = (...words) => run("git", words, { cwd });
  const lay = (spec) => cpSync(fetch(spec), cwd, { recursive: true, filter: (file) => !file.endsWith(".dist-info") });
  mkdirSync(cwd);
  git("init", "-q");
  lay(before);
  git("add", "-A");
  git("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "-qm", before);
  for (const name of readdirSync(cwd)) if (name !== ".git") rmSync(path.join(cwd, name), { recursive: true });
  lay(after);
  git("add", "-A");

  const plain = git("diff", "--cached");
  const reply = run(process.execPath, [CLI, "diff", "--staged"], { cwd });
  const shown = new Set(reply.split("\n"));
  const changed = parsePatch(numberLines(git("diff", "--cached", "-U0")))
    .filter((file) => !generatedKind(file))
    .flatMap((file) => file.hunks.flatMap((hunk) => hunk.texts));
  const kept = changed.filter((text) => shown.has(text)).length;
  return {
    change: `${before} → ${after}`,
    git: countTokens(plain),
    thresh: countTokens(reply),
    changed: changed.length,
    kept,
  };
});

// A diff past the reply limit is small only because it was cut, so it stays out of the total.
const whole = rows.filter((row) => row.kept === row.changed);
const sum = (key) => whole.reduce((total, row) => total + row[key], 0);
const total = {
  change: "all that fit in one reply",
  git: sum("git"),
  thresh: sum("thresh"),
  changed: sum("changed"),
  kept: sum("kept"),
};
printTable(
  [...rows, total].map((row) => ({
    change: row.change,
    "git diff tokens": row.git,
    "reply tokens": row.thresh,
    smaller: percent(row.git - row.thresh, row.git),
    "changed lines shown": `${row.kept} of ${row.changed}`,
  })),
);
