/** `code_skeleton`: the outline of files, or the map of a folder or glob. */
import { defineTool } from "./tool.ts";

export const codeSkeleton = defineTool({
  name: "code_skeleton",
  title: "Outline files or map a folder",
  description:
    "Outline code or Markdown/JSON/YAML/TOML: signatures with line ranges, no bodies. A folder or glob gives a ranked map. Use before reading a large file.",
  parameters: {
    // A missing file is reported beside the outlines of the others.
    path: {
      kind: "paths",
      required: true,
      mayBeMissing: true,
      mayBeInPackage: true,
      description: "file, folder or glob; several by commas",
    },
    depth: {
      kind: "integer",
      description: "1 = top level only",
      help: "levels of nesting to show; 1 is the top level",
    },
    max_tokens: { kind: "integer", help: "the reply's budget (default: 4000 for a map, the reply limit for files)" },
  },
  cli: { usage: "skeleton <path...>", positional: ["path"], fromOperands: (path) => ({ path }) },
  async run({ path: targets, depth, max_tokens: maxTokens }, context) {
    const { outlineTargets } = await import("../code/skeleton-call.ts");
    const replyLimit = context.session.limits.reply;
    const { text, sources } = await outlineTargets({ targets, depth, maxTokens, replyLimit }, context);
    return { text, sparedReads: sources.length > 0 ? sources : undefined };
  },
});
