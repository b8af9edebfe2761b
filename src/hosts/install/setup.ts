/** `init` and `uninstall` for one host: drafts the changes, writes them, and says what was done. */
import { thisMachine } from "../../system/folders.ts";
import { isTooWideForRoot } from "../../system/workspace.ts";
import { UsageError } from "../../text/user-error.ts";
import type { Site } from "../configs.ts";
import type { Host } from "../host.ts";
import { Draft } from "./draft.ts";
import { setHostDenies } from "./host-denies.ts";
import type { Installer } from "./installer.ts";
import { findThresh, isOtherCopy } from "./launcher.ts";
import { parseServeWords, type ServeChoices } from "./serve-command.ts";

export interface SetupFlags extends Pick<ServeChoices, "search" | "exec" | "root"> {
  global?: boolean;
  dryRun?: boolean;
}

/** A setup that is drafted, and not yet written. */
export interface SetupPlan {
  site: Site;
  draft: Draft;
  /** What the user should know or do next. */
  advice: string[];
}

const PAST = { create: "Created", change: "Changed", remove: "Removed" };

export function requireProject(): void {
  if (!isTooWideForRoot(process.cwd())) return;
  throw new UsageError(`${process.cwd()} is not a project. Run this in a project's folder, or add --global.`);
}

function siteFor(host: Host, installer: Installer, flags: SetupFlags): Site {
  const isGlobal = flags.global || installer.isAlwaysGlobal || false;
  if (!isGlobal) requireProject();
  return { host, machine: thisMachine(), project: process.cwd(), isGlobal };
}

/** A flag that is not given keeps its earlier value, so that an upgrade or a teammate's `init` undoes no choice. */
function chooseFlags(draft: Draft, installer: Installer, site: Site, flags: SetupFlags): ServeChoices {
  const earlier =
    installer.readChoices?.(draft, site) ?? parseServeWords(installer.findServer(draft, site)?.words ?? [], site);
  const { search = earlier.search, exec = earlier.exec, root = earlier.root } = flags;
  return { search, exec, root, deny: earlier.deny, timeout: earlier.timeout };
}

function adviseOnCommands(risk: string | undefined, { exec }: ServeChoices, flags: SetupFlags): string[] {
  if (flags.exec === false) return [];
  if (risk && exec) return [`Commands are on (--exec), although ${risk}.`];
  if (risk) return [`Commands are off (--no-exec), since ${risk}. --exec turns them on.`];
  return exec === false ? ["Commands stay off (--no-exec). --exec turns them on."] : [];
}

/** What the user should know about the `thresh` that hosts will run. */
export function adviseOnPath(site: Omit<Site, "host">): string[] {
  const thresh = findThresh(site);
  if (thresh && isOtherCopy(thresh))
    return [`The host will run ${thresh}, which is another copy of Thresh than this one.`];
  if (thresh) return [];
  return [
    `This setup is local: it holds this machine's paths, since thresh is not on the PATH.${site.isGlobal ? "" : " Do not commit it."}`,
    "To make it portable, put thresh on the PATH (npm link in its clone, or npm install -g its tarball) and run this again.",
  ];
}

export async function planInit(host: Host, flags: SetupFlags): Promise<SetupPlan> {
  const [installer, rules] = await Promise.all([host.installer(), host.rules?.()]);
  const site = siteFor(host, installer, flags);
  const draft = new Draft();
  const choices = chooseFlags(draft, installer, site, flags);
  installer.addHook?.(draft, site);
  installer.restrictCommands?.(draft, site);
  const risk = rules?.commandRisk(draft, site);
  const commands = risk ? { exec: choices.exec ?? false, forceExec: choices.exec } : {};
  const advice = installer.addServer(draft, site, { ...choices, ...commands });
  setHostDenies(draft, site, rules?.readDenies(draft, site) ?? []);
  if (installer.isAlwaysGlobal) return { site, draft, advice };
  if (site.isGlobal && rules) {
    advice.push(
      `Only your global rules were carried over. In a project with its own, also run: thresh init ${host.name}`,
    );
  }
  return { site, draft, advice: [...adviseOnCommands(risk, choices, flags), ...advice] };
}

/** Writes the changes unless this is a dry run, and gives a few lines for each. */
export function applyPlan({ site, draft }: SetupPlan, dryRun = false): string[] {
  if (!dryRun) draft.write([site.machine.home, site.project]);
  const changes = draft.changes();
  return changes.flatMap(({ file, action, notes }, index) => {
    const isLikeNext = notes.join() === changes[index + 1]?.notes.join();
    return [
      `${dryRun ? `Would ${action}` : PAST[action]} ${file}`,
      ...(isLikeNext ? [] : notes.map((note) => `  ${note}`)),
    ];
  });
}

export async function initHost(host: Host, flags: SetupFlags): Promise<string[]> {
  const plan = await planInit(host, flags);
  const changes = applyPlan(plan, flags.dryRun);
  return [
    ...(changes.length > 0 ? changes : [`Nothing to change: ${host.title} is already set up.`]),
    ...plan.advice,
    ...((await host.installer()).isAlwaysGlobal ? [] : adviseOnPath(plan.site)),
    flags.dryRun ? "Nothing was written." : `Restart ${host.title}, then check with: thresh doctor`,
  ];
}

export async function uninstallHost(host: Host, flags: SetupFlags): Promise<string[]> {
  const installer = await host.installer();
  const site = siteFor(host, installer, flags);
  const draft = new Draft();
  installer.remove(draft, site);
  setHostDenies(draft, site, []);
  const advice = installer.findLeftovers?.(draft, site) ?? [];
  const changes = applyPlan({ site, draft, advice }, flags.dryRun);
  const elsewhere = site.isGlobal ? "without --global in a project" : "with --global";
  const hint = installer.isAlwaysGlobal ? "" : ` To look further, run this ${elsewhere}.`;
  return [...(changes.length > 0 ? changes : [`Nothing to remove from ${host.title} here.${hint}`]), ...advice];
}
