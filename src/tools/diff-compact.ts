import { UserError } from "../text/user-error.ts";
import { defineTool } from "./tool.ts";

export const diffCompact = defineTool({
  name: "diff_compact",
  title: "Show changes compactly",
  description: "Compact git diff, untracked files included.",
  parameters: {
    path: { kind: "path", mayBeMissing: true, mayBeDenied: true },
    staged: { kind: "boolean" },
    ref: { kind: "text", description: "main, A..B or A...B" },
    context: { kind: "integer", minimum: 0 },
    against: { kind: "path", description: "second file, no git" },
    max_tokens: { kind: "integer" },
  },
  cli: { usage: "diff [path]", positional: ["path"] },
  async run() {
    throw new UserError("diff_compact is not built yet.");
  },
});
