/** What a `thresh.jsonc` may hold. `docs/thresh.schema.json` is generated from this. */

import * as z from "zod/mini";
import en from "zod/v4/locales/en.js";
import { UserError } from "../text/user-error.ts";
import { parseJsonc } from "./jsonc.ts";

const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
  z.optional(schema).check(z.describe(description));
const price = () => z.number().check(z.nonnegative());
const count = () => z.int().check(z.positive());

export const settingsSchema = z.strictObject({
  $schema: z.optional(z.string()),
  roots: described(z.array(z.string()), "Further folders that file tools may read. User-level file only."),
  deny: described(z.array(z.string()), "Glob patterns of files that tools refuse. Both files' patterns apply."),
  hostDeny: described(
    z.record(z.string(), z.array(z.string())),
    "Deny patterns that `thresh init` copied from each host's read rules. It rewrites them; put your own in `deny`.",
  ),
  maxTokens: described(count(), "Default budget for logs and test runs."),
  timeout: described(z.number().check(z.positive()), "Default seconds before a command is stopped."),
  zones: described(
    z.strictObject({
      yellow: described(count(), "Context tokens at which GREEN ends."),
      red: described(count(), "Context tokens above which the zone is RED."),
    }),
    "Attention zones of the ledger.",
  ),
  guard: described(
    z.strictObject({
      shell: described(z.boolean(), "Reduce the output of the host's shell tool."),
      readReminderLines: described(z.int().check(z.nonnegative()), "Remind after a read longer than this. 0: never."),
      outlineFirstRead: described(z.boolean(), "Answer the first whole read of a large file with its outline."),
      thin: described(z.boolean(), "Keep only every tenth line number of a read."),
      group: described(z.boolean(), "Say each path once in searches and listings."),
      point: described(z.boolean(), "Replace lines that the agent already has with a pointer."),
      tombstones: described(z.enum(["auto", "always", "off"]), "When old results are cleared."),
      deferTools: described(z.array(z.string()), "The host's own tools to load only on demand, where a plugin can."),
    }),
    "The hooks on a host's own tools.",
  ),
  prices: described(
    z.strictObject({
      cacheRead: described(price(), "A token read from the cache."),
      cacheWrite: described(price(), "A token written to the cache."),
      output: described(price(), "An output token."),
      cacheSeconds: described(price(), "How long the cache outlasts a request."),
    }),
    "What the provider charges, in multiples of an input token that is not cached.",
  ),
  search: described(
    z.strictObject({
      embeddings: described(z.boolean(), "Rank with a local model too. Downloads it once. User-level file only."),
    }),
    "Code search and the proxy's tool search.",
  ),
});

export type SettingsFile = z.infer<typeof settingsSchema>;

export function parseSettings(text: string, file: string): SettingsFile {
  const result = settingsSchema.safeParse(parseJsonc(text, file) ?? {}, { error: en().localeError });
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
  throw new UserError(`${file}: ${problems.join("; ")}. Fix it and try again; docs/settings.md lists the settings.`);
}
