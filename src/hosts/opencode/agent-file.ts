import { parseDocument } from "yaml";

/** The settings in the front matter of an agent's Markdown file. */
export function parseAgentFile(text: string): unknown {
  return parseDocument(/^---\r?\n(.*?)^---/ms.exec(text)?.[1] ?? "").toJS();
}
