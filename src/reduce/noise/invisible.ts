// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are this file's subject
/**
 * Makes the control characters inside a message visible, as `␍` and the other Unicode control pictures. A terminal
 * would hide them, so that `"a\rb"` or `"a\0b"` read like something else. Those that redraw a line are left to it.
 */
import stripAnsi from "strip-ansi";
import type { Line } from "../../text/lines.ts";
import { anyOf } from "../scan.ts";
import { noiseRuleFor } from "./rules.ts";

/** All but the bell, backspace, tab, carriage return, the shifts that `tput sgr0` sends, and escape. */
const UNPLAYED = /[\0-\x06\x0b\x0c\x10-\x1a\x1c-\x1f]/g;
const CONTROL_PICTURES = 0x2400;
const toPicture = (control: string) => String.fromCharCode(CONTROL_PICTURES + control.charCodeAt(0));

const REDRAW_SIGNS = anyOf(
  /^(?:\x1b\[[\d;?]*[a-z])*\r|\r {3,}\r|\x08|\x1b\[[\d;]*[A-HJK]/,
  /\d ?%|\d ?(?:\/|of) ?\d|(?:\.\.\.|…) *\r|[⠀-⣿█━]|\r[-\\|/](?: |\r|$)/,
);
const COMPARED_FRAMES = 8;

const openingOf = (frame: string) => /\S+/.exec(frame.slice(0, 80).replace(/\d+/g, "0"))?.[0];

/** Whether the carriage returns inside `text` start new frames of a status line. */
function isRedraw(text: string): boolean {
  const frames = text.split("\r", COMPARED_FRAMES);
  if (REDRAW_SIGNS.test(text.slice(0, 2000))) return true;
  return frames.some(
    (frame, index) => noiseRuleFor(frame) || (index > 0 && openingOf(frame) === openingOf(frames[index - 1] ?? "")),
  );
}

/** A line of a comparison without the mark or label that tells its side: `- total`, `got: total`. */
const withoutSide = (text: string) => text.replace(/^\s*(?:E +)?(?:[-+<>]|\w+:)\s*/, "");

/** Whether the line at `index` ends with a CR, and a line near it is the same but for that. */
function differsOnlyInEnding(lines: readonly Line[], index: number): boolean {
  const text = lines[index]?.text ?? "";
  const near = lines.slice(Math.max(0, index - 5), index + 6).filter((line) => !line.text.endsWith("\r"));
  if (near.length === 0) return false;
  const own = withoutSide(text.slice(0, -1));
  return own !== "" && near.some((line) => withoutSide(line.text) === own);
}

/** Any label will not do here: two packages may print the same line behind their prefixes, one of them in colour. */
const SIDE = /^\s*(?:E +)?(?:[-+<>]|(?:got|want|expected|actual|received|left|right):)\s*/i;

/** Whether the line at `index` is one side of a comparison whose other side is the same but for its escape sequences. */
function differsOnlyInEscapes(lines: readonly Line[], index: number): boolean {
  const text = lines[index]?.text ?? "";
  const side = SIDE.exec(text)?.[0];
  if (side === undefined) return false;
  const own = text.slice(side.length);
  const visible = stripAnsi(own);
  return lines.slice(Math.max(0, index - 5), index + 6).some(({ text: near }) => {
    const other = near.replace(SIDE, "");
    return other !== near && !near.startsWith(side) && other !== own && stripAnsi(other) === visible;
  });
}

function reveal(line: Line, index: number, lines: readonly Line[]): Line {
  let text = line.text.replace(UNPLAYED, toPicture);
  if (text.includes("\x1b") && differsOnlyInEscapes(lines, index)) text = text.replaceAll("\x1b", toPicture);
  if (text.includes("\r")) {
    const body = text.replace(/\r{1,4}$/, "");
    const ending = text.slice(body.length);
    const shownBody = body.includes("\r") && !isRedraw(body) ? body.replaceAll("\r", toPicture) : body;
    text = shownBody + (ending && differsOnlyInEnding(lines, index) ? toPicture("\r") : ending);
  }
  return text === line.text ? line : { ...line, text };
}

export function revealControls(lines: readonly Line[]): Line[] {
  return lines.map(reveal);
}
