// Which shell runs a command.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { makeFolder, needs, thresh } from "../support/thresh.ts";

const runWith = async (SHELL, command) =>
  (await thresh(["exec", "--", command], { cwd: makeFolder(), env: { SHELL } })).stdout;

test("$SHELL is used when it is zsh, and not when it is another shell", async (context) => {
  needs(context, "zsh", "--version");
  const zsh = execFileSync("sh", ["-c", "command -v zsh"], { encoding: "utf8" }).trim();
  expect(await runWith(zsh, "echo $ZSH_NAME")).toBe("exit 0\nzsh\n");
  expect(await runWith("/usr/bin/fish", "echo $BASH")).toContain("bash");
});
