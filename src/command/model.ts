/** What is known of a shell command before its output is read. `parse.ts` builds these values. */

/** What a program's output is. */
export type PartRole =
  /** A test runner, or a script or target whose name says that it runs tests. */
  | "tests"
  /** Contents that the agent asked to see: files, search hits, listings, the text of an `echo`. */
  | "data"
  /** `git diff`, `git show`, `git log -p`, `diff`. */
  | "patch"
  /** A build, a linter, an installer or a service's log. */
  | "log"
  /** It prints nothing unless it fails: `cd`, `mkdir`, `sed -i`. */
  | "silent"
  | "unknown";

/** A program and its arguments, with quotes removed. Expansions such as `$HOME` stay as they were written. */
export interface ProgramCall {
  /** In lower case, without its folder or `.exe`. Empty for a bare assignment, and for a command that did not parse. */
  program: string;
  args: string[];
}

/** A later stage of a pipeline that only selects or rewrites the lines that it is given. */
export interface OutputFilter extends ProgramCall {
  /** `head` and `tail` keep one end. `some` stands for any other choice or change, such as `grep` makes. */
  keeps: "all" | "head" | "tail" | "some";
  /** How many lines `head` or `tail` keeps. Absent where it counts in another way, such as in bytes. */
  lineCount?: number;
  /** It keeps `some` lines, but those that it drops cannot tell of a failure, as with `grep -v "no test files"`. */
  isHarmless?: boolean;
}

/** Where one of a program's two streams ends up. */
export interface Destination {
  /** `program` is another part's input, or a `$(…)`. A closed stream counts as a file. */
  to: "us" | "file" | "program";
  /** What the stream passes through on its way there, in order. */
  filters: OutputFilter[];
  /** The file's path as written, when this part replaces the file's contents. */
  file?: string;
  /** The stream went into a file, which a later part shows. `followSavedOutput` sets this. */
  isViaFile?: boolean;
}

/** One program that a command runs, together with the filters that it is piped into. */
export interface CommandPart extends ProgramCall {
  /** The programs that start this one, outermost first: `timeout`, `uv run`. */
  wrappers: string[];
  role: PartRole;
  /** It runs commands that are defined elsewhere, as `npm test` and `make` do. */
  isScript: boolean;
  /** It runs several packages, environments or inputs, and may go on after one of them fails. */
  fansOut: boolean;
  stdout: Destination;
  stderr: Destination;
  /**
   * What becomes of its exit code.
   * - `kept`: if it fails, the command's exit code is not 0.
   * - `gates`: the code is lost, but if it fails, a later test run in its `&&` chain never starts.
   * - `lost`: the command may exit 0 although it failed.
   */
  exit: "kept" | "gates" | "lost";
  /** When it runs, provided that all before it succeeded. A `fallback` follows `||`; a `branch` is in an `if` or a `case`. */
  runs: "once" | "fallback" | "branch" | "repeatedly" | "background";
  /** The folder that earlier `cd`s led to: "." for the command's own, and absent where an expansion hides it. */
  folder?: string;
  /** For `echo` and `printf`, the text that they print, with "\0" for each expansion and "\x01" for `$?`. */
  echoed?: string;
}

/** Whether it only shows what is already there, and so cannot be what ran the tests. */
export function showsContents({ role }: CommandPart): boolean {
  return role === "data" || role === "patch";
}

/** Whether it prints to the agent when all goes well. Many runners and builds do so on stderr. */
export function reachesUs(part: CommandPart): boolean {
  if (part.role === "silent") return false;
  return part.stdout.to === "us" || (part.stdout.to === "file" && part.stderr.to === "us" && !showsContents(part));
}

/** Whether the agent asked for exactly these lines: they are data, or it picked them with a filter such as `grep`. */
export function isChosenOutput(part: CommandPart): boolean {
  const { filters, isViaFile = false } = part.stdout;
  const isPicked = filters.some((filter) => filter.keeps === "some");
  return showsContents(part) || isViaFile || isPicked || part.args.includes("--setup-show");
}

/** Whether all these parts do is `echo` or `printf`. That is a program's output like any other, such as a loop's log. */
export function areOnlyEchoes(parts: readonly CommandPart[]): boolean {
  return parts.every((part) => part.echoed !== undefined && part.stdout.filters.length === 0);
}
