/**
 * What Thresh knows of a host. Each host has one descriptor, in `<host>/host.ts`, and `list.ts` lists them.
 * The server reads the list as it starts, so a descriptor imports nothing heavy: those parts load on demand.
 */
import type { HostLimits } from "../deliver/baseline.ts";
import type { TranscriptSource } from "../replay/transcript.ts";
import type { ServerDialect } from "./audit/dialect.ts";
import type { ConfigOwner } from "./configs.ts";
import type { Installer } from "./install/installer.ts";
import type { HostRules, PluginServer } from "./rules.ts";

export interface Host extends ConfigOwner {
  /** The command that starts it. */
  program?: string;
  /** What it calls itself as an MCP client. */
  clientNames: readonly string[];
  limits: HostLimits;
  /** How long it lets a call of ours run. Absent where it gives calls up after a minute or so, or that is not known. */
  maxCallSeconds?: number;
  /** The key in a call's `_meta` that has the conversation's id. */
  sessionKey?: string;
  /** The id for a call that came without it. `takeLeftId` gives the one that a hook left for this call. */
  findSession?(takeLeftId: () => string | undefined): string | undefined;
  /** The host whose project config this one loads too, without that host's rules. */
  borrowsFrom?: Host;
  rules?(): Promise<HostRules>;
  installer(): Promise<Installer>;
  /** For `thresh hook`. With `mod`, the process stays open for a plugin. */
  runHook?(flags: { mod?: boolean }): Promise<void>;
  /** For `thresh replay`. */
  transcripts?(): Promise<TranscriptSource>;
  /** For `thresh serve --plugin`. */
  pluginServer?(): Promise<PluginServer>;
  /** For `thresh tools`, where the host does more than list servers under `mcpServers`. */
  dialect?(): Promise<ServerDialect>;
}
