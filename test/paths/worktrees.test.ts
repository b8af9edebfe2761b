// A repository's other worktrees count as the project, within the same bounds.
import path from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { Workspace } from "../../src/system/workspace.ts";
import { listOtherWorktrees } from "../../src/system/worktrees.ts";
import { resolveCwd } from "../../src/tools/path-arguments.ts";
import { makeFolder } from "../support/thresh.ts";

/** The two files by which git links the worktree at `top` and the repository at `main`, as relative paths. */
function linkFiles(top, name) {
  const record = `main/.git/worktrees/${name}`;
  return {
    [`${top}/.git`]: `gitdir: ${path.relative(top, record)}\n`,
    [`${record}/gitdir`]: `${path.relative(record, `${top}/.git`)}\n`,
  };
}

const TOPS = ["main", "second", "main/trees/inner"];

/** Gives the absolute path of a name beside the worktrees. */
let at: (name: string) => string;
beforeAll(() => {
  const folder = makeFolder({
    ...linkFiles("second", "second"),
    ...linkFiles("main/trees/inner", "inner"),
    ...Object.fromEntries(TOPS.map((top) => [`${top}/app/a.ts`, ""])),
    "main/.git/worktrees/pruned/HEAD": "",
    "main/.git/worktrees/moved/gitdir": "../../../../stranger/.git",
    "stranger/.git/HEAD": "",
    "claimant/.git": "gitdir: ../main/.git/worktrees/second",
  });
  at = (name) => path.join(folder, name);
});

test.for([
  ["main", ["main/trees/inner", "second"]],
  ["second", ["main", "main/trees/inner"]],
  ["stranger", []],
  ["claimant", []],
  ["main/app", []],
])("only worktrees that name each other count: those of %s are %j", ([top, others]) => {
  expect(listOtherWorktrees(at(top)).sort()).toEqual(others.map(at));
});

test("a root that is one folder of its repository gets that folder of each worktree, with its deny patterns", () => {
  const workspace = new Workspace([at("main/app")], ["data/x", at("main/app/y"), at("second/app/z")]);
  expect(["second/app/a.ts", "second/above.ts"].map(at).map((file) => workspace.contains(file))).toEqual([true, false]);
  const isDenied = (name) => workspace.isDenied(at(`second/app/${name}`));
  expect(["data/x", "y", "z", "a.ts"].map(isDenied)).toEqual([true, true, true, false]);
});

test.for([
  [["main"], "main/app/a.ts", ["main"]],
  [["main"], "main/trees/inner/app/a.ts", ["main/trees/inner"]],
  [["second"], "main/app/a.ts", ["main"]],
  [["second"], "main/trees/inner/app/a.ts", ["main/trees/inner"]],
  [["main/trees/inner"], "main/app/a.ts", ["main"]],
  [["main/trees/inner", "stranger"], "main/trees/inner/app/a.ts", ["main/trees/inner", "stranger"]],
])("with the roots %j, the project around %s is %j", ([roots, file, project]) => {
  expect(new Workspace(roots.map(at)).projectAround(at(file))).toEqual(project.map(at));
});

test("a worktree that is the home folder is not taken in", () => {
  vi.stubEnv("HOME", at("second"));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(new Workspace([at("main")]).contains(at("second/app/a.ts"))).toBe(false);
});

test("a command may run anywhere in another worktree, but not above the root in the one around it", () => {
  const workspace = new Workspace([at("main/trees/inner/app")]);
  expect(resolveCwd(at("second"), workspace)).toBe(at("second"));
  for (const name of ["main/trees/inner", "stranger"])
    expect(() => resolveCwd(at(name), workspace)).toThrow("outside the roots");
});
