/** Decodes captured bytes, piece by piece, for the reducers. */
import type { OutputContext, ReducedOutput } from "../reduce/context.ts";
import { reduceOutput } from "../reduce/route.ts";
import { type RawOutput, readBytes, readChunks } from "../store/capture.ts";
import { createSourceLocator } from "../system/locate-source.ts";
import { createManifestLookups } from "../system/manifests.ts";
import { createOutputDecoder, SNIFF_BYTES } from "../text/decode.ts";

export interface ReduceJob {
  raw: RawOutput;
  context: OutputContext;
}

function* decodeChunks(raw: RawOutput): Generator<string> {
  const decode = createOutputDecoder(readBytes(raw, 0, SNIFF_BYTES));
  for (const chunk of readChunks(raw)) yield decode(chunk);
  yield decode();
}

/** What the reducers, which have no disk, may ask about the project. The answers are remembered. */
export type ProjectLookups = Pick<OutputContext, "locate" | "readScript" | "findPackageFolder">;

export function createProjectLookups(cwd: string | undefined): ProjectLookups {
  return cwd === undefined ? {} : { locate: createSourceLocator(cwd), ...createManifestLookups(cwd) };
}

export function reduceRaw({ raw, context }: ReduceJob, lookups = createProjectLookups(context.cwd)): ReducedOutput {
  return reduceOutput(() => decodeChunks(raw), { ...context, ...lookups });
}
