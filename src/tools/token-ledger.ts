import { defineTool } from "./tool.ts";

export const tokenLedger = defineTool({
  name: "token_ledger",
  title: "Show tokens shown and saved",
  description: "Tokens shown and saved, and the context's attention zone.",
  parameters: {},
  async run(_args, { session, settings }) {
    const { describeAccount } = await import("../deliver/account.ts");
    return { text: describeAccount(session.account, settings.zones), baseline: "" };
  },
});
