/** `doctor`: checks the settings, the state folder and each host's setup. */
import { rmSync } from "node:fs";
import path from "node:path";
import { statePath, writeStateFile } from "../../store/state.ts";
import { thisMachine } from "../../system/folders.ts";
import { VERSION } from "../../system/package.ts";
import { loadSettings } from "../../system/settings.ts";
import { isTooWideForRoot } from "../../system/workspace.ts";
import { messageOf } from "../../text/user-error.ts";
import { ConfigReader } from "../config-reader.ts";
import type { Site } from "../configs.ts";
import type { Host } from "../host.ts";
import type { HostRules } from "../rules.ts";
import { checkFaults, checkFiring, hasFiredToday } from "./check-hook.ts";
import { checkEntry, tryServer } from "./check-server.ts";
import { Draft } from "./draft.ts";
import { type Finding, finding } from "./finding.ts";
import { missingHostDenies } from "./host-denies.ts";
import type { Installer } from "./installer.ts";
import { localLauncher } from "./launcher.ts";
import { parseServeWords } from "./serve-command.ts";

/** One host at one site, with the host's parts loaded. */
interface Subject {
  site: Site;
  installer: Installer;
  rules?: HostRules;
}

async function attempt(label: string, check: () => Promise<Finding[]> | Finding[]): Promise<Finding[]> {
  try {
    return (await check()).map((each) => ({ ...each, text: `${label}: ${each.text}` }));
  } catch (error) {
    return [finding.fail(`${label}: ${messageOf(error)}`)];
  }
}

function repairFor({ site, installer }: Subject): string {
  return `Run: thresh init ${site.host.name}${site.isGlobal && !installer.isAlwaysGlobal ? " --global" : ""}`;
}

/** What `init` would still have to do about the user's rules, or undefined when nothing. */
function findRuleGap({ site, installer, rules }: Subject, words: string[]): string | undefined {
  const draft = new Draft();
  installer.restrictCommands?.(draft, site);
  const denies = missingHostDenies(draft, site, rules?.readDenies(draft, site) ?? []);
  const risk = parseServeWords(words, site).exec === undefined ? rules?.commandRisk(draft, site) : undefined;
  const gaps = [
    ...draft.changes().flatMap(({ notes }) => notes),
    ...(denies.length > 0 ? [`read denies: ${denies.join(", ")}`] : []),
    ...(risk && !words.includes("--plugin") ? [risk] : []),
  ];
  return gaps.length > 0 ? gaps.join("; ") : undefined;
}

/** A global setup must also respect the rules of the project that `doctor` runs in. */
function checkRules(subject: Subject, words: string[]): Finding[] {
  const { site, installer } = subject;
  const hasProject = site.isGlobal && !installer.isAlwaysGlobal && !isTooWideForRoot(site.project);
  for (const each of hasProject ? [subject, { ...subject, site: { ...site, isGlobal: false } }] : [subject]) {
    const gap = findRuleGap(each, words);
    if (gap) return [finding.warn(`your rules are not all carried over (${gap}). ${repairFor(each)}`)];
  }
  return [];
}

function checkHook(subject: Subject, configs: ConfigReader): Finding[] {
  const { site, installer } = subject;
  if (!installer.hook) return [];
  if (!installer.hook.isInstalled(configs, site)) return [finding.warn(`the guard is missing. ${repairFor(subject)}`)];
  const found = installer.hook.findProblem(configs, site);
  if (found) return [finding.warn(`${found.problem}. ${found.remedy ?? repairFor(subject)}`)];
  return [checkFiring(installer.hook, site.isGlobal ? undefined : site.project)];
}

async function checkSite(subject: Subject): Promise<Finding[]> {
  const { site, installer } = subject;
  const configs = new ConfigReader();
  const server = installer.findServer(configs, site);
  if (!server) {
    if (!installer.hook?.isInstalled(configs, site)) return [];
    return [
      finding.warn(`the guard is installed, but no server is. ${repairFor(subject)}`),
      ...checkHook(subject, configs),
    ];
  }
  return [
    finding.ok(`set up in ${server.file}`),
    await checkEntry(server.words, site, repairFor(subject)),
    ...checkRules(subject, server.words),
    ...checkHook(subject, configs),
  ];
}

/** `setups` is about what is installed, and `traces` about what the host's hook recorded. */
async function checkHost(host: Host, project: string): Promise<{ setups: Finding[]; traces: Finding[] }> {
  const [installer, rules] = await Promise.all([host.installer(), host.rules?.()]);
  const setups: Finding[] = [];
  for (const isGlobal of installer.isAlwaysGlobal || isTooWideForRoot(project) ? [true] : [false, true]) {
    const site = { host, machine: thisMachine(), project, isGlobal };
    const label = `${host.title} (${isGlobal ? "global" : "project"})`;
    setups.push(...(await attempt(label, () => checkSite({ site, installer, rules }))));
  }
  const { hook } = installer;
  if (!hook) return { setups, traces: [] };
  const firing = setups.length === 0 && hasFiredToday(hook, project) ? [checkFiring(hook, project)] : [];
  return { setups, traces: await attempt(host.title, () => [...firing, ...checkFaults(hook, project)]) };
}

function checkState(): Finding[] {
  const probe = statePath("doctor");
  writeStateFile(probe, "");
  rmSync(probe, { force: true });
  return [finding.ok(`${path.dirname(statePath())} can be written`)];
}

export async function diagnose(hosts: readonly Host[]): Promise<Finding[]> {
  const project = process.cwd();
  const checked = await Promise.all(hosts.map((host) => checkHost(host, project)));
  const findings = [
    finding.ok(`Thresh ${VERSION} on Node ${process.versions.node}`),
    ...(await attempt("Settings", () => loadSettings(project).then(() => [finding.ok("valid")]))),
    ...(await attempt("State folder", checkState)),
    ...checked.flatMap(({ setups, traces }) => [...setups, ...traces]),
  ];
  if (checked.some(({ setups }) => setups.length > 0)) return findings;
  return [
    ...findings,
    ...(await attempt("Server", async () => [await tryServer([...localLauncher(thisMachine()), "serve"])])),
    finding.warn(`No host is set up here. Run: thresh init ${hosts.length === 1 ? hosts[0]?.name : ""}`.trim()),
  ];
}
