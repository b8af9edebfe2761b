/** Turns a failed case of a JUnit report into a failure. The error's text is in the style of the runner that wrote it. */
import type { Line } from "../../../text/lines.ts";
import { dedent, textsOf } from "../../scan.ts";
import { chainOf, type Failure, newFailure, type Trace } from "../report.ts";
import { readRSpecErrors } from "../runners/rspec.ts";
import { readJavaError } from "../traces/java.ts";
import { readJavaScriptError } from "../traces/javascript.ts";
import { readPhpError } from "../traces/php.ts";
import { readPytestEntry } from "../traces/pytest.ts";
import { readTraceback } from "../traces/python.ts";
import { readRubyError } from "../traces/ruby.ts";
import { type JUnitCase, type JUnitReport, storedLines } from "./model.ts";

/** No pattern sees a longer line, which bounds what it can cost. */
const MAX_MATCHED_CHARACTERS = 4000;

const fromTexts = (read: (texts: string[]) => Trace[]) => (lines: Line[]) => chainOf(read(textsOf(lines)));

/** Node's runner wraps a test's error in one of its own, which repeats the message. */
function readNodeError(texts: string[]): Trace[] {
  const cause = texts.findIndex((text) => text.startsWith("  cause: "));
  if (cause === -1) return readJavaScriptError(texts);
  return readJavaScriptError(texts.slice(cause).map((text) => text.replace(/^ {2}(?:cause: )?/, "")));
}

/** The first row whose pattern matches any line reads the error. Text in any other style is the message as it is. */
const ERROR_STYLES: readonly [RegExp, (lines: Line[]) => Partial<Failure>][] = [
  [/^\s+at \S.*\(\w+\.(?:java|kt|scala|groovy):\d+\)$/, fromTexts(readJavaError)],
  [/^ {2}failureType: '/, fromTexts(readNodeError)],
  [/^\s*(?:at|❯) .*:\d+:\d+\)?$/, fromTexts((texts) => readJavaScriptError(dedent(texts)))],
  [/^Traceback \(most recent call last\):$/, fromTexts(readTraceback)],
  [/^E {3}/, (lines) => readPytestEntry(lines)],
  [/^Failure\/Error:/, readRSpecErrors],
  [/:\d+:in [`']/, fromTexts((texts) => [readRubyError(texts)])],
  [/^\S.*\.php:\d+$/, fromTexts(readPhpError)],
];

/** `pkg.CartTest` and `adds` make `pkg.CartTest › adds`. Some runners repeat the class in the name. */
function nameOf({ name, owner }: JUnitCase): Pick<Failure, "name" | "scope" | "caseOf"> {
  const whole = owner === "" || name.startsWith(owner) ? name : `${owner} › ${name}`;
  return { name: whole, scope: owner || undefined, caseOf: /^(.*?\S)(?:\[.*\]| with data set .*)$/.exec(whole)?.[1] };
}

export function readJUnitFailure(test: JUnitCase, report: JUnitReport): Failure {
  const stored = storedLines(test, report);
  const isTitle = ({ text }: Line, index: number) =>
    index === 0 && /(?:::| › )/.test(text) && text.replace(/ ─*$/, "").endsWith(test.name);
  const error = stored
    .slice(1, 1 + test.error.length)
    .filter((line, index) => !isTitle(line, index))
    .map((line) => ({ ...line, text: line.text.slice(0, MAX_MATCHED_CHARACTERS) }));
  const read = ERROR_STYLES.find(([style]) => error.some(({ text }) => style.test(text)))?.[1];
  const details = read ? read(error) : { message: textsOf(error) };
  // JUnit's console launcher and Playwright put lines for other programs among what the test printed.
  const output = test.output.filter((text) => !/^(?:unique-id: \[|display-name: |\[\[ATTACHMENT\|)/.test(text));
  const failure = newFailure("", stored, { ...details, ...nameOf(test), output });
  if (failure.frames.length === 0 && test.file) failure.frames = [{ file: test.file, line: test.line }];
  return failure;
}
