/** Reads one entry of pytest's FAILURES or ERRORS section, in any traceback style. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, dedent, isBlank, splitAt, textsOf } from "../../scan.ts";
import { chainOf, type Failure, type Trace } from "../report.ts";
import { CHAIN_LINK, dropEchoedDiff, joinDoctestValues, readPythonFrame, readTraceback } from "./python.ts";

export const CAPTURED = /^-+ Captured .+ -+$/;

/** `a.py:3: in f` opens a short entry. `a.py:3: KeyError` and `a.py:3:` close a long one. */
const LOCATION = /^((?:[A-Za-z]:)?[^\s:>][^:]*):(\d+)(?::(?: (in \S+|[\w.]*))?)?$/;
const ERROR_LINE = /^E(?: {3}|\s*$)/;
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

function readEntries(texts: readonly string[]): Trace {
  const frames: Trace["frames"] = [];
  const errors: string[] = [];
  const plain: string[] = [];
  let marked: string | undefined;
  let isSourceNext = false;
  for (const text of texts) {
    const [, file, line, tail] = ERROR_LINE.test(text) ? [] : (LOCATION.exec(text) ?? []);
    const last = frames.at(-1);
    if (ERROR_LINE.test(text)) errors.push(text.slice(1));
    else if (file) frames.push({ file, line: Number(line), source: marked });
    else if (isSourceNext && last && text.startsWith("    ")) last.source = text;
    else if (/^> {3}(?! *(?:available fixtures|use 'pytest --fixtures))/.test(text)) marked = text.slice(1);
    // With --tb=line, only a message's first line has the E.
    else if (errors.length > 0 && frames.length === 0 && text.startsWith("    ")) errors.push(text.slice(1));
    else if (!/^\d{3,} /.test(text)) plain.push(text);
    else marked = /^\d+ +>>> (.*)/.exec(text)?.[1] ?? marked;
    if (file) marked = undefined;
    isSourceNext = tail?.startsWith("in ") === true;
  }
  return liftSyntaxError({ frames, message: tidyAssertion(errors.length > 0 ? errors : joinDoctestValues(plain)) });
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
  const entry = chainOf(
    links.map((link) => readEntries(textsOf(link).filter((text) => !CHAIN_LINK.test(text)))).reverse(),
  );
  if (showsLocals) {
    const afterError = texts.slice(texts.findLastIndex((text) => ERROR_LINE.test(text)) + 1);
    entry.message = entry.message.concat(afterError.map((text) => text.trim()).filter((text) => VARIABLE.test(text)));
  }
  return { ...entry, output };
}
