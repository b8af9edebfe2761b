// What the tests of outlines and slices share.
import { connect, makeFolder } from "../support/thresh.ts";

/** A server in `folder`, with a short form of each tool. */
export async function openFolder(folder, options = {}) {
  const { call, client } = await connect(folder, options);
  return {
    folder,
    client,
    call,
    skeleton: (path, more = {}) => call("code_skeleton", { path, ...more }),
    slice: (path, symbol, more = {}) => call("symbol_slice", { path, symbol, ...more }),
  };
}

export const openFiles = (files, options = {}) => openFolder(makeFolder(files), options);

/** The `path:start-end` headers of a reply. */
export const headersIn = ({ text }) => text.match(/^\S[^\n[]*:\d+-\d+$/gm) ?? [];

export const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");

/** A Python function with a body long enough for an outline to gain. */
export const pythonFunction = (name, indent = "") =>
  `${indent}def ${name}(self, amount):\n${repeat(8, (step) => `${indent}    amount = amount * ${step} + len(str(amount))\n`)}${indent}    return amount\n\n`;
