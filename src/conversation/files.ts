/** What a call is about: the files that it shows, a search, a program's output. The engine has no disk, so it compares paths as they were written. */
import { type CommandPart, reachesUs } from "../command/model.ts";
import { parseCommand } from "../command/parse.ts";
import type { ToolCall } from "./events.ts";

const FILE_VIEWERS = new Set(["cat", "head", "tail", "sed", "bat", "less", "more", "nl", "get-content"]);

const SEARCHERS = new Set(["grep", "egrep", "rg", "ag", "find", "fd", "git grep", "git ls-files"]);

/** A parse costs more than this test, and many commands do neither. */
const MAY_VIEW_OR_SEARCH = new RegExp(`\\b(?:${[...FILE_VIEWERS, ...SEARCHERS].join("|")})\\b`, "i");

/** Options, counts and sed's scripts are not files. */
const NOT_A_FILE = /^[-+]|^\d+$|^[\d$,;p]+p$|^\/.*\/p$/;

export function normalisePath(file: string): string {
  return file.replaceAll("\\", "/").replace(/^(?:\.\.?\/)+/, "");
}

export function fileNameOf(file: string): string {
  return file.slice(file.lastIndexOf("/") + 1);
}

/** Whether two normalised paths may name one file, each from a folder of its own. */
export function mayBeSameFile(first: string, second: string): boolean {
  return first === second || first.endsWith(`/${second}`) || second.endsWith(`/${first}`);
}

export interface Subject {
  /** Normalised paths of the files whose lines the result holds. */
  files: string[];
  /** The result holds what some program printed, apart from those files. */
  hasProgramOutput: boolean;
  /** The result is the hits or paths of one search, or holds such among other output. */
  searches?: "only" | "partly";
}

function isSearch({ program, args }: CommandPart): boolean {
  return SEARCHERS.has(program === "git" ? `git ${args[0]}` : program);
}

export function subjectOf({ kind, path, command = "" }: ToolCall): Subject {
  const files = kind === "read" && path !== undefined ? [normalisePath(path)] : [];
  const searches = kind === "search" || kind === "list" ? "only" : undefined;
  if (kind !== "shell" || !MAY_VIEW_OR_SEARCH.test(command))
    return { files, hasProgramOutput: kind === "shell", searches };

  const parts = parseCommand(command).filter(reachesUs);
  const printing = parts.filter((part) => part.echoed === undefined);
  const viewers = printing.filter((part) => FILE_VIEWERS.has(part.program));
  const viewed = viewers.flatMap((part) => part.args.filter((word) => !NOT_A_FILE.test(word))).map(normalisePath);
  return {
    files: viewed,
    hasProgramOutput: viewed.length === 0 || viewers.length < printing.length,
    searches: parts.some(isSearch) ? (parts.length === 1 ? "only" : "partly") : undefined,
  };
}

/** Files that tell the agent how to work. It does not read them again, so they are never cleared. */
const INSTRUCTIONS =
  /(?:^|\/)(?:(?:AGENTS?|CLAUDE|GEMINI|SKILL|MEMORY|CONTEXT|[\w-]*instructions)(?:\.\w+)?\.md|\.\w+rules|(?:\.\w+\/(?:.*\/)?(?:rules|commands?|plans?|memory)|skills?)\/.*\.mdc?)$/i;

export function holdsInstructions({ files }: Subject): boolean {
  return files.some((file) => INSTRUCTIONS.test(file));
}
