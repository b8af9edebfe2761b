// Real git repositories in scratch folders.
import { execFileSync } from "node:child_process";
import { connect, makeFolder, writeFiles } from "../support/thresh.ts";

const SETTINGS = ["user.name=Test", "user.email=test@example.com", "protocol.file.allow=always", "maintenance.auto=0"];

export function git(cwd, ...words) {
  const flags = SETTINGS.flatMap((setting) => ["-c", setting]);
  return execFileSync("git", [...flags, ...words], { cwd, encoding: "utf8", stdio: "pipe" });
}

export function commit(folder, files = {}, message = "change") {
  writeFiles(folder, files);
  git(folder, "add", "-A");
  git(folder, "commit", "-qm", message);
}

/** With `files`, it has one commit that holds them. */
export function makeRepository(files) {
  const folder = makeFolder();
  git(folder, "init", "-qb", "main", "--template=");
  if (files) commit(folder, files);
  return folder;
}

/** A new repository, and the server on it. `diff` gives the text of a `diff_compact` reply. */
export async function serveRepository(files, options) {
  const folder = makeRepository(files);
  const { call } = await connect(folder, options);
  return { folder, call, diff: async (input) => (await call("diff_compact", input)).text };
}

export const rows = (count, word) => Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join("");
