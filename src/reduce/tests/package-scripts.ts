/** Reads the banners that npm, pnpm and yarn print before a script, which tell what `npm test` really ran. */
import type { CommandPart } from "../../command/model.ts";
import { parseCommand } from "../../command/parse.ts";
import { mayCallRunner } from "../../command/roles.ts";
import type { Line } from "../../text/lines.ts";
import type { OutputContext } from "../context.ts";
import { anyOf, textAt } from "../scan.ts";

/** `> shop@1.0.0 test`, to which pnpm adds the package's folder. */
const NPM_BANNER = /^> (?:(\S*)@\S* )?([\w:.-]+)(?: (\/.*|[A-Z]:\\.*))?$/;

const WRAPPER_NOISE = anyOf(
  /^(?:yarn (?:run|workspace) v\d|Done in [\d.]+m?s\b|info Visit https:\/\/yarnpkg|error Command failed with exit code)/,
  /^\s?ELIFECYCLE\s+(?:Test|Command) failed/,
  /^npm (?:error|ERR!) (?:Lifecycle script|Test failed|code (?:\d+|ELIFECYCLE)$|errno \d|path |location |workspace |command )/,
  /^npm notice\b|^g?make(?:\[\d+\])?: (?:Entering|Leaving) directory/,
  /^\(Use `node --trace-\w+ \.\.\.` to show where/,
);

export interface ScriptBanner {
  /** The index of the banner's first line. The second holds the script's text. */
  index: number;
  packageName?: string;
  folder?: string;
  /** Yarn does not print it. */
  name?: string;
  text: string;
}

function bannerAt(lines: readonly Line[], index: number): ScriptBanner | undefined {
  const [first, second] = [textAt(lines, index), textAt(lines, index + 1)];
  if (first.startsWith("yarn run v") && second.startsWith("$ ")) return { index, text: second.slice(2) };
  const match = second.startsWith("> ") ? NPM_BANNER.exec(first) : null;
  // Without a package's name, only the empty line above tells a banner from quoted text.
  if (!match || (match[1] === undefined && textAt(lines, index - 1).trim() !== "")) return undefined;
  return { index, packageName: match[1], name: match[2], folder: match[3], text: second.slice(2) };
}

export function findBanners(lines: readonly Line[]): ScriptBanner[] {
  return lines.flatMap((_, index) => bannerAt(lines, index) ?? []);
}

/** Gives a test for the lines that a package manager or `make` prints around every script. */
export function wrapperNoiseIn(lines: readonly Line[], banners: readonly ScriptBanner[]): (line: Line) => boolean {
  const numbers = new Set(banners.flatMap(({ index }) => [lines[index]?.number, lines[index + 1]?.number]));
  return ({ text, number }) => numbers.has(number) || WRAPPER_NOISE.test(text);
}

function callsScript({ program, args, fansOut }: CommandPart, { name }: ScriptBanner): boolean {
  if (fansOut || !/^(?:npm|pnpm|yarn)$/.test(program)) return false;
  return name === undefined || args.includes(name) || (name === "test" && args[0] === "t");
}

/** The parts of a script's text. In a test script that names no known runner, the last unknown program is the runner. */
export function parseScript(text: string, caller: CommandPart): CommandPart[] {
  const parts = parseCommand(text, caller);
  const at = parts.findLastIndex((part) => part.role === "unknown" && part.stdout.to !== "program");
  const part = parts[at];
  if (!part || caller.role !== "tests" || parts.some((each) => each.role === "tests")) return parts;
  return parts.with(at, { ...part, role: "tests", isScript: true });
}

/** Replaces each call of a package script with the parts of that script, where its banner was printed. */
export function expandScripts(parts: readonly CommandPart[], banners: readonly ScriptBanner[]): CommandPart[] {
  const expanded = [...parts];
  let from = 0;
  for (const banner of banners) {
    const at = expanded.findIndex((part, index) => index >= from && callsScript(part, banner));
    const caller = expanded[at];
    if (!caller) continue;
    expanded.splice(at, 1, ...parseScript(banner.text, caller));
    from = at;
  }
  return expanded;
}

/** Scripts call scripts, and may call themselves. */
const MAX_SCRIPT_DEPTH = 3;

/** Whether a package script, by its text on disk, goes on after a failure: `npm test --workspaces`, `mocha; jest`. */
function goesOnAfterFailure(part: CommandPart, context: OutputContext, depth = 0): boolean {
  const { program, args, folder } = part;
  const name = args.find((word) => !/^(?:-|run$|run-script$)/.test(word));
  if (!/^(?:npm|pnpm|yarn)$/.test(program) || name === undefined || folder === undefined || depth === MAX_SCRIPT_DEPTH)
    return false;
  const text = context.readScript?.(folder, name === "t" ? "test" : name);
  const inner = text === undefined ? [] : parseScript(text, { ...part, exit: "kept" });
  const isLostRun = (each: CommandPart) => each.role === "tests" && each.exit === "lost";
  return inner.some((each) => each.fansOut || isLostRun(each) || goesOnAfterFailure(each, context, depth + 1));
}

/** `npm test | tail` cuts off the banner that would tell whether the last summary speaks for the whole script. */
export function markHiddenFanOut(part: CommandPart, context: OutputContext): CommandPart {
  const isCut = part.exit === "lost" && part.stdout.filters.length > 0;
  return isCut && part.role === "tests" && goesOnAfterFailure(part, context) ? { ...part, fansOut: true } : part;
}

/** `make` and `just` print a recipe's line as it is. Bun puts `$` before it, and mise the task's name too. */
const ECHOED_RECIPE = /^(?:(?:\[\S+\] )?\$ )?([\w./({].{0,500})$/;
const ECHOING_PROGRAM = /^(?:g?make|just|mise|bun)$/;

/** The calls of test runners that a task runner printed. Their flags tell what the command asked to see. */
export function findEchoedRunners(lines: readonly Line[], parts: readonly CommandPart[]): CommandPart[] {
  if (!parts.some((part) => part.isScript && ECHOING_PROGRAM.test(part.program))) return [];
  return lines.flatMap(({ text }) => {
    const recipe = ECHOED_RECIPE.exec(text)?.[1];
    if (recipe === undefined || !mayCallRunner(recipe)) return [];
    return parseCommand(recipe).filter((part) => part.role === "tests" && !part.isScript);
  });
}
