// A project whose `pytest`, `go`, `cargo` and `jest` replay recorded runs, so that a real shell can combine them quickly.
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import path from "node:path";
import { loadLogs, previewLog } from "../../support/logs.ts";
import { makeFolder } from "../../support/thresh.ts";

const RECORDINGS = {
  pytest: { ok: "pytest_pass_v", bad: "pytest_default", crash: "pytest_segfault" },
  go: { ok: "go_pass_cached", bad: "go_plain_build_failure", crash: "go_panic" },
  cargo: { ok: "cargo_pass", bad: "cargo_default", crash: "cargo_stack_overflow" },
  jest: { ok: "jest_pass_console", bad: "jest_npm_test", gate: "jest_coverage_threshold" },
};

/** The last argument names the recording. `dies` prints the start of a passing run, and `mute` nothing. */
function script(cases) {
  const rows = cases.map(({ key, stem, exit }) => `  ${key}) cat '${stem}.log'; exit ${exit};;`);
  const dying = `  dies) head -n 3 '${cases[0].stem}.log'; exit 3;;\n  mute) exit 3;;`;
  return `#!/bin/sh\nfor last; do :; done\ncase $last in\n${rows.join("\n")}\n${dying}\nesac\n`;
}

export const recorded = (name) => loadLogs().find((log) => log.name === name);

/** Gives `run(command)`, which answers as `test_compress` would, or as `smart_exec` with `expectsTests: false`. */
export function replayingProject(files = {}) {
  const programs = Object.entries(RECORDINGS).map(([program, names]) => [
    `bin/${program}`,
    script(Object.entries(names).map(([key, name]) => ({ key, ...recorded(name) }))),
  ]);
  const folder = makeFolder({ ...Object.fromEntries(programs), ...files });
  for (const [file] of programs) chmodSync(path.join(folder, file), 0o755);
  const env = { ...process.env, PATH: `${path.join(folder, "bin")}${path.delimiter}${process.env.PATH}` };
  return async (command, overrides) => {
    const { stdout, status } = spawnSync("bash", ["-c", `exec 2>&1; eval "$1"`, "bash", command], { cwd: folder, env });
    const log = { bytes: stdout, command, exit: status ?? 1, cwd: folder };
    return (await previewLog(log, { expectsTests: true, ...overrides })).text;
  };
}
