/** Reads what a failed Rust test printed: its panic, its backtrace or the error that it returned. */
import { isBlank } from "../../scan.ts";
import type { Failure, Frame, Trace } from "../report.ts";

export const PANIC = /thread '(.+?)'(?: \(\d+\))? panicked at (?:'(.*)', )?(.+?):(\d+):\d+:?$/;
export const OVERFLOW = /^thread '(.+?)'(?: \(\d+\))? has overflowed its stack/;
const NO_PANIC = /^note: (test did not panic as expected)(?: at (.+?):(\d+):\d+)?/;
const RETURNED_ERROR = /^(?:Error: |error(?:\[E\d+\])?: )/;
const ADVICE = /^note: (?:run with `RUST_BACKTRACE|Some details are omitted)|^Test executable failed|^std(?:out|err):$/;
const BACKTRACE_LINE = /^[Ss]tack backtrace:$|^ +\d+: +\S|^ {5,}at (.+?):(\d+)(?::\d+)?$/;

/** In a workspace, a backtrace's `./` is the crate's folder, while the panic's own place starts at the root. */
function placeInWorkspace(frames: readonly Frame[]): void {
  const panic = frames.at(-1);
  const own = frames.filter(({ file }) => file.startsWith("./"));
  const twin = own.find(({ file, line }) => line === panic?.line && panic?.file.endsWith(file.slice(1)));
  if (!panic || !twin) return;
  const crate = panic.file.slice(0, 1 - twin.file.length);
  for (const frame of own) Object.assign(frame, { file: crate + frame.file.slice(1), crate: undefined });
}

/** Reads the line that opens an error: a panic, a missing panic, or, as the first one, a returned error. */
function readOpening(text: string, isFirst: boolean): Trace | undefined {
  const [, thread, oldMessage, file = "", line] = PANIC.exec(text) ?? [];
  if (thread) return { frames: [{ file, line: Number(line) }], message: oldMessage ? [oldMessage] : [] };
  const [, unmet, testFile, testLine] = NO_PANIC.exec(text) ?? [];
  if (unmet) return { frames: testFile ? [{ file: testFile, line: Number(testLine) }] : [], message: [unmet] };
  return isFirst && (RETURNED_ERROR.test(text) || OVERFLOW.test(text)) ? { frames: [], message: [text] } : undefined;
}

/** A backtrace's frame is a line with its function, then one with its place, which is at `index`. */
function readBacktraceFrame(texts: readonly string[], index: number): Frame[] {
  const [, file, line] = BACKTRACE_LINE.exec(texts[index] ?? "") ?? [];
  const symbol = texts[index - 1] ?? "";
  // The closure that the test macro writes adds a frame at the test's own signature.
  const isMacro = symbol.endsWith("::{{closure}}") && texts[index + 1]?.includes("FnOnce::call_once");
  return file && !isMacro ? [{ file, line: Number(line), crate: /\d: +<?(\w+)::/.exec(symbol)?.[1] }] : [];
}

export function readRustFailure(texts: readonly string[]): Pick<Failure, "frames" | "message" | "causes" | "output"> {
  const output: string[] = [];
  const errors: Trace[] = [];
  let isInBacktrace = false;
  for (const [index, text] of texts.entries()) {
    isInBacktrace = /^[Ss]tack backtrace:$/.test(text) || (isInBacktrace && BACKTRACE_LINE.test(text));
    if (ADVICE.test(text) || isBlank(text)) continue;
    const opened = readOpening(text, errors.length === 0);
    if (opened) errors.push(opened);
    else if (isInBacktrace) errors.at(-1)?.frames.unshift(...readBacktraceFrame(texts, index));
    else (errors.at(-1)?.message ?? output).push(text);
  }
  for (const { frames } of errors) placeInWorkspace(frames);
  // A panic in another thread comes first, and is the cause of the test's own.
  const [own = { frames: [], message: output.splice(-10) }, ...causes] = errors.reverse();
  return { ...own, causes, output };
}
