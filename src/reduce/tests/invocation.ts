/** What the command and its wrappers tell about a run: which lines are theirs, and whether a pipe hid some output. */
import type { Line } from "../../text/lines.ts";
import { anyOf, textAt } from "../scan.ts";

const SCRIPT_BANNER = /^> (?:\S*@\S* )?[\w:.-]+(?: \/.*)?$/;

const WRAPPER_NOISE = anyOf(
  /^(?:yarn (?:run|workspace) v\d|Done in [\d.]+m?s\b|info Visit https:\/\/yarnpkg|error Command failed with exit code)/,
  /^\s?ELIFECYCLE\s+(?:Test|Command) failed/,
  /^npm (?:error|ERR!) (?:Lifecycle script|Test failed|code (?:\d+|ELIFECYCLE)$|errno \d|path |location |command )/,
  /^npm notice\b|^g?make(?:\[\d+\])?: (?:Entering|Leaving) directory/,
  /^\(Use `node --trace-\w+ \.\.\.` to show where/,
);

const RUNNER_CALL =
  /^(?:[A-Z_]+=\S* +)*(?:(?:npx|bunx|cross-env|env|time|nice|c8|nyc|timeout +\S+|(?:uv|poetry|pdm|pipenv|hatch|coverage) +run|pnpm(?: +exec)?|yarn|\S*python[\d.]*|-\S+|[A-Z_]+=\S*) +)*(?:\S*\/)?(?:pytest|unittest|jest|vitest|_?mocha|cargo +(?:\+\S+ +)?(?:test|nextest)|go +test|(?:node|tsx) +(?:\S+ +)*?--test|mvnw?)(?: |$)/;
const SCRIPT_CALL = /^(?:[A-Z_]+=\S* +)*(?:npm|pnpm|yarn) /;
/** Programs that neither run tests nor replay a saved run. */
const OTHER_CALL =
  /^(?:(?:npx|uv run|\S*python[\d.]* -m) +)?(?:git|ls|find|ps|ruff|mypy|flake8|pylint|pyright|black|tsc|eslint|biome|prettier|gofmt|go +(?:vet|build)|cargo +(?:clippy|check|build|fmt))\s/;
const FAN_OUT =
  /(?:^|\s)(?:--workspaces|-ws|--recursive|--no-bail|--keep-going|(?:\S*\/)?(?:tox|nox|lerna|turbo|nx|xargs)|pnpm -r|make -k|yarn workspaces|done)(?![\w./-])/;

export interface Invocation {
  /** The command, and a line for each package script that it ran. */
  command: string;
  /** Nothing but a test runner ran, so whatever precedes the run is that runner's own noise. */
  isRunnerAlone: boolean;
  isWrapperNoise(line: Line): boolean;
}

/** The commands in a list such as `cd app && pytest 2>&1 | tail`, without those that print nothing. */
function printingCommands(command: string): string[] {
  const commands = command.slice(0, 2000).split(/&&|\|\||[;\n]/);
  return commands.map((each) => each.trim()).filter((each) => !/^(?:$|(?:cd|export|source|set|exit|\.) )/.test(each));
}

export function readInvocation(lines: readonly Line[], command = ""): Invocation {
  const banners = new Set<number>();
  const scripts: string[] = [];
  for (const [index, { text, number }] of lines.entries()) {
    const next = lines[index + 1];
    const isNpm = SCRIPT_BANNER.test(text) && textAt(lines, index - 1) === "" && next?.text.startsWith("> ");
    if (!next || !(isNpm || (text.startsWith("yarn run v") && next.text.startsWith("$ ")))) continue;
    banners.add(number).add(next.number);
    scripts.push(next.text.slice(2));
  }
  const commands = [command, ...scripts].flatMap(printingCommands);
  const ran = scripts.length > 0 ? commands.filter((each) => !SCRIPT_CALL.test(each)) : commands;
  return {
    command: [command, ...scripts].join("\n").slice(0, 4000),
    isRunnerAlone: ran.length > 0 && ran.every((each) => RUNNER_CALL.test(each)),
    isWrapperNoise: ({ text, number }) => banners.has(number) || WRAPPER_NOISE.test(text),
  };
}

/** Of a plain list of commands that names its runners, only their own pipes can hide a test. */
function runnerPipelines(command: string): string {
  const commands = printingCommands(command);
  const isPlain = command.length <= 2000 && !/[(){}]|\b(?:done|fi|esac)\b|\\\n/.test(command);
  const isOther = (each: string) => OTHER_CALL.test(each);
  return isPlain && commands.some((each) => RUNNER_CALL.test(each))
    ? commands.filter((each) => !isOther(each)).join("\n")
    : command;
}

/** How many runs a list such as `mocha; jest` starts whether or not the earlier ones pass. */
export function countSureRuns(command: string): number {
  const steps = command.split("\n")[0]?.split(";") ?? [];
  return steps.filter((step) => printingCommands(step.replace(/^[\s({]+/, "")).some((each) => RUNNER_CALL.test(each)))
    .length;
}

/** Whether a command runs the tests of several packages or environments, going on past a failure. */
export function fansOut(command: string): boolean {
  return FAN_OUT.test(command);
}

/** What a pipe may have hidden: the output's `start`, its `end`, or `any` lines at all. */
export function hiddenByPipe(command: string, lineCount: number): "start" | "end" | "any" | undefined {
  let hidden: "start" | undefined;
  for (const [, filter, rest = ""] of runnerPipelines(command).matchAll(
    /(?<!\|)\|&? *(head|tail|[ef]?grep|rg|sed|awk)\b([^\n;&]*)/g,
  )) {
    if (filter === "head" || filter === "tail") {
      const options = rest.split("|")[0] ?? "";
      const isWhole = !/-c|\+|-n *-/.test(options) && lineCount < Number(/\d+/.exec(options)?.[0] ?? 10);
      if (filter === "head" && !isWhole) return "end";
      if (!isWhole) hidden = "start";
      continue;
    }
    const keepsFailures = /fail|test result/i.test(rest) !== /(?:^| )-\w*v/.test(rest);
    if (filter === "sed" || filter === "awk" || !keepsFailures) return "any";
  }
  return hidden;
}
