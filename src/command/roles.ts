/**
 * What each known program prints. A program that is missing here is `unknown`, and is judged by its output:
 * a test runner needs no row to be recognised.
 */
import type { CommandPart, PartRole, ProgramCall } from "./model.ts";
import { operandsOf, wordSet } from "./words.ts";

const SILENT = wordSet(`cd pushd popd export unset set shopt source . rm mkdir rmdir touch cp mv ln chmod chown sleep
  wait kill pkill true : exit return break continue test [ trap read local declare shift umask ulimit`);
const DATA = wordSet(`echo printf cat tac nl bat batcat head tail less more sed awk gawk cut paste join sort uniq tr rev
  fold column comm seq wc grep egrep fgrep zgrep rg ag ack ast-grep jq yq xmllint zcat bzcat xzcat tee ls tree find fd
  fdfind stat file du df pwd which command type env printenv ps pgrep lsof cmp xxd od hexdump strings base64 nm
  objdump readelf man sqlite3 psql mysql duckdb redis-cli thresh date whoami id uname hostname nproc basename dirname
  realpath readlink mktemp md5sum shasum sha1sum sha256sum json.tool get-content get-childitem select-string findstr dir`);
/** Programs that a package manager may start by name, as in `yarn tsc`. */
const LINTERS = wordSet(`tsc eslint biome prettier oxlint stylelint ruff mypy flake8 pylint pyright black isort gofmt
  golangci-lint staticcheck rubocop shellcheck`);
const LOG = wordSet("cmake meson gcc g++ cc c++ clang clang++ javac rustc apt apt-get wget journalctl");
const RUNNERS = wordSet("pytest py.test unittest jest vitest mocha _mocha ava tap tape rspec phpunit pest ctest prove");

/** These take a verb, which says what they print. */
const VERB_TOOLS = wordSet(`npm pnpm yarn bun deno pip pip3 uv poetry conda mamba micromamba cargo go docker
  docker-compose kubectl gh dotnet mix composer bundle rails playwright swift bazel`);
const TEST_VERBS = wordSet("test t nextest vstest");
const LOG_VERBS = wordSet("install i ci add create update upgrade sync build check clippy vet fmt get pull push logs");
const DATA_VERBS = wordSet(
  "ls list view info show why explain freeze tree metadata doc env inspect ps images describe api version help",
);

/** These run named scripts or targets. The names say what they print. */
const TASK_RUNNERS = wordSet("make gmake ninja just task mise rake turbo nx lerna mvn mvnw gradle gradlew tox nox");
const PACKAGE_MANAGERS = wordSet("npm pnpm yarn bun composer");
const TASK_VALUE_OPTIONS = wordSet(
  "-C -f -F -w -x -p -pl --filter --workspace --directory --prefix --dir --cwd --scope --projects",
);
const TASK_VERBS = wordSet("run run-script run-many affected workspaces foreach recursive");
const TEST_TASK = /(?:^|[:_.,-])(?:tests?|specs?|e2e|pytest|jest|vitest)(?:$|[:_.,-])|[a-z]Tests?$|^t$/;
const LOG_TASK =
  /(?:^|:)(?:build|compile|assemble|package|install|all|clean|lint|fmt|format|type-?check|tsc|vet)(?:$|[:_.-])/;

/** With one of these, a program lists what it has and runs nothing. */
const LISTING_OPTIONS = wordSet(`--help --version --collect-only --collectonly --co --fixtures --fixtures-per-test
  --markers --setup-plan --setup-only --cache-show --listTests --showConfig --list -list --list-tests --list-suites
  --gtest_list_tests --show-only --dry-run --just-print`);
const LISTING_CALL =
  /^(?:\S+ -V|(?:node|npm|pnpm|yarn|ruby|php) -v|ctest(?: .*)? -N|(?:g?make|ninja)(?: .*)? -n|ninja(?: .*)? -t|npm pack|vitest list|cargo nextest list)(?: |$)/;

const GIT_LOG_VERBS = wordSet("clone fetch pull push gc submodule lfs commit merge rebase bisect");
const GIT_VALUE_OPTIONS = wordSet("-C -c --git-dir --work-tree");

/** Each is matched against the call, with a space after its last word. */
const FAN_OUT_CALLS = [
  /^(?:tox|nox|lerna|turbo|nx|concurrently) /,
  /^npm .*(?:--workspaces|-ws|(?:-w|--workspace)\b.* (?:-w|--workspace))\b/,
  /^(?:pnpm|bun) (?:.* )?(?:-r|--recursive|--filter|-F|recursive)\b/,
  /^yarn workspaces /,
  /^dotnet test (?!.*\.(?:[a-z]{2}proj|dll) )/,
  /^mix test (?!.*\.exs\b)/,
  /^g?make (?:.* )?(?:-[ki]|-j\d*|--keep-going|--ignore-errors) /,
  /^docker[ -]compose .*\bup /,
];

type RoleRule = (call: ProgramCall) => PartRole | undefined;

function listingRole({ program, args }: ProgramCall): PartRole | undefined {
  // `-h` with a value names a host.
  const isListing = args.some((word) => LISTING_OPTIONS.has(word) || word.startsWith("-list=")) || args.at(-1) === "-h";
  return isListing || LISTING_CALL.test([program, ...args.slice(0, 20)].join(" ")) ? "data" : undefined;
}

