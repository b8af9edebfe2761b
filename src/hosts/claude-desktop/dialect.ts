import path from "node:path";
import type { ServerDialect } from "../audit/dialect.ts";

/** People pass copies of this file to `thresh tools`, so its name is enough. */
export const claudeDesktopDialect: ServerDialect = {
  recognises: (file) => path.basename(file) === "claude_desktop_config.json",
};
