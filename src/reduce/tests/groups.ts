/** Gathers the failures that have one cause, and words such a group at a chosen level of detail. */
import { keep, type Span } from "../../text/reduction.ts";
import { append, isBlank, listAt } from "../scan.ts";
import { framesUnder, isTestFile, placeOf, projectFrames } from "./frames.ts";
import { clip, clipBeside, selectMessage, tidyMessage } from "./message.ts";
import type { Failure, Frame, Trace } from "./report.ts";

/** Failures with the same message from the same line. Their frames are the project's own and their messages tidy. */
export type Group = [Failure, ...Failure[]];

export interface Detail {
  messageLines: number;
  lineCharacters: number;
  frames: number;
  causes: number;
  outputLines: number;
  /** Each frame has its own line, with its source. Otherwise a failure's place and cause share one line. */
  isSpread: boolean;
}

function tidyTrace({ frames, message }: Trace, folder: string | undefined, cwd: string | undefined): Trace {
  return { frames: projectFrames(framesUnder(frames, folder), cwd), message: tidyMessage(message) };
}

function causeKey(failure: Failure): string {
  const traces = [failure, ...failure.causes];
  const parts = traces.map(({ frames, message }) => [frames.slice(-1).map(placeOf), message]);
  // Two objects' addresses differ even when the fault is the same.
  return JSON.stringify(parts).replace(/ at 0x[\da-f]{6,}/g, "");
}

export function groupFailures(failures: readonly Failure[], cwd: string | undefined): Group[] {
  const groups = new Map<string | number, Failure[]>();
  for (const [index, raw] of failures.entries()) {
    const causes = raw.causes.map((cause) => tidyTrace(cause, raw.folder, cwd));
    const failure = {
      ...raw,
      ...tidyTrace(raw, raw.folder, cwd),
      causes,
      output: raw.output.filter((text) => !isBlank(text)),
    };
    listAt(groups, failure.message.length > 0 ? causeKey(failure) : index).push(failure);
  }
  return [...groups.values()] as Group[];
}

export function nameSpan(failure: Failure, text = failure.name): Span {
  return keep(text, { failure: failure.name });
}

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

function messageLines({ message }: Trace, maxLines: number, { lineCharacters }: Detail): string[] {
  const texts = selectMessage(message, maxLines);
  return texts.map((text, index) => clipBeside(text, [texts[index - 1], texts[index + 1]], lineCharacters));
}

function causeLines(failure: Failure, detail: Detail): string[] {
  return selectCauses(failure, detail.causes).flatMap((cause) => {
    const [first = "", ...rest] = messageLines(cause, Math.ceil(detail.messageLines / 3), detail);
    const places = selectFrames(cause.frames, 2).map(placeOf);
    const known = new Set(failure.frames.map(placeOf));
    const where = places.filter((place, index) => index === places.length - 1 || !known.has(place)).join(" > ");
    return [`caused by ${where && `${where}  `}${first}`, ...rest];
  });
}

function outputLines({ output }: Failure, detail: Detail): string[] {
  if (detail.outputLines === 0) return [];
  const tail = output.slice(-detail.outputLines).map((text) => clip(text.trim(), detail.lineCharacters / 2));
  return tail.map((text, index) => `${index === 0 ? "output: " : "  "}${text}`);
}

/** Whether the wording leaves out part of a message or of the output, so that a marker must point at it. */
function isCut(failure: Failure, detail: Detail): boolean {
  const { message, causes, output } = failure;
  return (
    message.length > detail.messageLines ||
    message.some((text) => text.length > detail.lineCharacters) ||
    causes.length > detail.causes ||
    causes.some((cause) => cause.message.length > Math.ceil(detail.messageLines / 3)) ||
    output.length > detail.outputLines
  );
}

/** `previous` is the failure worded just before, whose source lines need no repeating. */
export function wordGroup(group: Group, detail: Detail, previous?: Failure): Span[] {
  const [first] = group;
  const outerPlace = ({ frames }: Failure) => frames.slice(0, 1).map(placeOf).join();
  const isOnePlace = group.every((failure) => outerPlace(failure) === outerPlace(first));
  const spans = group.length > 1 ? [keep(`${group.length} with one cause:`) as Span] : [];
  append(
    spans,
    group.map((each) => nameSpan(each, isOnePlace ? each.name : `${each.name}  ${outerPlace(each)}`)),
  );

  const frames = isOnePlace ? selectFrames(first.frames, detail.frames) : first.frames.slice(-1);
  const place = placeToName(first);
  const message = messageLines(first, detail.messageLines, detail);
  const causes = causeLines(first, detail);
  if (!detail.isSpread) {
    const cause = [...message, ...causes].map((text) => text.trim()).join("; ");
    const text = [frames.map(placeOf).join(" > "), cause].filter(Boolean).join("  ");
    return text ? [...spans, keep(`  ${text}`, { place })] : spans;
  }

  const shown = new Set(previous?.frames.map(placeOf));
  for (const frame of frames) {
    const isEnd = frame === frames[0] || frame === frames.at(-1);
    const source = isEnd && frame.source && !shown.has(placeOf(frame)) ? `  ${clip(frame.source.trim(), 160)}` : "";
    const { file, line } = frame;
    const isUnquoted = isEnd && frame.source === undefined && line !== undefined && !shown.has(placeOf(frame));
    const places = {
      place: frame === frames.at(-1) ? place : undefined,
      unquoted: isUnquoted ? { file, line } : undefined,
    };
    spans.push(keep(`  ${placeOf(frame)}${source}`, places));
  }
  for (const text of [...message, ...causes, ...outputLines(first, detail)]) spans.push(keep(`  ${text}`));
  if (isCut(first, detail)) spans.push({ kind: "omitted", ...first.range });
  return spans;
}
