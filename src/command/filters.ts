/** Tells what a later stage of a pipeline does to the lines that it is given. */
import type { OutputFilter, ProgramCall } from "./model.ts";
import { operandsOf, wordSet } from "./words.ts";

const KEEPS_ALL = wordSet("tee cat less more ts");
const GREP = wordSet("grep egrep fgrep rg");
const KEEPS_SOME = wordSet(`sed awk gawk cut paste sort uniq tr rev tac nl fold column wc jq yq xmllint xxd od hexdump
  strings base64 md5sum shasum sha256sum json.tool select-string select-object findstr`);

/** What agents drop with `grep -v` that no failure can match: blank lines, and Go's packages without tests. */
const HARMLESS_PATTERN = /^(?:\^(?:\\s\*)?\$|(?:\\\[)?no test files(?:\\\])?)$/;

/** `head` and `tail` keep ten lines unless told otherwise. */
const DEFAULT_LINE_COUNT = 10;

function readEnd(keeps: "head" | "tail", args: readonly string[]): Pick<OutputFilter, "keeps" | "lineCount"> {
  if (args.length === 0) return { keeps, lineCount: DEFAULT_LINE_COUNT };
  const count = /^(?:-|-n ?|--lines[= ])(\d+)$/.exec(args.join(" "))?.[1];
  return { keeps, lineCount: count === undefined ? undefined : Number(count) };
}

function dropsOnlyHarmlessLines(args: readonly string[]): boolean {
  const options = args.filter((word) => word.startsWith("-")).join("");
  const patterns = operandsOf(args).flatMap((pattern) => pattern.split(/\\?\|/));
  return /^[-EF]*v[-EF]*$/.test(options) && patterns.every((pattern) => HARMLESS_PATTERN.test(pattern));
}

/** Gives undefined for a program that is no filter, and whose output is therefore its own. */
export function readFilter({ program, args }: ProgramCall): OutputFilter | undefined {
  if (program === "head" || program === "tail") return { program, args, ...readEnd(program, args) };
  // `cat -n` and `cat -A` rewrite every line.
  if (KEEPS_ALL.has(program)) return { program, args, keeps: program === "cat" && args.length > 0 ? "some" : "all" };
  return GREP.has(program) || KEEPS_SOME.has(program)
    ? { program, args, keeps: "some", isHarmless: GREP.has(program) && dropsOnlyHarmlessLines(args) }
    : undefined;
}
