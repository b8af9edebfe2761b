/** Looks past programs that only start another one, such as `timeout 60` and `uv run`. */
import type { ProgramCall } from "./model.ts";
import { isKnownProgram } from "./roles.ts";
import { firstOperandIndex, toProgramCall, wordSet } from "./words.ts";

interface Wrapper {
  /** Its options that take the next word as their value. */
  valueOptions: ReadonlySet<string>;
  /** How many operands of its own come before the program: a duration, a container. */
  ownOperands: number;
}

const wrapper = (valueOptions = "", ownOperands = 0): Wrapper => ({ valueOptions: wordSet(valueOptions), ownOperands });

const UV_OPTIONS = "--with --from -p --python --project --directory --package --extra --group --env-file";
const CONTAINER_OPTIONS =
  "-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --platform --entrypoint --mount";

const WRAPPERS = new Map<string, Wrapper>([
  ...["nohup", "command", "exec", "builtin", "setsid", "cross-env", "unbuffer", "caffeinate", "bunx", "pnpx"].map(
    (name) => [name, wrapper()] as const,
  ),
  ...["poetry run", "pipenv run", "pdm run", "hatch run", "rye run", "pipx run", "bundle exec", "composer exec"].map(
    (name) => [name, wrapper()] as const,
  ),
  ...["pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x"].map((name) => [name, wrapper()] as const),
  ["sudo", wrapper("-u -g")],
  ["env", wrapper("-u -C")],
  ["time", wrapper("-f -o")],
  ["nice", wrapper("-n")],
  ["stdbuf", wrapper("-i -o -e")],
  ["timeout", wrapper("-s -k --signal --kill-after", 1)],
  ["gtimeout", wrapper("-s -k --signal --kill-after", 1)],
  ["xargs", wrapper("-n -I -P -L -d -s -a")],
  ["xvfb-run", wrapper("-s -n")],
  ["dotenv", wrapper("-e")],
  ["npx", wrapper("-p --package")],
  ["npm exec", wrapper("-p --package -w")],
  ["c8", wrapper("-r --reporter")],
  ["nyc", wrapper("-r --reporter")],
  ["uv run", wrapper(UV_OPTIONS)],
  ["uvx", wrapper(UV_OPTIONS)],
  ["coverage run", wrapper("--source --rcfile --include --omit")],
  ["conda run", wrapper("-n -p")],
  ["micromamba run", wrapper("-n -p")],
  ["docker exec", wrapper(CONTAINER_OPTIONS, 1)],
  ["docker run", wrapper(CONTAINER_OPTIONS, 1)],
  ["docker compose exec", wrapper(CONTAINER_OPTIONS, 1)],
  ["docker compose run", wrapper(CONTAINER_OPTIONS, 1)],
]);

const PYTHON = /^(?:python|pypy)[\d.]*$|^py$/;
const PYTHON_OPTIONS = wordSet("-W -X");

type Unwrapped = { name: string; inner: string[] } | undefined;

function pastListedWrapper({ program, args }: ProgramCall): Unwrapped {
  for (const verbCount of [0, 1, 2]) {
    const name = [program, ...args.slice(0, verbCount)].join(" ");
    const found = WRAPPERS.get(name);
    if (!found || (name === "command" && /^-[vV]/.test(args[0] ?? ""))) continue;
    const rest = args.slice(verbCount);
    return { name, inner: rest.slice(firstOperandIndex(rest, found.valueOptions) + found.ownOperands) };
  }
  return undefined;
}

/** `python -m pytest`, `php vendor/bin/phpunit`, and `yarn jest`, which names a program where a script could stand. */
function pastLauncher({ program, args }: ProgramCall): Unwrapped {
  const at = firstOperandIndex(args, PYTHON_OPTIONS);
  if (PYTHON.test(program)) return args[at - 1] === "-m" ? { name: "python -m", inner: args.slice(at) } : undefined;
  const isLauncher = /^(?:yarn|pnpm|php|node)$/.test(program) && at === 0;
  return isLauncher && isKnownProgram(toProgramCall(args).program) ? { name: program, inner: args } : undefined;
}

/** Far more than anyone nests. It bounds the work on a command such as `env env env …`. */
const MAX_WRAPPERS = 10;

export function unwrapProgram(words: readonly string[]): ProgramCall & { wrappers: string[] } {
  const wrappers: string[] = [];
  let call = toProgramCall(words);
  while (wrappers.length < MAX_WRAPPERS) {
    const found = pastListedWrapper(call) ?? pastLauncher(call);
    if (!found?.inner.length) break;
    wrappers.push(found.name);
    call = toProgramCall(found.inner);
  }
  return { ...call, wrappers };
}
