/** Bytes to text: a BOM picks the encoding, and all else is UTF-8. */
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { createSpeller } from "./spell-bytes.ts";

/** As much as git looks at to tell text from binary. */
export const SNIFF_BYTES = 8000;

/** A decoder for the text that starts with `head`. It drops the BOM and turns invalid bytes into U+FFFD. */
export function decoderFor(head: Uint8Array): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getBOMEncoding(head) ?? "utf-8");
}

export function decodeText(bytes: Uint8Array): string {
  return decoderFor(bytes).decode(bytes);
}

export function isBinary(bytes: Uint8Array): boolean {
  return decodeText(bytes.subarray(0, SNIFF_BYTES)).includes("\0");
}

/**
 * A decoder for a command's output that starts with `head`. Outputs that differ must not read alike, so a UTF-8 BOM
 * stays and an invalid byte is written as `\xE9`. Call it with each piece, and with none at the end.
 */
export function createOutputDecoder(head: Uint8Array): (chunk?: Uint8Array) => string {
  const decoder = decoderFor(head);
  if (decoder.encoding === "utf-8") return createSpeller();
  return (chunk) => decoder.decode(chunk, { stream: chunk !== undefined });
}

export function decodeOutput(bytes: Uint8Array): string {
  const decode = createOutputDecoder(bytes);
  return decode(bytes) + decode();
}
