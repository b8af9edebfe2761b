/** Bytes to text: a BOM picks the encoding, and all else is UTF-8. */
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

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
