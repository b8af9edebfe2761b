/** Reads a shell command to tell what sort of output it gives. The output's own look is `data.ts`'s job. */
import { parse } from "unbash";

export type CommandKind =
  /** Contents that the agent asked to see: files, search hits, listings. */
  | "data"
  /** `git diff` or `git show`. */
  | "patch"
  /** A program's output, of which the agent picked the lines through a pipe. */
  | "filtered"
  /** Data and a program's output, one after the other. */
  | "mixed"
  /** Builds, installers and service logs. */
  | "log"
  | "unknown";

const words = (list: string) => new Set(list.split(" "));

/** They print nothing, or only what the command itself spells out. */
const QUIET = words(
  "cd pushd popd export unset set source . rm mkdir rmdir touch cp mv ln chmod chown sleep wait kill true false : exit test [ echo printf trap read local shift umask ulimit",
);
const DATA = words(
  "cat tac nl bat batcat head tail less more sed awk gawk cut paste join sort uniq tr rev fold column comm seq wc grep egrep fgrep zgrep rg ag ack ast-grep jq yq xmllint zcat bzcat xzcat ls tree find fd fdfind stat file du df pwd which type env printenv ps diff cmp xxd od hexdump strings base64 nm objdump readelf man sqlite3 psql mysql duckdb redis-cli thresh get-content get-childitem select-string findstr dir",
);
const PASS_THROUGH = words("head tail tee cat less more ts");
const LOG = words(
  "make gmake ninja cmake meson bazel gcc g++ cc c++ clang clang++ javac rustc tsc eslint ruff mypy mvn mvnw gradle gradlew apt apt-get wget journalctl",
);
const PACKAGE_TOOLS = words("npm pnpm yarn bun pip pip3 uv poetry conda mamba micromamba cargo go docker kubectl gh");
const LOG_VERBS = words("install i ci add create update upgrade sync build check clippy vet get pull push logs");
const DATA_VERBS = words(
  "ls list view info show why explain freeze tree metadata doc env inspect ps images describe api",
);
const GIT_LOG_VERBS = words("clone fetch pull push gc submodule lfs commit merge rebase bisect");
/** With one of these, a program lists what it has and runs nothing. */
const LISTING_OPTIONS = words(
  "--help --collect-only --co --fixtures --markers --listTests --showConfig --list -list json.tool",
);
/** They run the command that follows their own options. */
const WRAPPERS = words("sudo time nice nohup env command exec timeout xargs stdbuf npx");

type Part = Exclude<CommandKind, "filtered" | "mixed"> | "quiet";
type Node = Record<string, unknown>;

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null;
const listOf = (value: unknown): Node[] => (Array.isArray(value) ? value.filter(isNode) : []);
const programOf = (word = "") => (word.split(/[\\/]/).at(-1) ?? "").toLowerCase().replace(/\.(?:exe|cmd)$/, "");

/** The program and its arguments, past any wrappers. */
function wordsOf(command: Node): string[] {
  const all = listOf([command.name, ...listOf(command.suffix)]).filter((word) => word.type === "Word");
  let rest = all.map((word) => String(word.value));
  while (WRAPPERS.has(programOf(rest[0]))) {
    const next = rest.findIndex((word, index) => index > 0 && !/^(?:-|\d|\w+=|\{\}$)/.test(word));
    if (next === -1) break;
    rest = rest.slice(next);
  }
  return rest;
}

/** `-h` with a value names a host. */
const asksForHelp = (args: readonly string[]) => args.at(-1) === "-h" || args[0] === "help";

function gitPart(args: readonly string[]): Part {
  const verb = args.find((word, index) => !word.startsWith("-") && !/^-[Cc]$/.test(args[index - 1] ?? "")) ?? "";
  if (verb === "diff" || verb === "show") return args.some((word) => /^[^-][^:]*:./.test(word)) ? "data" : "patch";
  return GIT_LOG_VERBS.has(verb) ? "log" : verb === "add" ? "quiet" : "data";
}

function partsOfCommand(command: Node, depth: number): CommandKind[] {
  const [name, ...args] = wordsOf(command);
  const program = programOf(name);
  const isSilenced = listOf(command.suffix).some(
    (each) => /^>>?$/.test(String(each.operator)) && !(isNode(each.descriptor) && each.descriptor.value !== 1),
  );
  const script = /^(?:ba|z|da)?sh$/.test(program) && /^-\w*c$/.test(args[0] ?? "") ? args[1] : undefined;
  if (script !== undefined && depth < 3) return partsOf({ ...parse(script) }, depth + 1);

  const verb = args.find((word) => !word.startsWith("-")) ?? "";
  let part: Part = "unknown";
  if (name === undefined || QUIET.has(program)) part = "quiet";
  else if (DATA.has(program)) part = "data";
  else if (args.some((word) => LISTING_OPTIONS.has(word)) || asksForHelp(args)) part = "data";
  else if (program === "git") part = gitPart(args);
  else if (PACKAGE_TOOLS.has(program) && (DATA_VERBS.has(verb) || `${program} ${verb}` === "kubectl get"))
    part = "data";
  else if (LOG.has(program) || (PACKAGE_TOOLS.has(program) && LOG_VERBS.has(verb))) part = "log";
  const isQuiet = isSilenced && (part === "data" || part === "patch");
  return part === "quiet" || isQuiet ? [] : [part];
}

function partsOf(node: Node, depth: number): CommandKind[] {
  if (node.type === "Command") return partsOfCommand(node, depth);
  if (node.type === "Word") return [];
  if (node.type !== "Pipeline") {
    return Object.values(node).flatMap((child) => listOf([child].flat()).flatMap((each) => partsOf(each, depth)));
  }
  let parts: CommandKind[] = [];
  for (const stage of listOf(node.commands)) {
    const own = partsOf(stage, depth);
    if (parts.length > 0 && PASS_THROUGH.has(programOf(wordsOf(stage)[0]))) continue;
    const isFilter = own[0] === "data" && parts.some((part) => part !== "data" && part !== "patch");
    parts = isFilter ? ["filtered"] : own;
  }
  return parts;
}

/** Longer commands are scripts or here-documents, whose output could be anything. */
const MAX_COMMAND_CHARACTERS = 50_000;

export function kindOfCommand(command: string | undefined): CommandKind {
  if (command === undefined || command.length > MAX_COMMAND_CHARACTERS) return "unknown";
  const parts = new Set(partsOf({ ...parse(command) }, 0));
  const isChosen = parts.has("data") || parts.has("patch") || parts.has("filtered");
  if (parts.has("log") || parts.has("unknown")) return isChosen ? "mixed" : parts.has("unknown") ? "unknown" : "log";
  if (parts.has("filtered")) return "filtered";
  return parts.has("patch") ? "patch" : parts.has("data") ? "data" : "unknown";
}
