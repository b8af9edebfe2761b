/** Formats one failure, or a group with one cause, at a chosen level of detail. */
import { keep, type Span } from "../../text/reduction.ts";
import { dedent } from "../scan.ts";
import { isTestFile, placeOf } from "./frames.ts";
import type { FailureGroup } from "./groups.ts";
import { clipBeside, clipMiddle, selectMessage } from "./message.ts";
import { listNames, nameSpan, omitFailures } from "./names.ts";
import type { Failure, Frame, Trace } from "./report.ts";

export interface FailureDetail {
  messageLines: number;
  lineCharacters: number;
  frames: number;
  causes: number;
  /** What a test printed is shown whole up to this many lines. */
  wholeOutputLines: number;
  /** How many lines of a longer output are shown. */
  outputLines: number;
  /** Each frame has its own line, with its source. Otherwise a failure's place and cause share one line. */
  isSpread: boolean;
}

const MAX_SOURCE_CHARACTERS = 160;

/** Of tests with one cause, this many show what they printed, where that differs. */
const MAX_OUTPUTS = 3;

/** The outermost frame, then the deepest ones. */
function selectFrames(frames: readonly Frame[], maxFrames: number): Frame[] {
  return frames.length <= maxFrames ? [...frames] : [...frames.slice(0, 1), ...frames.slice(1 - maxFrames)];
}

/** The deepest frame is worth a symbol's name unless it is the test's own body. */
function placeToName({ frames, message }: Failure) {
  const { file, line } = frames.at(-1) ?? {};
  if (file === undefined || line === undefined) return undefined;
  const isOwnBody = frames.length === 1 && (isTestFile(file) || /^assert|did not panic/i.test(message[0] ?? ""));
  return isOwnBody ? undefined : { file, line };
}

/** The nearest causes and the root one. */
function selectCauses({ causes }: Failure, maxCauses: number): Trace[] {
  return causes.length <= maxCauses ? causes : [...causes.slice(0, maxCauses - 1), ...causes.slice(-1)];
}

function messageLines({ message }: Trace, maxLines: number, { lineCharacters }: FailureDetail): string[] {
  const texts = selectMessage(message, maxLines);
  return texts.map((text, index) => clipBeside(text, [texts[index - 1], texts[index + 1]], lineCharacters));
}

function causeLines(failure: Failure, detail: FailureDetail): string[] {
  return selectCauses(failure, detail.causes).flatMap((cause) => {
    const [first = "", ...rest] = messageLines(cause, Math.ceil(detail.messageLines / 3), detail);
    const places = selectFrames(cause.frames, 2).map(placeOf);
    const known = new Set(failure.frames.map(placeOf));
    const where = places.filter((place, index) => index === places.length - 1 || !known.has(place)).join(" > ");
    return [`caused by ${where && `${where}  `}${first}`, ...rest];
  });
}

/** A long output keeps its start, which tells what was set up, and more of its end, which led to the failure. */
function selectOutput(output: readonly string[], { wholeOutputLines, outputLines }: FailureDetail): readonly string[] {
  if (output.length <= wholeOutputLines) return output;
  const head = Math.floor(outputLines / 3);
  const tail = output.slice(output.length - outputLines + head);
  return head > 0 ? [...output.slice(0, head), "…", ...tail] : tail;
}

function outputLines({ output }: Failure, label: string, detail: FailureDetail): string[] {
  const texts = dedent(selectOutput(output, detail)).map((text) =>
    clipMiddle(text.trimEnd(), detail.lineCharacters / 2),
  );
  return texts.map((text, index) => (index === 0 ? `${label}: ${text.trimStart()}` : `  ${text}`));
}

function isOutputCut({ output }: Failure, { wholeOutputLines, lineCharacters }: FailureDetail): boolean {
  return output.length > wholeOutputLines || output.some((text) => text.length > lineCharacters / 2);
}

function isMessageCut({ message, causes }: Failure, detail: FailureDetail): boolean {
  return (
    message.length > detail.messageLines ||
    message.some((text) => text.length > detail.lineCharacters) ||
    causes.length > detail.causes ||
    causes.some((cause) => cause.message.length > Math.ceil(detail.messageLines / 3))
  );
}

/** The outermost and the deepest frame show their code, unless `quoted` has their place: it was just shown. */
function frameSpans(failure: Failure, frames: readonly Frame[], quoted: ReadonlySet<string>): Span[] {
  return frames.map((frame) => {
    const { file, line, source } = frame;
    const isDeepest = frame === frames.at(-1);
    const showsCode = (isDeepest || frame === frames[0]) && !quoted.has(placeOf(frame));
    const code = showsCode && source ? `  ${clipMiddle(source.trim(), MAX_SOURCE_CHARACTERS)}` : "";
    return keep(`  ${placeOf(frame)}${code}`, {
      place: isDeepest ? placeToName(failure) : undefined,
      unquoted: showsCode && source === undefined && line !== undefined ? { file, line } : undefined,
    });
  });
}

const indented = (texts: readonly string[]) => texts.map((text) => keep(`  ${text}`));

/** The place, the message and the errors behind it. */
function formatCause(failure: Failure, frames: readonly Frame[], detail: FailureDetail, previous?: Failure): Span[] {
  const texts = [...messageLines(failure, detail.messageLines, detail), ...causeLines(failure, detail)];
  if (detail.isSpread)
    return [...frameSpans(failure, frames, new Set(previous?.frames.map(placeOf))), ...indented(texts)];
  const parts = [frames.map(placeOf).join(" > "), texts.map((text) => text.trim()).join("; ")].filter(Boolean);
  return parts.length > 0
    ? [keep(`  ${parts.join("  ")}`, { place: frames.length > 0 ? placeToName(failure) : undefined })]
    : [];
}

/** What the group's tests printed, each different output once, and a marker for what is left out. */
function formatOutputs(group: FailureGroup, detail: FailureDetail): Span[] {
  if (!detail.isSpread) return [];
  const byOutput = new Map<string, Failure>();
  for (const failure of group) {
    const key = failure.output.join("\n");
    if (!byOutput.has(key)) byOutput.set(key, failure);
  }
  const speakers = [...byOutput.values()].filter(({ output }) => output.length > 0);
  const shown = speakers.slice(0, MAX_OUTPUTS);
  const texts = shown.flatMap((each) =>
    outputLines(each, byOutput.size > 1 ? `output of ${each.name}` : "output", detail),
  );
  const cut = speakers.filter((each, index) => index >= MAX_OUTPUTS || isOutputCut(each, detail));
  if (isMessageCut(group[0], detail)) cut.push(group[0]);
  return [...indented(texts), ...(cut.length > 0 ? [omitFailures(cut)] : [])];
}

/** A shared cause comes before the names. `previous` is the failure just before, whose code needs no repeating. */
export function formatGroup(group: FailureGroup, detail: FailureDetail, previous?: Failure): Span[] {
  const [first] = group;
  const isShared = (index: number) =>
    new Set(group.map(({ frames }) => frames.at(index)).map((frame) => frame && placeOf(frame))).size === 1;
  const isOneTest = isShared(0);
  const deepest = isShared(-1) ? first.frames.slice(-1) : [];
  const cause = formatCause(first, isOneTest ? selectFrames(first.frames, detail.frames) : deepest, detail, previous);
  const outputs = formatOutputs(group, detail);
  if (group.length === 1) return [nameSpan(first), ...cause, ...outputs];
  return [keep(`${group.length} with one cause:`), ...cause, ...outputs, ...listNames(group, !isOneTest)];
}
