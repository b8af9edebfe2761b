/** Parses a shell command into its parts. It reads only the text: no file, no variable and no output. */
import path from "node:path";
import {
  type AndOr,
  type Command,
  type CommandNode,
  type CompoundList,
  type For,
  type If,
  type Pipeline,
  type PipelineNode,
  parse,
  type Statement,
  type WordPart,
} from "unbash";
import { readEchoed } from "./echo.ts";
import { exitsWithFailure, isExitCodePassedOn } from "./exits.ts";
import { readFilter } from "./filters.ts";
import type { CommandPart, Destination, ProgramCall } from "./model.ts";
import { applyRedirects, type Streams } from "./redirects.ts";
import { describeProgram } from "./roles.ts";
import { unwrapProgram } from "./wrappers.ts";

/** The state of one shell process, which its commands change as they run. A subshell gets a copy. */
interface Shell {
  folder: string | undefined;
  isErrexit: boolean;
  isPipefail: boolean;
  /** What becomes of the code that this shell exits with. */
  exit: CommandPart["exit"];
  functions: Map<string, CommandNode | CompoundList>;
}

/** What the syntax around a command decides for it. */
interface Scope extends Streams, Pick<CommandPart, "exit" | "runs" | "wrappers"> {
  shell: Shell;
  /** The shell is testing this command's result, so `set -e` does not apply. */
  isTested: boolean;
  /** Other commands follow this one, so that only `set -e` can keep its exit code. */
  isFollowed: boolean;
  /** How many function calls, `sh -c` scripts and unrolled loops enclose it. */
  depth: number;
  /** The variable of the unrolled loop that encloses it, and its value in this round. */
  round?: { name: string; value: string };
}

const TO_US: Destination = { to: "us", filters: [] };
const TO_PROGRAM: Destination = { to: "program", filters: [] };

/** These bound the work: nested scripts and loops multiply the parts, and a longer command is a pasted file. */
const MAX_DEPTH = 3;
const MAX_UNROLLED_ROUNDS = 10;
const MAX_COMMAND_CHARACTERS = 200_000;

/** With one of these, `make` or a package manager changes its folder first. */
const FOLDER_OPTION = /^(?:-C|--(?:prefix|dir|directory|cwd))$/;

const inSubshell = (scope: Scope): Scope => ({
  ...scope,
  isFollowed: false,
  shell: { ...scope.shell, exit: scope.exit },
});
const asCondition = (scope: Scope): Scope => ({ ...scope, exit: "lost", isTested: true });
const running = (scope: Scope, runs: Scope["runs"]): Scope => (scope.runs === "once" ? { ...scope, runs } : scope);

function beforeOthers(scope: Scope): Scope {
  return { ...scope, isFollowed: true, exit: scope.shell.isErrexit && !scope.isTested ? scope.shell.exit : "lost" };
}

function walkList(statements: readonly Statement[], scope: Scope): CommandPart[] {
  return statements.flatMap(({ command, background }, index) => {
    if (background) return walk(command, inSubshell({ ...scope, exit: "lost", runs: "background" }));
    if (isExitCodePassedOn(statements, index))
      return walk(command, { ...scope, isFollowed: false, exit: scope.shell.exit });
    return walk(command, index === statements.length - 1 ? scope : beforeOthers(scope));
  });
}

/** What becomes of the exit code of the command at `index` of an `&&` and `||` chain. */
function exitInChain({ commands, operators }: AndOr, index: number, scope: Scope): CommandPart["exit"] {
  const nextOr = operators.indexOf("||", index);
  if (nextOr !== -1) return exitsWithFailure(commands[nextOr + 1]) ? scope.shell.exit : "lost";
  // Under `set -e`, only a failure of the chain's last command ends the shell.
  return index < operators.length && scope.isFollowed ? "lost" : scope.exit;
}

function walkChain(chain: AndOr, scope: Scope): CommandPart[] {
  const { commands, operators } = chain;
  const links = commands.map((command, index) => {
    const own = {
      ...scope,
      exit: exitInChain(chain, index, scope),
      isTested: scope.isTested || index < operators.length,
    };
    return walk(command, operators[index - 1] === "||" ? running(own, "fallback") : own);
  });
  let gatesTests = false;
  for (let index = operators.length - 1; index >= 0; index--) {
    gatesTests =
      operators[index] === "&&" && (gatesTests || (links[index + 1] ?? []).some((part) => part.role === "tests"));
    if (gatesTests) links[index] = asGate(commands[index], links[index] ?? []);
  }
  return links.flat();
}

/** Only a simple command's exit code is surely the one that `&&` tests. */
function asGate(node: PipelineNode | undefined, parts: CommandPart[]): CommandPart[] {
  const last = parts.at(-1);
  return node?.type === "Command" && last?.exit === "lost" ? parts.with(-1, { ...last, exit: "gates" }) : parts;
}

const wordsOf = ({ name, args }: Command) =>
  name ? [name.value, ...args.map((word) => (word.type === "Word" ? word.value : word.text))] : [];

