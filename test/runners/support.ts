// Recorded runs that each show one behaviour of a runner, in fixtures/runner-output.
import { readFileSync } from "node:fs";
import path from "node:path";
import { deliverLog } from "../support/logs.ts";
import { REPO } from "../support/thresh.ts";

const FOLDER = path.join(REPO, "fixtures", "runner-output");
const RUNS = JSON.parse(readFileSync(path.join(FOLDER, "runs.json"), "utf8"));

/** The reply to a recorded run, as { status, body, run }. `changes` replace its `command` or `cwd`, or keep a `tail` of lines. */
export async function replyTo(name, changes = {}) {
  const { timedOut, tail = Infinity, ...log } = { ...RUNS[name], ...changes };
  const lines = readFileSync(path.join(FOLDER, `${name}.log`), "utf8").split("\n");
  const bytes = Buffer.from(lines.slice(-tail - 1).join("\n"));
  const { text, run } = await deliverLog({ ...log, bytes }, timedOut ? { ending: { kind: "timeout" } } : {});
  const [status, ...body] = text.split("\n");
  return { status, body: body.join("\n"), run };
}
