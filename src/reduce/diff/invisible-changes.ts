/** Names the changes that a reader would miss in the lines themselves, which are always shown as they are. */
import type { FileDiff } from "./parse-patch.ts";

const BOM = "\ufeff";

interface ChangedLine {
  /** Without its sign. */
  text: string;
  hasNewline: boolean;
}

type Sides = [removed: ChangedLine[], added: ChangedLine[]];

function lineEndings(sides: Sides): string | false {
  const [before, after] = sides.map((side) => {
    const endings = side.filter((line) => line.hasNewline).map(({ text }) => (text.endsWith("\r") ? "CRLF" : "LF"));
    return new Set(endings).size === 1 ? endings[0] : undefined;
  });
  return !!before && !!after && before !== after && `${before} → ${after}`;
}

function byteOrderMark(sides: Sides): string | false {
  const [before, after] = sides.map((side) => side[0]?.text.startsWith(BOM) ?? false);
  return before !== after && `BOM ${after ? "added" : "removed"}`;
}

/** Whether some line was replaced by one that `simplify` makes equal to it. */
function hasLookalikes([removed, added]: Sides, simplify: (text: string) => string): boolean {
  const before = new Map(removed.map(({ text }) => [simplify(text), text]));
  const unchanged = new Set(removed.map(({ text }) => text));
  return added.some(({ text }) => before.has(simplify(text)) && !unchanged.has(text));
}

const withoutCarriageReturn = (text: string) => text.replace(/\r$/, "");
const withoutTrailingSpaces = (text: string) => text.trimEnd() + (text.endsWith("\r") ? "\r" : "");

export function describeInvisibleChanges({ hunks }: FileDiff): string[] {
  const texts = hunks.flatMap((hunk) => hunk.texts);
  const linesWith = (sign: string) =>
    texts.flatMap((text, index) =>
      text.startsWith(sign) ? [{ text: text.slice(1), hasNewline: !texts[index + 1]?.startsWith("\\") }] : [],
    );
  const sides: Sides = [linesWith("-"), linesWith("+")];
  if (sides.some((side) => side.length === 0)) return [];
  const endedLines = sides.map((side) => side.filter((line) => line.hasNewline)) as Sides;
  return [
    lineEndings(sides) || (hasLookalikes(endedLines, withoutCarriageReturn) && "line endings differ"),
    byteOrderMark(sides),
    hasLookalikes(sides, withoutTrailingSpaces) && "trailing whitespace differs",
  ].filter((note) => note !== false);
}