/** Where the stage before `node` sends its output, and whether `node` is only a filter on it. */
function inputOf(node: CommandNode, streams: Streams): { input: Destination; isFilter: boolean } {
  if (node.type === "Command") {
    const call = unwrapProgram(wordsOf(node));
    const filter = call.wrappers.includes("xargs") ? undefined : readFilter(call);
    const { stdout } = applyRedirects(streams, node.redirects);
    if (filter) return { input: { ...stdout, filters: [filter, ...stdout.filters] }, isFilter: true };
  }
  return { input: TO_PROGRAM, isFilter: false };
}

/** Goes from the last stage to the first, since each stage's output depends on those after it. */
function walkPipeline({ commands, operators, prefixes }: Pipeline, outer: Scope): CommandPart[] {
  const scope = prefixes.some((prefix) => prefix.type === "Negation") ? asCondition(outer) : outer;
  const stages: CommandPart[][] = [];
  let { stdout, exit } = scope;
  for (const [index, node] of [...commands.entries()].reverse()) {
    const streams = { stdout, stderr: operators[index] === "|&" ? stdout : scope.stderr };
    const { input, isFilter } = inputOf(node, streams);
    if (!isFilter || index === 0) stages.push(walk(node, inSubshell({ ...scope, ...streams, exit })));
    stdout = input;
    if (!scope.shell.isPipefail) exit = "lost";
  }
  return stages.reverse().flat();
}

function walkIf(node: If, scope: Scope): CommandPart[] {
  const branch = running(scope, "branch");
  return [
    ...walk(node.clause, asCondition(scope)),
    ...walk(node.then, branch),
    ...node.elif.flatMap(({ clause, then }) => [...walk(clause, asCondition(branch)), ...walk(then, branch)]),
    ...(node.else ? walk(node.else, branch) : []),
  ];
}

function walkLoop(body: CompoundList, scope: Scope): CommandPart[] {
  return walk(body, { ...beforeOthers(scope), runs: "repeatedly" });
}

/** A short loop over plain words is unrolled, so that its test runs can be counted. */
function walkFor({ name, wordlist = [], body }: For, scope: Scope): CommandPart[] {
  const isPlain = wordlist.every((word) => !/[$`*?[{]/.test(word.text));
  if (!isPlain || wordlist.length === 0 || wordlist.length > MAX_UNROLLED_ROUNDS || scope.depth > 0) {
    return walkLoop(body, scope);
  }
  return wordlist.flatMap(({ value }, index) => {
    const inner = { ...scope, depth: 1, round: { name: name.value, value } };
    return walk(body, index === wordlist.length - 1 ? inner : beforeOthers(inner));
  });
}

/** Applies the options of `set` or of a shell's own command line: `-euo pipefail`, `+e`. */
function setOptions(shell: Shell, args: readonly string[]): void {
  for (const [index, word] of args.entries()) {
    const isOn = (word.startsWith("-") ? word : (args[index - 1] ?? "")).startsWith("-");
    if (/^[-+][a-z]*e[a-z]*$/.test(word)) shell.isErrexit = word.startsWith("-");
    if (word === "errexit") shell.isErrexit = isOn;
    if (word === "pipefail") shell.isPipefail = isOn;
  }
}

function folderAfter({ shell: { folder }, round }: Scope, word: string): string | undefined {
  const target = word.replace(/\$(?:(\w+)|\{(\w+)\})/g, (all, bare, braced) =>
    round && round.name === (bare ?? braced) ? round.value : all,
  );
  if (/^[-~]|[$`*?]/.test(target)) return undefined;
  if (path.posix.isAbsolute(target)) return target;
  return folder === undefined ? undefined : path.posix.join(folder, target);
}

function changeFolder({ program, args }: ProgramCall, scope: Scope): void {
  const target = program === "popd" ? "-" : (args.findLast((word) => word !== "--") ?? "~");
  scope.shell.folder = scope.runs === "once" ? folderAfter(scope, target) : undefined;
}

/** The commands in `$(…)` and `<(…)`. */
function walkSubstitutions(parts: readonly WordPart[] | undefined, scope: Scope): CommandPart[] {
  return (parts ?? []).flatMap((part) => {
    if (part.type === "DoubleQuoted") return walkSubstitutions(part.parts, scope);
    if (part.type !== "CommandExpansion" && part.type !== "ProcessSubstitution") return [];
    return walkList(part.script?.commands ?? [], inSubshell({ ...asCondition(scope), stdout: TO_PROGRAM }));
  });
}

/** A shell's options that take the next word as their value. */
const SHELL_VALUE_OPTION = /^[-+][a-z]*[oO]$|^--(?:rcfile|init-file)$/;

/** The index of a shell's own `-c`, or -1. One that follows a file's name is that file's: `bash ci.sh -c debug`. */
function findScriptOption(args: readonly string[]): number {
  const fileAt = args.findIndex((word, at) => !/^[-+]/.test(word) && !SHELL_VALUE_OPTION.test(args[at - 1] ?? ""));
  return args.findIndex((word, at) => at < fileAt && /^-[a-z]*c[a-z]*$/.test(word));
}

