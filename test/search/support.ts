import { connect } from "../support/thresh.ts";

/** A server with search, on `folder`. `search` gives the reply's text. */
export async function searchServer(folder, { flags = {}, env = {} } = {}) {
  const server = await connect(folder, { flags: { search: true, ...flags }, env });
  const search = async (query, options = {}) => (await server.call("code_search", { query, ...options })).text;
  return { ...server, search };
}

/** The `path:start-end` of each hit. */
export const placesIn = (reply) => [...reply.matchAll(/^(\S.*?:\d+-\d+)(?: |$)/gm)].map(([, place]) => place);
export const filesIn = (reply) => placesIn(reply).map((place) => place.replace(/:[\d-]+$/, ""));
export const pythonFunction = (name) => `def ${name}():\n    return 1\n`;
