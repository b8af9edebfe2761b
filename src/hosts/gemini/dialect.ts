/** Gemini CLI's servers, for `thresh tools`. Its `mcp` key holds settings, where another host's holds servers. */
import { stringsIn, valueAt } from "../../system/values.ts";
import { onOneLine, type ServerDialect, switchOffIn } from "../audit/dialect.ts";

export const geminiDialect: ServerDialect = {
  serverPart: ({ mcpServers }) => ({ mcpServers }),
  readMore(layers) {
    const lists = (key: string) => layers.map(({ config }) => valueAt(config, ["mcp", key])).filter(Array.isArray);
    const names = layers.flatMap(({ config }) => Object.keys(config.mcpServers ?? {}));
    const notAllowed = names.filter((name) => lists("allowed").some((allowed) => !allowed.includes(name)));
    return { layers, switchedOff: [...lists("excluded").flatMap(stringsIn), ...notAllowed] };
  },
  trimSnippets: ({ name, file }, tool) => [
    { purpose: switchOffIn(file), text: onOneLine({ mcp: { excluded: [name] } }) },
    { purpose: "To drop single tools:", text: onOneLine({ mcpServers: { [name]: { excludeTools: [tool] } } }) },
  ],
};
