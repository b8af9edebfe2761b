/** Streams the records of a file of JSON lines, plain or Brotli-compressed. */
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createBrotliDecompress } from "node:zlib";
import { decoderFor } from "../text/decode.ts";

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Gives undefined for a line that does not parse, such as the torn last line of a file that is being written. */
export async function* readJsonLines(file: string, onBytes?: (count: number) => void): AsyncGenerator<unknown> {
  const source = createReadStream(file, { highWaterMark: 256 * 1024 });
  // A fault of either stream reaches the loop below through the last one.
  const bytes = /\.br$/i.test(file) ? pipeline(source, createBrotliDecompress(), () => {}) : source;
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let open = "";
  let reportedBytes = 0;
  for await (const chunk of bytes) {
    decoder ??= decoderFor(chunk);
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = open + lines[0];
    open = lines.pop() ?? "";
    for (const line of lines) if (line.trim() !== "") yield parseLine(line);
    onBytes?.(source.bytesRead - reportedBytes);
    reportedBytes = source.bytesRead;
  }
  if (open.trim() !== "") yield parseLine(open);
}

/** A format shows in its first few records. */
export async function readFirstRecords(file: string, count = 30): Promise<unknown[]> {
  const records: unknown[] = [];
  for await (const record of readJsonLines(file)) if (records.push(record) >= count) break;
  return records;
}
