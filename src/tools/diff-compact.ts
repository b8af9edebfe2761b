/** `diff_compact`: changed lines, with little context and no metadata. */
import { defineTool } from "./tool.ts";

export const diffCompact = defineTool({
  name: "diff_compact",
  title: "Show changes compactly",
  description: "Compact git diff, untracked files included.",
  parameters: {
    path: { kind: "path", mayBeMissing: true, mayBeDenied: true },
    staged: { kind: "boolean" },
    ref: { kind: "text", description: "main, A..B, A...B or A^!" },
    context: { kind: "integer", minimum: 0 },
    against: { kind: "path", description: "second file, no git" },
    max_tokens: { kind: "integer" },
  },
  cli: { usage: "diff [path]", positional: ["path"] },
  run: async (call, context) => (await import("./diff/show-diff.ts")).showDiff(call, context),
});
