import { defineTool } from "./tool.ts";

export const recall = defineTool({
  name: "recall",
  title: "Read output that was cut",
  description: "Read what a reply cut, by its recall handle. Cheaper than running again.",
  parameters: {
    handle: { kind: "text", required: true },
    lines: { kind: "text", description: "e.g. 120-180" },
    find: { kind: "text", description: "literal text" },
  },
  cli: { usage: "recall <handle>", positional: ["handle"] },
  async run(args, { session }) {
    const pages = await import("../deliver/recall.ts");
    // The reply that made the cut was already credited with all of it, so a recall is pure cost.
    return { text: await pages.recallPage(args, session.limits.reply), baseline: "" };
  },
});
