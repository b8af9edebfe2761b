/** Reads a Ruby backtrace, as Minitest prints it and as RSpec does behind `#`. */
import type { Frame, Trace } from "../report.ts";

const FRAME = /^\s*(?:# +(\S.*?):(\d+)(?::in [`'].*')?|(\S.*?):(\d+):in [`'].*')$/;
const LIBRARY =
  /\/(?:gems|rubygems|vendor_ruby|lib\/ruby)\/|^<internal:|(?:^|\/)(?:bin|exe)\/(?:rspec|rake|bundle|rails)$|^-e$/;

export function readRubyFrame(text: string): Frame | undefined {
  const [, hashed, hashedLine, file = hashed, line = hashedLine] = FRAME.exec(text) ?? [];
  return file === undefined ? undefined : { file, line: Number(line), isLibrary: LIBRARY.test(file) };
}

/** Every line that is no frame is the message. */
export function readRubyError(texts: readonly string[]): Trace {
  return {
    frames: texts.flatMap((text) => readRubyFrame(text) ?? []).reverse(),
    message: texts.filter((text) => !FRAME.test(text)),
  };
}
