/** Output that passes through a file: saved by this command and then shown, or saved earlier. */
import { readFilter } from "./filters.ts";
import { type CommandPart, type Destination, showsContents } from "./model.ts";
import { operandsOf, wordSet } from "./words.ts";

const FILE_READERS = wordSet("cat tac bat head tail less more sed awk grep egrep rg zcat");
const LOG_FILE = /\.(?:log|out|output|txt|tap|md)(?:\.\w+)?$|^\S*\$\{?\w\w/i;

/** The writer's streams, as they reach us through `reader`. */
function shownBy(writer: CommandPart, reader: CommandPart): CommandPart {
  const { file } = writer.stdout;
  const own = readFilter({ program: reader.program, args: reader.args.filter((word) => word !== file) });
  const follow = (stream: Destination): Destination => {
    if (stream.file !== file || !own) return stream;
    return { to: "us", filters: [...stream.filters, own, ...reader.stdout.filters], isViaFile: true };
  };
  return { ...writer, stdout: follow(writer.stdout), stderr: follow(writer.stderr) };
}

/** Reads `pytest > log; tail log` as `pytest | tail`: the writer takes the place of the part that shows its file. */
export function followSavedOutput(parts: readonly CommandPart[]): CommandPart[] {
  const followed: CommandPart[] = [];
  for (const part of parts) {
    const isReader = part.stdout.to === "us" && FILE_READERS.has(part.program) && readFilter(part) !== undefined;
    const at = isReader ? followed.findLastIndex(({ stdout }) => stdout.file && part.args.includes(stdout.file)) : -1;
    const writer = followed[at];
    const isFollowed = writer !== undefined && writer.role !== "silent" && !showsContents(writer);
    if (isFollowed) followed.splice(at, 1);
    followed.push(isFollowed ? shownBy(writer, part) : part);
  }
  return followed;
}

/** Whether a part shows a file that could hold an earlier test run: one named like a log, or with no extension. */
export function mayShowSavedRun({ program, args, stdout }: CommandPart): boolean {
  if (stdout.to !== "us" || !FILE_READERS.has(program)) return false;
  const operands = operandsOf(args);
  if (operands.some((word) => LOG_FILE.test(word))) return true;
  return !/grep$|^rg$/.test(program) && !operands.some((word) => /\.\w+$|\*|[a-z]file$/.test(word));
}
