import { UserError } from "../text/user-error.ts";
import { defineTool } from "./tool.ts";

export const codeSkeleton = defineTool({
  name: "code_skeleton",
  title: "Outline files or map a folder",
  description: "Outline a file (signatures with line ranges) or map a folder or glob.",
  parameters: {
    path: { kind: "paths", required: true, description: "several by commas" },
    depth: { kind: "integer" },
    max_tokens: { kind: "integer" },
  },
  cli: { usage: "skeleton <path...>", positional: ["path"], fromOperands: (path) => ({ path }) },
  async run() {
    throw new UserError("code_skeleton is not built yet.");
  },
});
