/** Reads what a Go test logged, goroutine dumps and race reports. */
import { dedent, isBlank } from "../../scan.ts";
import type { Frame, Trace } from "../report.ts";

const PLACE = /^\s+(\S.*\.(?:go|s)):(\d+)(?: \+0x[\da-f]+)?(?: fp=.*)?$/;
/** A package of the standard library has no dot in its first path element. A user's may not either, so only these. */
const STANDARD =
  /^\s*(?:created by )?(?:panic\(|main\.main\(|(?:testing|runtime|reflect|time|sync|internal|os|net|syscall|strings|strconv|sort|fmt|encoding)[./])/;

const LOGGED = /^\s*([\w./\\:-]+\.go):(\d+): ?(.*)$/;
const RACE_NOTE = "race detected during execution of test";
/** testify repeats the place and the name that are shown anyway. */
const TESTIFY_ECHO = /^\s*(?:Error Trace: \S+|Test: \S+|Diff:|@@ [-+\d, ]+ @@)$/;

/** testify lays out a label and its value with tabs. A tab within the value is part of it. */
function withoutLayoutTabs(text: string): string {
  return text.replace(/^ *\t([A-Za-z ]+:)? *\t/, (_, label = "") => ` ${label} `);
}

/** t.Log and t.Error print alike, so all count as the message. A lone entry's place becomes the frame. */
export function readGoLog(raw: readonly string[]): Trace {
  const texts = dedent(raw.filter((text) => !isBlank(text) && !text.includes(RACE_NOTE))).map(withoutLayoutTabs);
  const [, file, line, said = ""] = LOGGED.exec(texts[0] ?? "") ?? [];
  const isOne = file !== undefined && !texts.slice(1).some((text) => LOGGED.test(text));
  const seen = new Set<string>();
  const isRepeat = (text: string) => LOGGED.test(text) && (seen.has(text) || !seen.add(text));
  const message = (isOne ? [said, ...dedent(texts.slice(1))] : texts).filter(
    (text) => !isRepeat(text) && !TESTIFY_ECHO.test(text),
  );
  return { frames: isOne ? [{ file, line: Number(line) }] : [], message };
}

/** The frames of one goroutine, outermost first. */
function readFrames(texts: readonly string[]): Frame[] {
  const frames = texts.flatMap((text, index) => {
    const [, file, line] = PLACE.exec(text) ?? [];
    return file ? [{ file, line: Number(line), isLibrary: STANDARD.test(texts[index - 1] ?? "") || undefined }] : [];
  });
  return frames.reverse();
}

/** A panic, and the test whose goroutine it names. After a timeout that is not the first goroutine. */
export function readGoPanic(texts: readonly string[]): Trace & { test?: string } {
  const [opening = "", ...goroutines] = texts.join("\n").split(/^goroutine \d+ .*:$/m);
  const own = goroutines.find((stack) => stack.includes("_test.go:")) ?? goroutines[0] ?? "";
  const message = opening
    .split("\n")
    .filter((text) => !/^\[signal |^\tpanic: |^runtime stack:|^\S+\(.*\)$/.test(text) && !PLACE.test(text))
    .map((text) => text.replace(/ \[recovered.*\]$/, ""));
  const test = [...own.matchAll(/\.((?:Test|Example|Fuzz)\w*)[.(]/g)].at(-1)?.[1];
  return { frames: readFrames(own.split("\n")), message, test };
}

/** Each access that took part in a race, with its place. */
export function readRace(texts: readonly string[]): Trace {
  const accesses = texts.join("\n").split(/^(?=(?:Previous )?(?:[Rr]ead|[Ww]rite|[Aa]tomic \w+) at |Goroutine \d)/m);
  const sides = accesses.slice(1).filter((access) => !access.startsWith("Goroutine"));
  const stacks = sides.map((side) => readFrames(side.split("\n")).filter((frame) => !frame.isLibrary));
  const told = sides.map((side, index) => {
    const frame = stacks[index]?.at(-1);
    return `${side.split(" at ")[0]?.toLowerCase()} at ${frame?.file.split("/").at(-1)}:${frame?.line}`;
  });
  return { frames: stacks[0] ?? [], message: [`DATA RACE: ${told.join(", ")}`] };
}
