/** Decodes UTF-8 without loss. The usual decoder gives U+FFFD for any invalid byte, so different bytes read alike. */

/** The well-formed UTF-8 sequences of two to four bytes (Unicode, table 3-7), as Latin-1 characters. */
const MULTIBYTE = [
  String.raw`[\xc2-\xdf][\x80-\xbf]`,
  String.raw`(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]`,
  String.raw`(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}`,
].join("|");
const NOT_ASCII = new RegExp(String.raw`(${MULTIBYTE})|[\x80-\xff]`, "g");

/** UTF-8, with a BOM kept and each invalid byte written as `\xE9`. */
export function spellBytes(bytes: Buffer): string {
  const text = bytes.toString();
  if (!text.includes("\ufffd")) return text;
  return bytes.toString("latin1").replace(NOT_ASCII, (byte, character?: string) => {
    if (character) return Buffer.from(character, "latin1").toString();
    return `\\x${byte.charCodeAt(0).toString(16).toUpperCase()}`;
  });
}

/** `spellBytes` for bytes that arrive in pieces, which may end inside a character. A call with no piece ends the text. */
export function createSpeller(): (chunk?: Uint8Array) => string {
  let held = Buffer.alloc(0);
  return (chunk) => {
    if (!chunk) return spellBytes(held);
    const bytes = Buffer.concat([held, chunk]);
    const lastCharacter = /[\xc2-\xf4][\x80-\xbf]{0,2}$/.exec(bytes.subarray(-3).toString("latin1"))?.[0] ?? "";
    const end = bytes.length - lastCharacter.length;
    held = bytes.subarray(end);
    return spellBytes(bytes.subarray(0, end));
  };
}
