/** Decodes captured bytes, piece by piece, for the reducers. */
import type { OutputContext } from "../reduce/context.ts";
import { type ReducedOutput, reduceOutput } from "../reduce/route.ts";
import { type RawOutput, readBytes, readChunks } from "../store/capture.ts";
import { decoderFor, SNIFF_BYTES } from "../text/decode.ts";

export interface ReduceJob {
  raw: RawOutput;
  context: OutputContext;
}

function* decodeChunks(raw: RawOutput): Generator<string> {
  const decoder = decoderFor(readBytes(raw, 0, SNIFF_BYTES));
  for (const chunk of readChunks(raw)) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

export function reduceRaw({ raw, context }: ReduceJob): ReducedOutput {
  return reduceOutput(() => decodeChunks(raw), context);
}
