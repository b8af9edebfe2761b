/** The one list of hosts. No folder outside this one names a host: they all read this list. */
import type { Size } from "../text/size.ts";
import { UsageError } from "../text/user-error.ts";
import { claudeCode } from "./claude-code/host.ts";
import { claudeDesktop } from "./claude-desktop/host.ts";
import { codex } from "./codex/host.ts";
import { copilot } from "./copilot/host.ts";
import { cursor } from "./cursor/host.ts";
import { gemini } from "./gemini/host.ts";
import type { Host } from "./host.ts";
import { openCode } from "./opencode/host.ts";
import { pi } from "./pi/host.ts";
import { vsCode } from "./vscode/host.ts";

export const HOSTS: readonly Host[] = [openCode, claudeCode, claudeDesktop, cursor, codex, copilot, pi, gemini, vsCode];

export const HOST_NAMES = HOSTS.map(({ name }) => name);

export function hostNamed(name: string): Host {
  const host = HOSTS.find((each) => each.name === name);
  if (host) return host;
  throw new UsageError(`${name} is not a host. Give one of ${HOST_NAMES.join(", ")}.`);
}

/** The host that gives this name as an MCP client, if it is one that we know. */
export function hostOfClient(clientName: string | undefined): Host | undefined {
  return HOSTS.find(({ clientNames }) => clientNames.some((name) => name === clientName));
}

export function replyLimitOfClient(clientName: string | undefined): Size | undefined {
  return hostOfClient(clientName)?.limits.reply;
}
