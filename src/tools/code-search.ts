/** `code_search`: finds definitions, doc sections and config keys from a description or a name. */
import type { SearchRequest } from "../search/search.ts";
import { defineTool } from "./tool.ts";

export const codeSearch = defineTool({
  name: "code_search",
  title: "Find code by meaning",
  description: "Find definitions by what they do, or by name. Use before grep when you don't know where to look.",
  parameters: {
    query: { kind: "text", required: true },
    filter: { kind: "text", description: "folder, extension, language, glob or part of a path" },
    index: {
      kind: "text",
      choices: ["code", "docs", "config", "all"],
      help: "code, docs, config or all (default: code, then all if code has no good hit)",
    },
    limit: { kind: "integer", help: "how many files (default 5, at most 50)" },
    explain: { kind: "boolean", hidden: true, help: "show the parts of each score" },
  },
  cli: { usage: "search <query...>", positional: ["query"], fromOperands: (words) => ({ query: words.join(" ") }) },
  async run(args, context) {
    const { search } = await import("../search/search.ts");
    return { text: await search(args as SearchRequest, { ...context, replyLimit: context.session.limits.reply }) };
  },
});
