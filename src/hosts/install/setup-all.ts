/** `init` with no host: finds the hosts in use, shows what it would change in each, and asks before it does. */
import { confirm } from "../../system/confirm.ts";
import { thisMachine } from "../../system/folders.ts";
import { messageOf, UserError } from "../../text/user-error.ts";
import type { Host } from "../host.ts";
import { isInUse } from "../in-use.ts";
import { HOST_NAMES, HOSTS } from "../list.ts";
import { adviseOnPath, applyPlan, planInit, requireProject, type SetupFlags } from "./setup.ts";

interface Round {
  lines: string[];
  /** The hosts that have changes. */
  changed: Host[];
  hasFailed: boolean;
}

/** Gives no lines for a host that is already set up. */
async function initOne(host: Host, flags: SetupFlags): Promise<string[]> {
  const plan = await planInit(host, flags);
  const changes = applyPlan(plan, flags.dryRun);
  return changes.length > 0 ? [`${host.title}:`, ...[...changes, ...plan.advice].map((line) => `  ${line}`)] : [];
}

/** A host whose config cannot be edited is left alone, and does not keep the others from being set up. */
async function initEach(hosts: Host[], flags: SetupFlags): Promise<Round> {
  const round: Round = { lines: [], changed: [], hasFailed: false };
  for (const host of hosts) {
    if ((await host.installer()).isAlwaysGlobal) {
      round.lines.push(`${host.title} has one config for all projects. To set it up: thresh init ${host.name}`);
      continue;
    }
    try {
      const lines = await initOne(host, flags);
      round.lines.push(...(lines.length > 0 ? lines : [`${host.title} is already set up.`]));
      if (lines.length > 0) round.changed.push(host);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      round.lines.push(`${host.title} is left alone: ${messageOf(error)}`);
      round.hasFailed = true;
    }
  }
  const site = { machine: thisMachine(), project: process.cwd(), isGlobal: flags.global ?? false };
  return round.changed.length > 0 ? { ...round, lines: [...round.lines, ...adviseOnPath(site)] } : round;
}

const titlesOf = (hosts: Host[]) => hosts.map(({ title }) => title).join(", ");

async function initAfterAsking(hosts: Host[], flags: SetupFlags): Promise<Round> {
  const preview = await initEach(hosts, { ...flags, dryRun: true });
  console.log(preview.lines.join("\n"));
  if (preview.changed.length === 0) return { ...preview, lines: [] };
  if (flags.dryRun || !(await confirm("Make these changes?"))) {
    const lines = ["Nothing was written. To make these changes, run this with --yes, or name one host."];
    return { lines, changed: [], hasFailed: preview.hasFailed };
  }
  const written = await initEach(preview.changed, flags);
  return written.hasFailed ? written : { ...preview, lines: [] };
}

export async function initHostsInUse(flags: SetupFlags & { yes?: boolean }): Promise<void> {
  if (!flags.global) requireProject();
  const hosts = HOSTS.filter((host) => isInUse(host, { machine: thisMachine(), project: process.cwd() }));
  if (hosts.length === 0) throw new UserError(`No host was found here. Name one: thresh init ${HOST_NAMES.join("|")}`);
  console.log(`Found ${titlesOf(hosts)}.`);
  const { lines, changed, hasFailed } = await (flags.yes && !flags.dryRun ? initEach : initAfterAsking)(hosts, flags);
  if (changed.length > 0) lines.push(`Restart ${titlesOf(changed)}, then check with: thresh doctor`);
  if (lines.length > 0) console.log(lines.join("\n"));
  if (hasFailed) process.exitCode = 1;
}
