/**
 * The OpenCode plugin, built to one file. Version 1 calls `server` and version 2 `setup`.
 * Any other export would make one of them reject the file.
 */
import { hooksFor, type PluginInput } from "./version-1.ts";
import { setUp } from "./version-2.ts";

export default { id: "thresh-guard", server: async (input: PluginInput) => hooksFor(input), setup: setUp };
