/** Makes visible the differences in an assertion's message that would not show: odd characters and whitespace. */
import { listAt } from "../scan.ts";

/** Characters of no width, and spaces other than the plain one. A joiner within an emoji is part of its picture. */
const UNSEEN =
  /(?!(?<=\p{Extended_Pictographic}\ufe0f?|\p{Emoji_Modifier})\u200d)(?! )[\p{Cf}\p{Zs}\p{Zl}\p{Zp}\u0080-\u009f]/gu;
/** A Cyrillic letter within a Latin word passes for a Latin one. */
const LOOK_ALIKE =
  /(?<=(?<!\\)[A-Za-z])\p{Script=Cyrillic}(?!\p{Script=Cyrillic})|(?<!\p{Script=Cyrillic})\p{Script=Cyrillic}(?=[A-Za-z])/gu;
const ACCENTED = /\p{L}\p{M}+/gu;
/** What precedes a value: a diff's sign, or a word such as `got:`. */
const LABEL = /^\s*(?:[-+](?![-+]{2})|(?:got|want(?:ed)?|expected|actual|received|left|right) *:)/i;
const INLINE_COMPARISON = /\b(?:got|want(?:ed)?|expected|but was)\b.*[^\s:]\s+$/i;

const codeOf = (character: string) => `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`;
const picturesOf = (whitespace: string) => whitespace.replaceAll(" ", "␠").replaceAll("\t", "␉");

/** An accent may be part of its letter or a mark after it. Where a message has both forms, the mark is spelt out. */
function spellOut(text: string, characters: ReadonlySet<string>): string {
  if (!/[^\t -~]/.test(text)) return text;
  const hasComposedTwin = (letter: string) => letter.normalize() !== letter && characters.has(letter.normalize());
  return text
    .replace(UNSEEN, codeOf)
    .replace(LOOK_ALIKE, codeOf)
    .replace(ACCENTED, (letter) => (hasComposedTwin(letter) ? letter.replace(/\p{M}/gu, codeOf) : letter));
}

interface Row {
  label: string;
  value: string;
}

/** `signGap` is what the diff puts between a sign and its line. Mocha's puts nothing. */
function splitLabel(text: string, signGap: string): Row {
  const head = LABEL.exec(text)?.[0];
  const rest = text.slice(head?.length);
  const isSign = head !== undefined && !head.endsWith(":");
  const gap = isSign ? signGap.length : rest.length - rest.trimStart().length;
  return { label: text.slice(0, (head?.length ?? 0) + gap), value: rest.slice(gap) };
}

/** The values that differ from another only in whitespace. */
function findTwins(rows: readonly Row[]): Set<string> {
  const alike = new Map<string, string[]>();
  for (const { value } of rows) listAt(alike, value.replace(/\s+/g, " ").trim()).push(value);
  return new Set([...alike.values()].filter((values) => new Set(values).size > 1).flat());
}

/**
 * Notes each added line that reads like the removed line which it replaces. Their difference is gone by now: the
 * runner or the reading of the output dropped it. A guide line under it has said so already.
 */
function noteEqualChanges(texts: readonly string[]): string[] {
  let removed: string[] = [];
  let added = 0;
  return texts.map((text, index) => {
    const [, sign, value = ""] = /^\s*([-+])(.*)$/s.exec(text) ?? [];
    if (sign !== "+" && (added > 0 || !sign)) [removed, added] = [[], 0];
    if (sign === "-") removed.push(value);
    const isEqual = sign === "+" && removed[added++] === value && !/^\s*\? /.test(texts[index + 1] ?? "");
    return isEqual ? `${text}  (differs in a line ending or a control code)` : text;
  });
}

/**
 * The message with no whitespace at a line's end. Where that may be the difference it becomes `␠` or `␉`,
 * and so does a tab that sets two lines apart. A character that cannot be seen becomes its code, as in `<U+200B>`.
 */
export function revealDifferences(message: readonly string[]): string[] {
  const characters = new Set(message.flatMap((text) => text.match(/[^\t -~]/gu) ?? []));
  const texts = message.map((text) => spellOut(text, characters));
  const signGap = texts.some((text) => /^\s*[-+][^-+\s]/.test(text)) ? "" : " ";
  const rows = texts.map((text) => splitLabel(text, signGap));
  const twins = findTwins(rows);
  const revealed = rows.map(({ label, value }) => {
    const isTwin = twins.has(value);
    const bare = value.trimEnd();
    const isCompared = isTwin || /[-+:]/.test(label) || INLINE_COMPARISON.test(value.slice(-300));
    const ending = isCompared ? picturesOf(value.slice(bare.length)) : "";
    return `${label}${isTwin ? bare.replaceAll("\t", "␉") : bare}${ending}`.trimEnd();
  });
  return noteEqualChanges(revealed);
}
