/** `symbol_slice`: the exact source of definitions, sections, keys or lines. */
import { defineTool } from "./tool.ts";

export const symbolSlice = defineTool({
  name: "symbol_slice",
  title: "Read exact definitions",
  description:
    "Exact source of definitions, with docs and decorators, safe to edit from. Use instead of reading a whole file.",
  parameters: {
    symbol: {
      kind: "texts",
      required: true,
      description:
        "name, Class.method, heading, key.path, line 120 (its definition) or range 120-160; several by commas",
    },
    path: { kind: "paths", mayBeInPackage: true, description: "file or folder; default: search the project" },
    callers: { kind: "boolean", description: "also list uses and implementations" },
    callers_only: { kind: "boolean", help: "list the callers without the source" },
  },
  cli: {
    usage: "slice [path] [symbol...]",
    positional: ["path", "symbol"],
    fromOperands: ([first, ...rest]) => (rest.length === 0 ? { symbol: first } : { path: first, symbol: rest }),
  },
  async run({ symbol: symbols, path: scopes, callers, callers_only: callersOnly }, context) {
    const { sliceSymbols } = await import("../code/slice/slice.ts");
    const replyLimit = context.session.limits.reply;
    const { text, sources } = await sliceSymbols({ symbols, scopes, callers, callersOnly, replyLimit }, context);
    return { text, sparedReads: sources.length > 0 ? sources : undefined };
  },
});
