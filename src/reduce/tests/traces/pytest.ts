/** Reads one entry of pytest's FAILURES or ERRORS section, in any traceback style. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, dedent, isBlank, splitAt, textsOf } from "../../scan.ts";
import { chainOf, type Failure, type Frame, type Trace } from "../report.ts";
import { CHAIN_LINK, dropEchoedDiff, joinDoctestValues, readPythonFrame, readTraceback } from "./python.ts";

export const CAPTURED = /^-+ Captured .+ -+$/;

/** `a.py:3: in f` opens a short entry. `a.py:3: KeyError` and `a.py:3:` close a long one. */
const LOCATION = /^((?:[A-Za-z]:)?[^\s:>][^:]*):(\d+)(?::(?: (in \S+|[\w.]*))?)?$/;
const ERROR_LINE = /^E(?: {3}|\s*$)/;
const MARKED = /^> {3}(?! *(?:available fixtures|use 'pytest --fixtures))/;
const VARIABLE = /^[A-Za-z_]\w* += /;
const ADVICE = anyOf(
  /^\s*(?:Use -v+ to get (?:more|the full) diff|Omitting \d+ identical items|(?:Differing|Common|Matching) (?:items|attributes):$)/,
  /^\s*\+ +(?:where|and) +<(?:function|bound method|built-in|class|module) .*> = \S+$/,
  /^\[gw\d+\] \w+ -- Python|^Hint: make sure your test modules|^Traceback:$/,
);

/** Joins `+  where` lines to the assertion that they explain. */
function tidyAssertion(raw: readonly string[]): string[] {
  const message: string[] = [];
  for (const text of dedent(raw).filter((each) => !ADVICE.test(each))) {
    const [, word, clause] = /^\s*\+ +(where|and) +(.*)/.exec(text) ?? [];
    const last = message.at(-1);
    if (word && last && last.length + text.length < 200) message[message.length - 1] = `${last}, ${word} ${clause}`;
    else message.push(word ? `${word} ${clause}` : text.replace(/^AssertionError: (?=assert )/, ""));
  }
  return dropEchoedDiff(message);
}

/** A syntax error's place is inside its message. */
function liftSyntaxError({ frames, message }: Trace): Trace {
  const [lifted] = readPythonFrame(message[0] ?? "") ? readTraceback(message) : [];
  return lifted ? { frames: [...frames, ...lifted.frames], message: lifted.message } : { frames, message };
}

/** The code that a line points at: pytest marks it with `>`, and a doctest's example has a number and a prompt. */
function readMarkedSource(text: string): string | undefined {
  return MARKED.test(text) ? text.slice(1) : /^\d{3,} +>>> (.*)/.exec(text)?.[1];
}

/** A long entry's source is the marked line above its location. A short entry's is the line below it. */
function readFrames(texts: readonly string[]): Frame[] {
  const frames: Frame[] = [];
  let marked: string | undefined;
  for (const [index, text] of texts.entries()) {
    const [, file, line, tail] = ERROR_LINE.test(text) ? [] : (LOCATION.exec(text) ?? []);
    marked = readMarkedSource(text) ?? marked;
    if (!file) continue;
    const below = texts[index + 1] ?? "";
    const source = tail?.startsWith("in ") && below.startsWith("    ") ? below : marked;
    frames.push({ file, line: Number(line), source });
    marked = undefined;
  }
  return frames;
}

/** The lines behind an `E`. An entry without any, such as a doctest's, is told by its plain lines. */
function readMessage(texts: readonly string[]): string[] {
  const first = texts.findIndex((text) => ERROR_LINE.test(text));
  if (first === -1) {
    const isSource = (text: string, index: number) =>
      MARKED.test(text) ||
      /^\d{3,} /.test(text) ||
      (text.startsWith("    ") && /:\d+: in \S+$/.test(texts[index - 1] ?? ""));
    return joinDoctestValues(texts.filter((text, index) => !LOCATION.test(text) && !isSource(text, index)));
  }
  // With --tb=line, only a message's first line has the E.
  const located = texts.findIndex((text) => !ERROR_LINE.test(text) && LOCATION.test(text));
  const isContinued = (text: string, index: number) =>
    index > first && (located === -1 || index < located) && text.startsWith("    ");
  return texts.filter((text, index) => ERROR_LINE.test(text) || isContinued(text, index)).map((text) => text.slice(1));
}

/** One error of a chain. */
function readLink(lines: readonly Line[]): Trace {
  const texts = textsOf(lines).filter((text) => !CHAIN_LINK.test(text));
  return liftSyntaxError({ frames: readFrames(texts), message: tidyAssertion(readMessage(texts)) });
}

/** `showsLocals` keeps the variables of the deepest frame, which the command asked for. */
export function readPytestEntry(lines: readonly Line[], showsLocals = false): Partial<Failure> {
  const [told, ...captured] = splitAt(lines, (text) => CAPTURED.test(text));
  const texts = textsOf(told).filter((text) => !ADVICE.test(text));
  const output = captured.flatMap((section) => textsOf(section.slice(1)));
  const isNative = /^(?:\s*[+|] )?(?:Exception Group )?Traceback \(most/.test(
    texts.find((text) => !isBlank(text)) ?? "",
  );
  if (isNative) {
    const traces = readTraceback(texts).map((trace) => ({ ...trace, message: tidyAssertion(trace.message) }));
    return { ...chainOf(traces), output };
  }
  const links = splitAt(told, (text) => CHAIN_LINK.test(text));
  const entry = chainOf(links.map(readLink).reverse());
  if (showsLocals) {
    const afterError = texts.slice(texts.findLastIndex((text) => ERROR_LINE.test(text)) + 1);
    entry.message = entry.message.concat(afterError.map((text) => text.trim()).filter((text) => VARIABLE.test(text)));
  }
  return { ...entry, output };
}
