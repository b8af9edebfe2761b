/** The part of `doctor` that reads what the hooks recorded: which one is at work, and their faults. */
import { lastBeat, lastHookFault } from "../../store/heartbeat.ts";
import { plural } from "../../text/words.ts";
import { type Finding, finding } from "./finding.ts";
import type { HookCheck } from "./installer.ts";

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;

/** An older fault has most likely been dealt with. */
const FAULT_DAYS = 7;

const ageMs = (date: Date) => Date.now() - date.getTime();

function describeAge(date: Date): string {
  const minutes = Math.round(ageMs(date) / MINUTE_MS);
  if (minutes < 120) return `${plural(minutes, "minute")} ago`;
  if (minutes < 48 * 60) return `${plural(Math.round(minutes / 60), "hour")} ago`;
  return `${plural(Math.round(ageMs(date) / DAY_MS), "day")} ago`;
}

/** The form of the hook that had this event last. Without `folder`, in any project. */
function latest({ forms }: HookCheck, event: "loaded" | "fired", folder?: string) {
  return forms
    .flatMap((form) => {
      const at = lastBeat(form.name, event, folder);
      return at ? [{ ...form, at }] : [];
    })
    .sort((first, second) => second.at.getTime() - first.at.getTime())[0];
}

export function checkFiring(hook: HookCheck, folder?: string): Finding {
  const [loaded, fired] = [latest(hook, "loaded", folder), latest(hook, "fired", folder)];
  if (fired && (!loaded || fired.at >= loaded.at)) {
    return finding.ok(
      `the guard last fired ${describeAge(fired.at)}${fired.whenAtWork ? `: ${fired.whenAtWork}` : ""}`,
    );
  }
  const next = "Have the agent run a command, then check again";
  if (!loaded) return finding.warn(`the guard has never fired. Restart the host. ${next}`);
  const since = fired ? `has not fired since (last fired ${describeAge(fired.at)})` : "has never fired";
  return finding.warn(`${loaded.title} loaded ${describeAge(loaded.at)} but ${since}. ${next}`);
}

/** A hook can be at work with no setup that we can see, as when the host is started with a plugin's folder. */
export function hasFiredToday(hook: HookCheck, folder: string): boolean {
  const fired = latest(hook, "fired", folder);
  return fired !== undefined && ageMs(fired.at) < DAY_MS;
}

export function checkFaults({ forms }: HookCheck, project: string): Finding[] {
  return forms.flatMap(({ name, title }) => {
    const isRecent = (fault?: { at: Date }) => fault !== undefined && ageMs(fault.at) < FAULT_DAYS * DAY_MS;
    const here = lastHookFault(name, project);
    const fault = [here, lastHookFault(name)].find(isRecent);
    if (!fault) return [];
    const when = `${describeAge(fault.at)}${fault === here ? "" : " in another folder"}`;
    return [finding.warn(`${title} had a fault ${when}, and left the result as it was: ${fault.cause}`)];
  });
}
