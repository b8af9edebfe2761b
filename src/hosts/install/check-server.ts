/** The part of `doctor` that starts the server as a host would. */
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { packagePath, VERSION } from "../../system/package.ts";
import { realPathOf } from "../../system/paths.ts";
import { messageOf } from "../../text/user-error.ts";
import { plural } from "../../text/words.ts";
import type { Site } from "../configs.ts";
import { type Finding, finding } from "./finding.ts";
import { findThresh, PORTABLE_COMMAND } from "./launcher.ts";
import { WORKSPACE_FOLDER } from "./serve-command.ts";

/** Starts a server and outlines a file, in a scratch project that leaves no trace in the ledger. */
export async function tryServer([command = "", ...words]: string[]): Promise<Finding> {
  const scratch = mkdtempSync(path.join(tmpdir(), "thresh-doctor-"));
  const file = path.join(scratch, "check.py");
  const args = [...words.map((word) => word.replace(WORKSPACE_FOLDER, ".")), "--root", scratch];
  const env = { ...process.env, THRESH_STATE_DIR: path.join(scratch, "state") } as Record<string, string>;
  const client = new Client({ name: "thresh-doctor", version: VERSION });
  const transport = new StdioClientTransport({ command, args, env, stderr: "pipe" });
  let stderr = "";
  transport.stderr?.on("data", (chunk) => {
    stderr += chunk;
  });
  try {
    writeFileSync(file, "def check():\n    return 1\n");
    await client.connect(transport);
    const { tools } = await client.listTools();
    if (tools.length === 0) return finding.ok("the server starts, and leaves the tools to a plain entry");
    const result = await client.callTool({ name: "symbol_slice", arguments: { path: file, symbol: "check" } });
    if (result.isError) return finding.fail(`the server starts, but a call failed: ${JSON.stringify(result.content)}`);
    return finding.ok(`the server starts, lists ${plural(tools.length, "tool")} and answers symbol_slice`);
  } catch (error) {
    return finding.fail(`${command} does not serve: ${stderr.trim().split("\n")[0] || messageOf(error)}`);
  } finally {
    await client.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A project's config may name any program, so only this installation and the `thresh` on the PATH are ever started. */
export async function checkEntry([program = "", ...args]: string[], site: Site, repair: string): Promise<Finding> {
  const [script = "", subcommand] = args;
  if (program === PORTABLE_COMMAND && script === "serve") {
    const thresh = findThresh(site);
    return thresh
      ? tryServer([thresh, ...args])
      : finding.fail("it runs thresh, which is not on the PATH. Put it there");
  }
  const missing = [program, script].find((file) => path.isAbsolute(file) && !existsSync(file));
  if (missing) return finding.fail(`its entry names ${missing}, which no longer exists. ${repair}`);
  const isThisCopy = realPathOf(script) === realPathOf(packagePath("dist", "cli.js"));
  if (isThisCopy && subcommand === "serve") return tryServer([process.execPath, ...args]);
  return finding.warn(`its entry runs ${program} ${script}, not this installation, and was not started. ${repair}`);
}
