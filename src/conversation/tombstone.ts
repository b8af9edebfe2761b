/** Words the one line that a cleared result leaves: what it was, what it named, and the handle that brings it back. */
import { plural } from "../text/words.ts";
import { fileNameOf } from "./files.ts";
import { holdsPointer } from "./markers.ts";
import { splitPassage } from "./passage.ts";
import type { ResultRecord } from "./record.ts";

const STATUS = /^(?:exit \d+|timeout|signal SIG).{0,100}?(?=, recall \w+\n|\n)/;

/** What an agent most often comes back for is the name of a definition, or of a file. */
const NAME =
  /\b(?:func(?: \([^)\n]*\))?|function|def|class|type|interface|fn|struct|enum|trait|export const) (\w{4,})(?= ?[(<:={[]| struct| interface| extends)|(?<![\w-])([\w-]+(?:\.\w+)?\.(?:go|[cm]?[jt]sx?|json|ya?ml|toml|md|py|rs|java|kt|rb|php|cs|cpp|[ch]|sh))\b(?!\()/g;

const MAX_NAMES_CHARACTERS = 180;

/** A short result gets a short list. */
function listNames(text: string, tokens: number, ownName: string): string {
  const room = Math.min(MAX_NAMES_CHARACTERS, Math.max(40, tokens / 2));
  const names = new Set([ownName]);
  let listed = "";
  for (const [, definition, file] of text.matchAll(NAME)) {
    const name = definition ?? file ?? "";
    if (names.has(name)) continue;
    if (listed.length + name.length > room) return listed && `; it names${listed} …`;
    names.add(name);
    listed += ` ${name}`;
  }
  return listed && `; it names${listed}`;
}

export function formatTombstone({ result, subject, tokens, shownText }: ResultRecord, handle: string): string {
  const { call, text } = result;
  const { lines, firstLine } = splitPassage(result);
  const file = call.kind === "read" ? fileNameOf(subject.files[0] ?? "") : "";
  const status = call.kind === "shell" ? STATUS.exec(text)?.[0] : undefined;
  // A read that was adopted in its thinned form no longer tells its range.
  const range = lines.length > 1 ? `lines ${firstLine}-${firstLine + lines.length - 1}` : "a read";
  const what = file
    ? `${range} of ${file}`
    : `${plural(lines.length, "line")} of output${status ? ` (${status})` : ""}`;
  return `[thresh: cleared ${what}${listNames(holdsPointer(shownText) ? shownText : text, tokens, file)}, recall ${handle}]`;
}
