import { defineTool } from "./tool.ts";

export const tokenLedger = defineTool({
  name: "token_ledger",
  title: "Show tokens shown and saved",
  description: "Tokens shown and saved, and the context's attention zone.",
  parameters: {},
  async run(_args, { session, settings }) {
    return { text: session.report(settings.zones), baseline: "" };
  },
});
