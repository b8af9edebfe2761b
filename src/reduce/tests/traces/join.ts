/** Makes one trace of the errors of a test that went on after its first failed assertion. */
import { placeOf } from "../frames.ts";
import type { Trace } from "../report.ts";

/** The first error that has a place gives the frames. Each other error adds its place to its message. */
export function joinTraces(traces: readonly Trace[]): Trace {
  const frames = traces.find((trace) => trace.frames.length > 0)?.frames ?? [];
  const message = traces.flatMap((trace, index) => {
    const deepest = trace.frames.findLast((frame) => !frame.isLibrary);
    const isElsewhere = deepest && deepest.file !== frames.findLast((frame) => !frame.isLibrary)?.file;
    const place = deepest && (isElsewhere ? placeOf(deepest) : `line ${deepest.line}`);
    return index === 0 ? trace.message : [place ? `and at ${place}:` : "and:", ...trace.message];
  });
  return { frames, message };
}
