/**
 * The OpenCode plugin, built to one file. Version 1 calls `server` and version 2 `setup`.
 * Any other export would make one of them reject the file.
 */
import { hooksFor, type PluginInput } from "./version-1.ts";
import { setUp } from "./version-2.ts";

const GUARDED_BY = Symbol.for("thresh.guardedBy");

/** Version 1.19 loads both the user's copy of this file and the project's, with one `input`. Only the first acts. */
async function server(input: PluginInput & { [GUARDED_BY]?: unknown }) {
  input[GUARDED_BY] ??= server;
  return input[GUARDED_BY] === server ? hooksFor(input) : {};
}

export default { id: "thresh-guard", server, setup: setUp };
