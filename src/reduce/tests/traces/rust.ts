/** Reads what a failed Rust test printed: its panic, its backtrace or the error that it returned. */
import { isBlank } from "../../scan.ts";
import type { Failure, Frame } from "../report.ts";

export const PANIC = /thread '(.+?)'(?: \(\d+\))? panicked at (?:'(.*)', )?(.+?):(\d+):\d+:?$/;
export const OVERFLOW = /^thread '(.+?)'(?: \(\d+\))? has overflowed its stack/;
const NO_PANIC = /^note: (test did not panic as expected)(?: at (.+?):(\d+):\d+)?/;
const ADVICE = /^note: (?:run with `RUST_BACKTRACE|Some details are omitted)|^Test executable failed|^std(?:out|err):$/;
const BACKTRACE_LINE = /^[Ss]tack backtrace:$|^ +\d+: +\S|^ {5,}at (.+?):(\d+)(?::\d+)?$/;

/** In a workspace, a backtrace's `./` is the crate's folder, while the panic's own place starts at the root. */
function placeInWorkspace(frames: readonly Frame[]): void {
  const panic = frames.at(-1);
  const own = frames.filter(({ file }) => file.startsWith("./"));
  const twin = own.find(({ file, line }) => line === panic?.line && panic?.file.endsWith(file.slice(1)));
  if (!panic || !twin) return;
  const crate = panic.file.slice(0, 1 - twin.file.length);
  for (const frame of own) frame.file = crate + frame.file.slice(1);
}

export function readRustFailure(texts: readonly string[]): Pick<Failure, "frames" | "message" | "causes" | "output"> {
  const output: string[] = [];
  const panics: { frames: Frame[]; message: string[] }[] = [];
  let isInBacktrace = false;
  for (const [index, text] of texts.entries()) {
    const [, thread, oldMessage, file = "", line] = PANIC.exec(text) ?? [];
    const [, unmet, testFile, testLine] = NO_PANIC.exec(text) ?? [];
    const last = panics.at(-1);
    isInBacktrace = /^[Ss]tack backtrace:$/.test(text) || (isInBacktrace && BACKTRACE_LINE.test(text));
    if (ADVICE.test(text) || isBlank(text)) continue;
    if (thread) {
      panics.push({ frames: [{ file, line: Number(line) }], message: oldMessage ? [oldMessage] : [] });
    } else if (unmet) {
      panics.push({ frames: testFile ? [{ file: testFile, line: Number(testLine) }] : [], message: [unmet] });
    } else if (isInBacktrace) {
      const [, frameFile, frameLine] = BACKTRACE_LINE.exec(text) ?? [];
      // The closure that the test macro writes adds a frame at the test's own signature.
      const isMacro = texts[index - 1]?.endsWith("::{{closure}}") && texts[index + 1]?.includes("FnOnce::call_once");
      if (frameFile && last && !isMacro) last.frames.unshift({ file: frameFile, line: Number(frameLine) });
    } else if (last) {
      last.message.push(text);
    } else if (/^(?:Error: |error(?:\[E\d+\])?: )/.test(text) || OVERFLOW.test(text)) {
      panics.push({ frames: [], message: [text] });
    } else {
      output.push(text);
    }
  }
  for (const { frames } of panics) placeInWorkspace(frames);
  // A panic in another thread comes first, and is the cause of the test's own.
  const [own = { frames: [], message: output.splice(-10) }, ...causes] = panics.reverse();
  return { ...own, causes, output };
}
