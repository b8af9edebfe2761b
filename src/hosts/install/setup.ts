/** `init` and `uninstall`: drafts a host's changes, writes them, and says what was done. */
import { thisMachine } from "../../system/folders.ts";
import type { HostName } from "../../system/host-names.ts";
import { projectSettingsPath, userSettingsPath } from "../../system/settings.ts";
import { isTooWideForRoot } from "../../system/workspace.ts";
import { UsageError } from "../../text/user-error.ts";
import { claudeCodeInstaller } from "../claude-code/install.ts";
import { claudeDesktopInstaller } from "../claude-desktop/install.ts";
import { codexInstaller } from "../codex/install.ts";
import { cursorInstaller } from "../cursor/install.ts";
import { openCodeInstaller } from "../opencode/install.ts";
import { Draft } from "./draft.ts";
import type { Choices, Installer, Site } from "./installer.ts";

export const INSTALLERS: Record<HostName, Installer> = {
  opencode: openCodeInstaller,
  "claude-code": claudeCodeInstaller,
  "claude-desktop": claudeDesktopInstaller,
  cursor: cursorInstaller,
  codex: codexInstaller,
};

export interface SetupFlags extends Choices {
  global?: boolean;
  dryRun?: boolean;
}

function siteFor(host: HostName, flags: SetupFlags): Site {
  const isGlobal = flags.global || INSTALLERS[host].isAlwaysGlobal || false;
  if (!isGlobal && isTooWideForRoot(process.cwd())) {
    throw new UsageError(`${process.cwd()} is not a project. Run this in a project's folder, or add --global.`);
  }
  return { machine: thisMachine(), project: process.cwd(), isGlobal };
}

function setHostDenies(draft: Draft, host: HostName, site: Site, patterns: string[]): void {
  const file = site.isGlobal ? userSettingsPath() : projectSettingsPath(site.project);
  const unique = [...new Set(patterns)];
  if (unique.length === 0) draft.remove(file, ["hostDeny", host], "deny patterns");
  else draft.set(file, ["hostDeny", host], unique, `deny patterns from the host's read rules: ${unique.join(", ")}`);
}

/** Makes sure that Thresh is no way round the host's shell rules or path denies. */
export function carryOverRules(draft: Draft, host: HostName, site: Site): void {
  INSTALLERS[host].restrictCommands?.(draft, site);
  setHostDenies(draft, host, site, INSTALLERS[host].readDenies?.(draft, site) ?? []);
}

const PAST = { create: "Created", change: "Changed", remove: "Removed" };

function apply(draft: Draft, site: Site, { dryRun }: SetupFlags, whenUnchanged: string): string[] {
  if (!dryRun) draft.write(site.isGlobal ? site.machine.home : site.project);
  const lines = draft
    .changes()
    .flatMap(({ file, action, notes }) => [
      `${dryRun ? `Would ${action}` : PAST[action]} ${file}`,
      ...notes.map((note) => `  ${note}`),
    ]);
  return lines.length > 0 ? lines : [whenUnchanged];
}

export function init(host: HostName, flags: SetupFlags): string[] {
  const site = siteFor(host, flags);
  const { title, addServer, isAlwaysGlobal } = INSTALLERS[host];
  const draft = new Draft();
  const advice = addServer(draft, site, flags);
  carryOverRules(draft, host, site);
  if (site.isGlobal && !isAlwaysGlobal) {
    advice.push(`Only your global rules were carried over. In a project with its own, also run: thresh init ${host}`);
  }
  const report = apply(draft, site, flags, `Nothing to change: ${title} is already set up.`);
  return [
    ...report,
    ...advice,
    flags.dryRun ? "Nothing was written." : `Restart ${title}, then check with: thresh doctor`,
  ];
}

export function uninstall(host: HostName, flags: SetupFlags): string[] {
  const site = siteFor(host, flags);
  const { title, remove, isAlwaysGlobal } = INSTALLERS[host];
  const draft = new Draft();
  remove(draft, site);
  setHostDenies(draft, host, site, []);
  const elsewhere = site.isGlobal ? "without --global in a project" : "with --global";
  const hint = isAlwaysGlobal ? "" : ` To look further, run this ${elsewhere}.`;
  return apply(draft, site, flags, `Nothing to remove from ${title} here.${hint}`);
}
