import { UserError } from "../text/user-error.ts";
import { defineTool } from "./tool.ts";

export const symbolSlice = defineTool({
  name: "symbol_slice",
  title: "Read exact definitions",
  description: "Exact source of definitions.",
  parameters: {
    symbol: {
      kind: "texts",
      required: true,
      description: "name, Class.method, heading, key.path, line 120 or 120-160; several by commas",
    },
    path: { kind: "path", description: "default: search the project" },
    callers: { kind: "boolean" },
  },
  cli: {
    usage: "slice [path] <symbol>",
    positional: ["path", "symbol"],
    fromOperands: ([first, second]) => (second === undefined ? { symbol: first } : { path: first, symbol: second }),
  },
  async run() {
    throw new UserError("symbol_slice is not built yet.");
  },
});
