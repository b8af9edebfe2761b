import { UserError } from "../text/user-error.ts";
import { defineTool } from "./tool.ts";

export const codeSearch = defineTool({
  name: "code_search",
  title: "Find code by meaning",
  description: "Find definitions by meaning.",
  parameters: {
    query: { kind: "text", required: true },
    filter: { kind: "text" },
    index: { kind: "text", choices: ["code", "docs", "config", "all"] },
    limit: { kind: "integer" },
  },
  cli: { usage: "search <query...>", positional: ["query"], fromOperands: (words) => ({ query: words.join(" ") }) },
  async run() {
    throw new UserError("code_search is not built yet.");
  },
});
