// biome-ignore-all lint/suspicious/noControlCharactersInRegex: escape sequences are this file's subject
/** Takes git's own colours out of a patch. Escape sequences inside a diffed file stay, since a change may lie in them. */
import stripAnsi from "strip-ansi";
import { anyOf } from "../scan.ts";

const RESET = "\x1b[m";
const LEADING_COLOUR = /^\x1b\[[\d;]+m/;

/** `git log --graph` draws its lanes before every line. */
const UNIFIED_HEADER = /^(?:\|[| ]*)?@@+ -\d/;
/** `diff` without `-u` opens a hunk with `3,4c3`, or with `*** 1,5 ****` under `-c`. */
const HUNK_HEADER = anyOf(UNIFIED_HEADER, /^\d[\d,]*[acd]\d[\d,]*$|^\*{3} [\d,]+ \*{4}$/);
/** In `diff_compact`'s own format, lines follow `@@ 31`, or the title of a new or deleted file. */
const COMPACT_HEADER = /^@@ \d|^[^-+ ].* \((?:new|deleted|untracked)\b.* [-+]\d+\)$/;
const MAX_HEADER_CHARACTERS = 1000;
const HUNK_LINE = /^[-+ \\|<>!]/;

/** A sign that git coloured apart from its line, which it does where it checks the line's whitespace. */
const SEPARATE_SIGN = /^([-+ ]{1,7})\x1b\[m(?!\r?$)/;
const MARKED_INDENT = /^(?:\t|\x1b\[[\d;]+m[ \t]+\x1b\[m)+/;
const MARKED_TRAILING_SPACE = /(?<=^|\x1b\[m)\x1b\[[\d;]+m([ \t\r]+)\x1b\[m$/;

/** Git closes a line's colour before a final CR. `diff --color` closes it with another code. */
const withoutReset = (text: string) => text.replace(/\x1b\[0?m(\r?)$/, "$1");

/** After a separate sign come the indent, the text in `colour`, and trailing whitespace, each coloured by itself. */
function uncolourCheckedText(text: string, colour: string): string {
  const indent = MARKED_INDENT.exec(text)?.[0] ?? "";
  const rest = text.slice(indent.length);
  const trailing = MARKED_TRAILING_SPACE.exec(rest);
  const middle = rest.slice(0, trailing?.index);
  const inner = middle.startsWith(colour) ? middle.slice(colour.length) : middle;
  return stripAnsi(indent) + withoutReset(inner) + (trailing?.[1] ?? "");
}

function uncolourHunkLine(text: string): string {
  const colour = LEADING_COLOUR.exec(text)?.[0] ?? "";
  const rest = text.slice(colour.length);
  const sign = SEPARATE_SIGN.exec(rest)?.[1];
  if (sign === undefined) return withoutReset(rest);
  return sign + uncolourCheckedText(rest.slice(sign.length + RESET.length), colour);
}

/**
 * Gives a function to call with each line of an output, in order. Outside a patch it removes every escape sequence.
 * A hunk's header tells whether git coloured the lines under it.
 */
export function createColourRemover(): (rawLine: string) => string {
  let place: "outside" | "plain hunk" | "coloured hunk" = "outside";
  return (raw) => {
    const stripped = stripAnsi(raw);
    if (HUNK_HEADER.test(stripped) || (stripped.length < MAX_HEADER_CHARACTERS && COMPACT_HEADER.test(stripped))) {
      place = /^[^@\x1b]*\x1b/.test(raw) ? "coloured hunk" : "plain hunk";
      return stripped;
    }
    if (!HUNK_LINE.test(stripped)) place = "outside";
    if (place === "outside") return stripped;
    return place === "plain hunk" ? raw : uncolourHunkLine(raw);
  };
}

export function* removeGitColours(rawLines: Iterable<string>): Generator<string> {
  const uncolour = createColourRemover();
  for (const raw of rawLines) yield uncolour(raw);
}
