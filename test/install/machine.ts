// A scratch home and project, and `thresh` run in them with a cleared environment.
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { parse } from "jsonc-parser";
import { makeFolder, thresh } from "../support/thresh.ts";

/** `files` are relative to a folder that holds `home/` and `my café/`, the project. */
export function makeMachine(files = {}) {
  const top = makeFolder({ "home/.profile": "", "my café/app.py": "def main():\n    return 1\n", ...files });
  const [home, project] = [path.join(top, "home"), path.join(top, "my café")];
  const env = {
    HOME: home,
    XDG_CONFIG_HOME: "",
    CLAUDE_CONFIG_DIR: "",
    CODEX_HOME: "",
    THRESH_STATE_DIR: makeFolder(),
  };
  const text = (file) => readFileSync(path.join(top, file), "utf8");
  return {
    top,
    home,
    project,
    env,
    text,
    json: (file) => parse(text(file), [], { allowTrailingComma: true }),
    run: (...words) => thresh(words, { cwd: project, env }),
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
