/** `doctor`: checks the settings, the state folder and each host's setup, and starts the server for real. */
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { lastBeat } from "../../store/heartbeat.ts";
import { statePath, writeStateFile } from "../../store/state.ts";
import { thisMachine } from "../../system/folders.ts";
import { HOST_NAMES, type HostName } from "../../system/host-names.ts";
import { VERSION } from "../../system/package.ts";
import { loadSettings } from "../../system/settings.ts";
import { isTooWideForRoot, realPathOf } from "../../system/workspace.ts";
import { messageOf } from "../../text/user-error.ts";
import { plural } from "../../text/words.ts";
import { Draft } from "./draft.ts";
import { type Site, serveCommand } from "./installer.ts";
import { carryOverRules, INSTALLERS } from "./setup.ts";

export interface Finding {
  level: "ok" | "warn" | "FAIL";
  text: string;
}

const ok = (text: string): Finding => ({ level: "ok", text });
const warn = (text: string): Finding => ({ level: "warn", text });
const fail = (text: string): Finding => ({ level: "FAIL", text });

async function attempt(subject: string, check: () => Promise<Finding[]> | Finding[]): Promise<Finding[]> {
  try {
    return (await check()).map((finding) => ({ ...finding, text: `${subject}: ${finding.text}` }));
  } catch (error) {
    return [fail(`${subject}: ${messageOf(error)}`)];
  }
}

/** Starts this installation with `words` and outlines a file, in a scratch project that leaves no trace in the ledger. */
async function tryServer(words: string[]): Promise<Finding> {
  const scratch = mkdtempSync(path.join(tmpdir(), "thresh-doctor-"));
  const file = path.join(scratch, "check.py");
  const [command, script = ""] = serveCommand({});
  const args = [script, ...words, "--root", scratch];
  const env = { ...process.env, THRESH_STATE_DIR: path.join(scratch, "state") } as Record<string, string>;
  const client = new Client({ name: "thresh-doctor", version: VERSION });
  try {
    writeFileSync(file, "def check():\n    return 1\n");
    await client.connect(new StdioClientTransport({ command, args, env }));
    const { tools } = await client.listTools();
    const result = await client.callTool({ name: "symbol_slice", arguments: { path: file, symbol: "check" } });
    if (result.isError) return fail(`the server starts, but a call failed: ${JSON.stringify(result.content)}`);
    return ok(`the server starts, lists ${plural(tools.length, "tool")} and answers symbol_slice`);
  } finally {
    await client.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A project's config may name any program, so only this installation is ever started. */
async function checkEntry([program = "", script = "", ...words]: string[], repair: string): Promise<Finding> {
  const missing = [program, script].find((file) => path.isAbsolute(file) && !existsSync(file));
  if (missing) return fail(`its entry names ${missing}, which no longer exists. ${repair}`);
  if (realPathOf(script) === realPathOf(serveCommand({})[1] ?? "") && words[0] === "serve") return tryServer(words);
  return warn(`its entry runs ${program} ${script}, not this installation, and was not started. ${repair}`);
}

function describeAge(date: Date): string {
  const minutes = Math.round((Date.now() - date.getTime()) / 60_000);
  if (minutes < 120) return `${plural(minutes, "minute")} ago`;
  return `${minutes < 48 * 60 ? plural(Math.round(minutes / 60), "hour") : plural(Math.round(minutes / 1440), "day")} ago`;
}

function checkFiring(host: string, site: Site): Finding {
  const folder = site.isGlobal ? undefined : site.project;
  const [loaded, fired] = [lastBeat(host, "loaded", folder), lastBeat(host, "fired", folder)];
  if (fired && (!loaded || fired >= loaded)) return ok(`the guard last fired ${describeAge(fired)}`);
  const next = "Have the agent run a command, then check again";
  if (!loaded) return warn(`the guard has never fired. Restart the host. ${next}`);
  const since = fired ? `has not fired since (last fired ${describeAge(fired)})` : "has never fired";
  return warn(`the guard loaded ${describeAge(loaded)} but ${since}. ${next}`);
}

/** A global setup must also respect the rules of the project that `doctor` runs in. */
function checkRules(host: HostName, site: Site): Finding[] {
  const sites = site.isGlobal && !INSTALLERS[host].isAlwaysGlobal ? [site, { ...site, isGlobal: false }] : [site];
  const draft = new Draft();
  for (const each of sites.filter(({ isGlobal, project }) => isGlobal || !isTooWideForRoot(project))) {
    carryOverRules(draft, host, each);
    const notes = draft.changes().flatMap((change) => change.notes);
    if (notes.length > 0)
      return [warn(`your rules are not all carried over (${notes.join("; ")}). ${repairFor(host, each)}`)];
  }
  return [];
}

function repairFor(host: HostName, site: Site): string {
  return `Run: thresh init ${host}${site.isGlobal && !INSTALLERS[host].isAlwaysGlobal ? " --global" : ""}`;
}

async function checkSite(host: HostName, site: Site): Promise<Finding[]> {
  const { readServer, serverFile, hook } = INSTALLERS[host];
  const draft = new Draft();
  const entry = readServer(draft, site);
  const hookProblem = hook?.findProblem(draft, site);
  const firing = hook && !hookProblem ? [checkFiring(hook.host, site)] : [];
  if (!entry) return firing;
  const repair = repairFor(host, site);
  return [
    ok(`set up in ${serverFile(site)}`),
    await checkEntry(entry, repair),
    ...checkRules(host, site),
    ...(hookProblem ? [warn(`${hookProblem}. ${repair}`)] : firing),
  ];
}

function checkState(): Finding[] {
  const probe = statePath("doctor");
  writeStateFile(probe, "");
  rmSync(probe, { force: true });
  return [ok(`${path.dirname(statePath())} can be written`)];
}

export async function diagnose(hosts: readonly HostName[] = HOST_NAMES): Promise<Finding[]> {
  const project = process.cwd();
  const findings = [
    ok(`Thresh ${VERSION} on Node ${process.versions.node}`),
    ...(await attempt("Settings", () => loadSettings(project).then(() => [ok("valid")]))),
    ...(await attempt("State folder", checkState)),
  ];
  const setups: Finding[] = [];
  for (const host of hosts) {
    const { title, isAlwaysGlobal } = INSTALLERS[host];
    for (const isGlobal of isAlwaysGlobal || isTooWideForRoot(project) ? [true] : [false, true]) {
      const site = { machine: thisMachine(), project, isGlobal };
      setups.push(...(await attempt(`${title} (${isGlobal ? "global" : "project"})`, () => checkSite(host, site))));
    }
  }
  if (setups.length > 0) return [...findings, ...setups];
  return [
    ...findings,
    ...(await attempt("Server", async () => [await tryServer(["serve"])])),
    warn(`No host is set up here. Run: thresh init ${hosts.join("|")}`),
  ];
}