function fileToolRole({ program, args }: ProgramCall): PartRole | undefined {
  if (program === "" || SILENT.has(program)) return "silent";
  if (/^(?:sed|perl)$/.test(program) && args.some((word) => /^-[a-zA-Z]{0,2}i|^--in-place/.test(word))) return "silent";
  const executed = program === "find" ? args.findIndex((word) => /^-exec(?:dir)?$/.test(word)) : -1;
  if (executed !== -1 && RUNNERS.has(args[executed + 1] ?? "")) return "unknown";
  if (program === "diff") return "patch";
  return DATA.has(program) ? "data" : undefined;
}

const isPatchListing = (verb: string, args: readonly string[]) =>
  /^(?:log|stash|diff-tree)$/.test(verb) && args.some((word) => word === "-p" || word === "--patch");

function gitRole({ program, args }: ProgramCall): PartRole | undefined {
  if (program !== "git") return undefined;
  const [verb = "", ...operands] = operandsOf(args, GIT_VALUE_OPTIONS);
  // `git show HEAD:yarn.lock` prints a file.
  if (verb === "diff" || verb === "show") return operands.some((word) => /^[^:]+:./.test(word)) ? "data" : "patch";
  if (verb === "format-patch" ? args.includes("--stdout") : isPatchListing(verb, args)) return "patch";
  if (verb === "add") return "silent";
  return GIT_LOG_VERBS.has(verb) ? "log" : "data";
}

function runnerRole({ program, args }: ProgramCall): PartRole | undefined {
  const isRunner =
    RUNNERS.has(program) ||
    (/^(?:node|tsx)$/.test(program) && args.includes("--test")) ||
    (/(?:^|\/)manage\.py$/.test(args[0] ?? "") && args[1] === "test") ||
    (/^(?:ruby|elixir)$/.test(program) && args.some((word) => /_test\.(?:rb|exs)$|\btest_\w+\.rb$/.test(word))) ||
    (program === "cmake" && args.includes("--build") && args.includes("test")) ||
    args.some((word) => word.startsWith("--gtest_"));
  return isRunner ? "tests" : undefined;
}

function verbRole({ program, args }: ProgramCall): PartRole | undefined {
  if (!VERB_TOOLS.has(program)) return undefined;
  const [verb = "", object = ""] = operandsOf(args, TASK_VALUE_OPTIONS);
  if (TEST_VERBS.has(verb))
    return args.includes("--no-run") || (program === "go" && args.includes("-c")) ? "log" : "tests";
  if (DATA_VERBS.has(verb) || (program === "kubectl" && verb === "get")) return "data";
  if (program === "gh" && /^(?:view|list|diff|checks|status)$/.test(object)) return "data";
  return LOG_VERBS.has(verb) ? "log" : undefined;
}

function taskRole({ program, args }: ProgramCall): PartRole | undefined {
  if (!TASK_RUNNERS.has(program) && !PACKAGE_MANAGERS.has(program)) return undefined;
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const named = own.map((word) => word.replace(/^--targets?=/, ""));
  const names = operandsOf(named, TASK_VALUE_OPTIONS).filter((word) => !/^\d+$/.test(word));
  const tasks = names.filter((word) => !TASK_VERBS.has(word));
  const isTests = tasks.some((task) => TEST_TASK.test(task) && !LOG_TASK.test(task));
  if (isTests || (/^[tn]ox$/.test(program) && tasks.length === 0)) return "tests";
  if (/^(?:mvnw?|gradlew?|ninja)$/.test(program) || (/make$/.test(program) && names.length === 0)) return "log";
  return tasks.length > 0 && tasks.every((task) => LOG_TASK.test(task)) ? "log" : "unknown";
}

const logRole: RoleRule = ({ program }) => (LOG.has(program) || LINTERS.has(program) ? "log" : undefined);

/** The first rule that answers decides. */
const ROLE_RULES: readonly RoleRule[] = [fileToolRole, gitRole, listingRole, runnerRole, verbRole, taskRole, logRole];

export function describeProgram(call: ProgramCall): Pick<CommandPart, "role" | "isScript" | "fansOut"> {
  const { program, args } = call;
  let role: PartRole | undefined;
  for (const rule of ROLE_RULES) role ??= rule(call);
  const text = `${[program, ...args].join(" ").slice(0, 500)} `;
  const isOwnRunner = /^(?:mvnw?|gradlew?)$/.test(program) || (program === "bun" && args[0] === "test");
  return {
    role: role ?? "unknown",
    isScript: (TASK_RUNNERS.has(program) || PACKAGE_MANAGERS.has(program)) && !isOwnRunner,
    fansOut: FAN_OUT_CALLS.some((pattern) => pattern.test(text)),
  };
}

/** Whether a word after `yarn` or `node` names a program, rather than one of the project's scripts. */
export function isKnownProgram(program: string): boolean {
  return RUNNERS.has(program) || LINTERS.has(program) || /^(?:turbo|nx|lerna|playwright)$/.test(program);
}

/** Every program that a rule above can take for a test runner. The last six are those of `runnerRole`. */
const TESTING_PROGRAMS = [
  ...RUNNERS,
  ...VERB_TOOLS,
  ...TASK_RUNNERS,
  ...wordSet("node tsx ruby elixir cmake manage.py"),
];
const TESTING_WORD = new RegExp(`(?<![\\w.-])(?:${TESTING_PROGRAMS.join("|")})(?![\\w/:-])|--gtest_`);

/**
 * A quick look at a line of output, to spare parsing the many that cannot be a call of a test runner.
 * Case matters, since a runner's own banner is no call: `TAP version 13`, `PHPUnit 11.5`.
 */
export function mayCallRunner(text: string): boolean {
  return TESTING_WORD.test(text);
}
