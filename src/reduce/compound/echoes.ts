/** Finds the lines that a command's own `echo`s printed. They mark where one part's output ends and the next begins. */
import { ECHOED_EXIT_CODE, ECHOED_EXPANSION } from "../../command/echo.ts";
import { type CommandPart, showsContents } from "../../command/model.ts";
import type { Line } from "../../text/lines.ts";
import { isBlank, listAt } from "../scan.ts";
import type { PrintedLines } from "../tests/find-runs.ts";

/** These bound the cost of matching, which grows with the length of a line to the power of the expansions. */
const MAX_ECHOES = 50;
const MAX_EXPANSIONS = 2;
const MAX_ECHOED_CHARACTERS = 300;

/** With less text of its own, an `echo` would match lines that others printed. */
const MIN_LITERAL_CHARACTERS = 3;

/** A pattern for the first line that an `echo` prints. It captures the value of `$?`. */
function patternOf({ echoed = "", stdout }: CommandPart): RegExp | undefined {
  const text = echoed.split("\n").find((line) => !isBlank(line)) ?? "";
  const pieces = text.trim().split(ECHOED_EXPANSION);
  const isTelling = pieces.join("").replace(/\s/g, "").length >= MIN_LITERAL_CHARACTERS || text === ECHOED_EXIT_CODE;
  if (!isTelling || pieces.length > MAX_EXPANSIONS + 1 || stdout.to !== "us" || stdout.filters.length > 0)
    return undefined;
  const escaped = pieces.map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^\\s*${escaped.join(".*").replaceAll(ECHOED_EXIT_CODE, "(\\d+)")}\\s*$`);
}

function indexesMatching(lines: readonly Line[], pattern: RegExp): number[] {
  const indexes: number[] = [];
  for (const [index, { text }] of lines.entries()) {
    if (text.length <= MAX_ECHOED_CHARACTERS && pattern.test(text)) indexes.push(index);
  }
  return indexes;
}

interface Boundary {
  partIndex: number;
  lineIndex: number;
}

/** An `echo` is placed only if its text appears exactly as often as it is echoed: a shown file may hold `---` too. */
function findBoundaries({ lines, parts }: PrintedLines): Boundary[] {
  const echoes = new Map<string, number[]>();
  for (const [index, part] of parts.entries()) {
    const pattern = part.runs === "once" && echoes.size < MAX_ECHOES ? patternOf(part) : undefined;
    if (pattern) listAt(echoes, pattern.source).push(index);
  }
  const boundaries = [...echoes].flatMap(([source, partIndexes]) => {
    const found = indexesMatching(lines, new RegExp(source));
    if (found.length !== partIndexes.length) return [];
    return partIndexes.map((partIndex, at) => ({ partIndex, lineIndex: found[at] ?? 0 }));
  });
  boundaries.sort((a, b) => a.partIndex - b.partIndex);
  const isInOrder = boundaries.every(({ lineIndex }, at) => lineIndex > (boundaries[at - 1]?.lineIndex ?? -1));
  return isInOrder ? boundaries : [];
}

/** Cuts the output before and after each `echo` that can be placed. */
export function splitAtEchoes(output: PrintedLines): PrintedLines[] {
  const { lines, parts } = output;
  // A background job prints whenever it likes.
  if (parts.some((part) => part.runs === "background" && part.stdout.to === "us")) return [output];
  const sections: PrintedLines[] = [];
  let [partFrom, lineFrom] = [0, 0];
  for (const { partIndex, lineIndex } of findBoundaries(output)) {
    sections.push(
      { parts: parts.slice(partFrom, partIndex), lines: lines.slice(lineFrom, lineIndex) },
      { parts: parts.slice(partIndex, partIndex + 1), lines: lines.slice(lineIndex, lineIndex + 1) },
    );
    [partFrom, lineFrom] = [partIndex + 1, lineIndex + 1];
  }
  sections.push({ parts: parts.slice(partFrom), lines: lines.slice(lineFrom) });
  return sections.filter((section) => section.parts.length + section.lines.length > 0);
}

/** Reasons against a pass that the command itself printed: `pytest; echo "exit $?"`, or `pytest || echo failed`. */
export function findEchoedFailures({ lines, parts }: PrintedLines): string[] {
  return parts.slice(0, 2 * MAX_ECHOES).flatMap((part, index) => {
    const isReport = part.runs === "fallback" || part.echoed?.includes(ECHOED_EXIT_CODE);
    const subject = parts.slice(0, index).findLast((each) => each.echoed === undefined);
    const pattern = isReport && subject && !showsContents(subject) ? patternOf(part) : undefined;
    if (!pattern) return [];
    const failure = indexesMatching(lines, pattern).find((at) => pattern.exec(lines[at]?.text ?? "")?.[1] !== "0");
    return failure === undefined ? [] : [`the command reported a failure at line ${lines[failure]?.number}`];
  });
}
