// A scratch home and project, and `thresh` run in them with none of this machine's hosts in sight.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parse } from "jsonc-parser";
import { expect } from "vitest";
import { quoteWords } from "../../src/system/shell.ts";
import { CLI } from "../support/built.ts";
import { connect, makeFolder, newClient, thresh, writeFiles } from "../support/thresh.ts";

const HOSTS_VARIABLES = /^(CLAUDE_|CODEX_|COPILOT_|GEMINI_|OPENCODE_|PI_|XDG_CONFIG_HOME$)/;

/** A folder for the PATH, with a `thresh` that runs the built command. */
export function makeBinFolder() {
  const folder = makeFolder();
  writeFileSync(path.join(folder, "thresh"), `#!/bin/sh\nexec ${quoteWords([process.execPath, CLI])} "$@"\n`, {
    mode: 0o755,
  });
  return folder;
}

/** An object stands for its JSON. */
export const asFiles = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, value]) => [name, value.constructor === Object ? JSON.stringify(value) : value]),
  );

/** `files` are relative to a folder that holds `home/` and `my café/`, the project. */
export function makeMachine(files = {}, { onPath = false, env: moreEnv = {} } = {}) {
  const top = makeFolder({ "home/.profile": "", "my café/app.py": "def main():\n    return 1\n", ...asFiles(files) });
  const [home, project] = [path.join(top, "home"), path.join(top, "my café")];
  const inherited = Object.keys(process.env).filter((name) => HOSTS_VARIABLES.test(name));
  const env = {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    HOME: home,
    PATH: onPath ? makeBinFolder() : makeFolder(),
    THRESH_STATE_DIR: makeFolder(),
    ...moreEnv,
  };
  const text = (file) => readFileSync(path.join(top, file), "utf8");
  const run = (...words) => thresh(words, { cwd: project, env });
  return {
    top,
    home,
    project,
    env,
    text,
    run,
    json: (file) => parse(text(file), [], { allowTrailingComma: true }),
    has: (file) => existsSync(path.join(top, file)),
    write: (more) => writeFiles(top, asFiles(more)),
    /** Gives what `init` printed, which must have succeeded. */
    async init(...words) {
      const { status, stdout, stderr } = await run("init", ...words);
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      return stdout;
    },
    /** The server in the project, for a client of this name. `flags` are those of `thresh serve`, as an object. */
    async serve(flags = {}, clientName = "test") {
      const { client, call } = await connect(project, { flags, env, client: newClient(clientName) });
      const tools = (await client.listTools()).tools.map(({ name }) => name);
      /** Which of these files in the project `symbol_slice` refuses. */
      const refused = async (names) => {
        writeFiles(project, Object.fromEntries(names.map((name) => [name, "hunter2\n"])));
        const replies = await Promise.all(names.map((name) => call("symbol_slice", { path: name, symbol: "1-1" })));
        for (const { text } of replies) expect(text).toMatch(/is refused|hunter2/);
        return names.filter((_, index) => replies[index].isError);
      };
      return { client, call, tools, refused };
    },
    /** Every folder and file, with its bytes. */
    snapshot: () =>
      Object.fromEntries(
        readdirSync(top, { recursive: true }).map((name) => {
          const file = path.join(top, name);
          return [name, statSync(file).isFile() ? readFileSync(file, "latin1") : "folder"];
        }),
      ),
  };
}