/** The parts of `bash -c SCRIPT`, or undefined for any other call. */
function walkShellScript({ program, args }: ProgramCall, scope: Scope): CommandPart[] | undefined {
  const at = /^(?:ba|z|da)?sh$/.test(program) ? findScriptOption(args) : -1;
  const script = at === -1 ? undefined : args[at + 1];
  if (script === undefined) return undefined;
  const shell = { ...scope.shell, isErrexit: false, isPipefail: false, exit: scope.exit };
  setOptions(shell, args.slice(0, at + 1));
  return walkSource(script, { ...scope, shell, isTested: false, isFollowed: false });
}

function walkSimple(node: Command, outer: Scope): CommandPart[] {
  const { wrappers, ...call } = unwrapProgram(wordsOf(node));
  const scope = { ...outer, ...applyRedirects(outer, node.redirects), wrappers: [...outer.wrappers, ...wrappers] };
  if (scope.depth < MAX_DEPTH) {
    const inner = { ...scope, depth: scope.depth + 1 };
    const body = scope.shell.functions.get(node.name?.value ?? "");
    const inlined = body ? walk(body, inner) : walkShellScript(call, inner);
    if (inlined) return inlined;
  }
  const substituted = [...node.prefix, ...node.args].flatMap((each) => {
    const word = each.type === "Assignment" ? each.value : each;
    return word.type === "Word" ? walkSubstitutions(word.parts, outer) : [];
  });
  const part = { ...partIn(scope, call), echoed: readEchoed(node) };
  if (call.program === "set") setOptions(scope.shell, call.args);
  if (/^(?:cd|pushd|popd)$/.test(call.program)) changeFolder(call, scope);
  return [...substituted, part];
}

function partIn(scope: Scope, call: ProgramCall): CommandPart {
  const { stdout, stderr, exit, runs, wrappers, shell } = scope;
  const described = describeProgram(call);
  const optionAt = described.isScript ? call.args.findIndex((word) => FOLDER_OPTION.test(word)) : -1;
  const folder = optionAt === -1 ? shell.folder : folderAfter(scope, call.args[optionAt + 1] ?? "-");
  const fansOut = described.fansOut || wrappers.includes("xargs");
  return { ...call, ...described, fansOut, wrappers, stdout, stderr, exit, runs, folder };
}

function walk(node: PipelineNode | AndOr | CompoundList, scope: Scope): CommandPart[] {
  switch (node.type) {
    case "Command":
      return walkSimple(node, scope);
    case "Pipeline":
      return walkPipeline(node, scope);
    case "AndOr":
      return walkChain(node, scope);
    case "CompoundList":
      return walkList(node.commands, scope);
    case "BraceGroup":
      return walk(node.body, scope);
    case "Subshell":
      return walk(node.body, inSubshell(scope));
    case "Redirected":
      return walk(node.command, { ...scope, ...applyRedirects(scope, node.redirects) });
    case "If":
      return walkIf(node, scope);
    case "Case":
      return node.items.flatMap((item) => walk(item.body, running(scope, "branch")));
    case "For":
      return walkFor(node, scope);
    case "While":
      return [...walkLoop(node.clause, asCondition(scope)), ...walkLoop(node.body, scope)];
    case "ArithmeticFor":
    case "Select":
      return walkLoop(node.body, scope);
    case "Coproc":
      return walk(node.body, inSubshell({ ...scope, stdout: TO_PROGRAM, exit: "lost", runs: "background" }));
    case "Function":
      scope.shell.functions.set(node.name.value, node.body);
      return [];
    case "TestCommand":
    case "ArithmeticCommand":
      return [];
  }
}

function unknownPart(scope: Scope): CommandPart {
  return { ...partIn(scope, { program: "", args: [] }), role: "unknown" };
}

function walkSource(source: string, scope: Scope): CommandPart[] {
  const script = source.length <= MAX_COMMAND_CHARACTERS ? parse(source) : undefined;
  return script && !script.errors?.length
    ? walkList(script.commands, scope)
    : [unknownPart({ ...scope, exit: "lost" })];
}

/**
 * The parts of a command, in the order in which they run. A command that is absent or does not parse is one `unknown` part.
 * With `caller`, the command is the text of a script that this part runs, and takes over its streams and its exit code.
 */
export function parseCommand(command: string | undefined, caller?: CommandPart): CommandPart[] {
  const { stdout = TO_US, stderr = TO_US, exit = "kept", runs = "once", wrappers = [] } = caller ?? {};
  const folder = caller ? caller.folder : ".";
  const shell = { folder, isErrexit: false, isPipefail: false, exit, functions: new Map() };
  const scope = { stdout, stderr, exit, runs, wrappers, shell, isTested: false, isFollowed: false, depth: 0 };
  return command?.trim() ? walkSource(command, scope) : [unknownPart(scope)];
}
