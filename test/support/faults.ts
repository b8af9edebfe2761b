// The cases under fixtures/faults: small projects on which a reply must hold some patterns and lack others.
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { CLI } from "./built.ts";
import { makeFolder, REPO, thresh } from "./thresh.ts";

const FAULTS = path.join(REPO, "fixtures", "faults");

/** How to tell that each program works, for those that `npm test` does without. */
const PROBES = { pytest: ["--version"], python3: ["-V"], go: ["version"], make: ["-v"] };

const GIT_IDENTITY = {
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

/** Every case: its fields, its `name`, and `probes` for the toolchains that it runs. */
export function loadFaults() {
  return readdirSync(FAULTS, { recursive: true })
    .filter((file) => path.basename(file) === "case.json")
    .sort()
    .map((file) => {
      const fault = JSON.parse(readFileSync(path.join(FAULTS, file), "utf8"));
      const words = [fault.setup, ...(fault.stdin ? [] : fault.args)].join(" ").split(/[\s;"]+/);
      const probes = Object.entries(PROBES).filter(([program]) => words.includes(program));
      return { ...fault, name: path.dirname(file), probes: probes.map((probe) => probe.flat()) };
    });
}

export async function checkFault({ name, why, setup, args, stdin, must = [], mustNot = [], ...fault }) {
  const cwd = path.join(makeFolder(), "project");
  cpSync(path.join(FAULTS, name), cwd, { recursive: true });
  rmSync(path.join(cwd, "case.json"));
  const env = { ...GIT_IDENTITY, ...fault.env, THRESH: CLI, THRESH_STATE_DIR: makeFolder() };
  if (setup) expect(spawnSync("bash", ["-c", setup], { cwd, env: { ...process.env, ...env } }).status).toBe(0);

  const { stdout, stderr } = await thresh(args, { cwd, env, input: stdin && readFileSync(path.join(cwd, stdin)) });
  const reply = stdout + stderr;
  for (const pattern of must) expect(reply, why).toMatch(new RegExp(pattern, "m"));
  for (const pattern of mustNot) expect(reply, why).not.toMatch(new RegExp(pattern, "m"));
  expect(reply.length, why).toBeLessThanOrEqual(fault.maxCharacters ?? Infinity);
}
