// What the command model knows of single programs: what they print, what starts them, and whether they fan out.
import { expect, test } from "vitest";
import { parseCommand } from "../../src/command/parse.ts";

/** Each case is a list of commands with `;` between them. Gives those for which `read` is not `expected`. */
const exceptions = (commands, read, expected) =>
  commands.split("; ").filter((command) => read(parseCommand(command)[0]) !== expected);

test.for([
  ["silent", "A=1; git add -p; sed -Ei s/a/b/ f; sed --in-place=.bak s/a/b/ f; perl -pi -e 1 f"],
  ["data", "sed -n /a-i/p f; sed --posix p f; sed s/--in-place// f; grep -i a f; ls -exec pytest"],
  ["data", "find pytest; find . -exec cat {} +; find . -name -executable pytest; find . -name no-exec pytest"],
  ["unknown", "find . -exec pytest {} +; find -execdir jest {} +; perl a.pl; perldoc -i; superl -i"],
  ["patch", "diff a b; git diff; git show HEAD; git diff :/src; git diff main:; git -c a.b=c --git-dir x diff"],
  ["patch", "git log --patch; git stash show -p; git diff-tree -p HEAD; git format-patch --stdout -1"],
  ["data", "git; git log -3; git format-patch -p -1; git reflog -p; git log-tree -p; git show a main:b.ts; git status"],
  ["log", "git fetch -p; git commit -m test; gcc a.c; eslint .; cmake --build out; cmake test"],
  [
    "data",
    "jest --listTests; go test -list=Cart; pytest -q -h; node -v; ctest -N; ctest -R a -N; make -n; gmake all -n",
  ],
  ["data", "ninja -t targets; ninja -C out -t targets; npm pack; cargo nextest list"],
  ["tests", "pytest -h db; pytest -v; pytest -k a -V; pytest -Vx; ctest -NX"],
  ["tests", "tsx --test; python app/manage.py test; ruby -v2 a_test.rb; ruby test/test_cart.rb; elixir a_test.exs"],
  ["tests", "cmake --build out --target test; ./unit --verbose --gtest_filter=A"],
  ["unknown", "nodemon --test; ts-node --test; python manage.py migrate; python unmanage.py test; ./a manage.pyc test"],
  [
    "unknown",
    "python manage.pyc test; ./run test; ruby app.rb; ruby a_test.rb.bak; ruby test_a.rbs; ./run --build test",
  ],
  ["unknown", "jruby-lint a_test.rb; rubyfmt a_test.rb; lint-ruby a_test.rb"],
  ["tests", "npm t; cargo nextest run; dotnet test -c Release; npm --prefix build test"],
  ["data", "gh run list; gh pr checks; gh pr diff; docker ps"],
  ["log", "go get x; kubectl logs api; pip install pytest"],
  ["unknown", "go; gh pr review; gh pr viewed; gh pr merge; docker volume list; kubectl apply"],
  ["tests", "make lint test; make e2e; just spec; rake specs:unit; yarn unit.tests; nx run-many --targets=test; nox"],
  ["tests", "gradle unitTests; just t; npm run test -- build; make test-install; make unit-test-all"],
  [
    "log",
    "npm run test:build; npm run build -- test; npm run typecheck; npm run lint:css; make -j 4; gmake; mvn verify",
  ],
  ["log", "./mvnw verify; gradle run; ninja docs; just build lint"],
  ["unknown", "npm run latest; npm run testify; npm run rebuild; npm run builder; make build deploy; just; yarn"],
  ["unknown", "just start; just tag; gradle2 run; npm run myTestbed; make 2d; make x86; make run"],
])("%s: %s", ([role, commands]) => {
  expect(exceptions(commands, (part) => part.role, role)).toEqual([]);
});

test.for([
  [true, "npm test; npm run test; make test; bun run test; composer test"],
  [false, "pytest; go test; bun test; mvn test; ./mvnw test; gradle test; ./gradlew test"],
])("runs commands that are defined elsewhere, %s: %s", ([isScript, commands]) => {
  expect(exceptions(commands, (part) => part.isScript, isScript)).toEqual([]);
});

test.for([
  [
    true,
    "tox; turbo test; npm test -ws; npm test --workspace=a --workspace=b; pnpm test --filter a; bun run -F a test",
  ],
  [true, "pnpm --silent -r test; yarn workspaces foreach run test; dotnet test; dotnet test All.sln; mix test"],
  [true, "make -i; gmake test -j; make -C app -j16 test; docker compose -f ci.yml up; docker-compose up"],
  [false, "pnpm test; yarn workspace a test; dotnet test -v q App.csproj; dotnet test a.dll; mix test test/a_test.exs"],
  [false, "make -s test; docker compose build; detox test; ./each npm test -ws; ./each pnpm -r test; cmake -j2"],
  [false, "./each yarn workspaces list; ./each dotnet test; ./each mix test; ./each docker compose up"],
])("fans out, %s: %s", ([fansOut, commands]) => {
  expect(exceptions(commands, (part) => part.fansOut, fansOut)).toEqual([]);
});

test.for([
  ...["nohup", "command", "exec", "builtin", "setsid", "cross-env", "unbuffer", "caffeinate", "bunx", "pnpx"],
  ...["poetry", "pipenv", "pdm", "hatch", "rye", "pipx"].map((tool) => `${tool} run`),
  ...["bundle exec", "composer exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x", "node", "python -m"],
])("%s starts the program that follows it", (wrapper) => {
  expect(parseCommand(`${wrapper} pytest -q`)).toMatchObject([
    { wrappers: [wrapper], program: "pytest", args: ["-q"] },
  ]);
});

test.for([
  ["sudo -u ci", "sudo"],
  ["env -u HOME CI_JOB=1", "env"],
  ["/usr/bin/time -o times", "time"],
  ["nice -n 5", "nice"],
  ["stdbuf -o L", "stdbuf"],
  ["gtimeout -s KILL 60", "gtimeout"],
  ["xvfb-run -n 99", "xvfb-run"],
  ["dotenv -e ci.vars", "dotenv"],
  ["npx -p tools", "npx"],
  ["npm exec -w api", "npm exec"],
  ["c8 -r text", "c8"],
  ["nyc -r text", "nyc"],
  ["uvx --from tools", "uvx"],
  ["coverage run --source app", "coverage run"],
  ["conda run -n ci", "conda run"],
  ["micromamba run -n ci", "micromamba run"],
  ["docker exec -u ci api", "docker exec"],
  ["docker run -v a:b my-image", "docker run"],
  ["docker compose exec api", "docker compose exec"],
  ["command -p", "command"],
  ["nohup -v", "nohup"],
  ["python3.12 -X dev -m", "python -m"],
  ["py -m", "python -m"],
])("the arguments of %s are its own", ([words, wrapper]) => {
  expect(parseCommand(`${words} pytest`)).toMatchObject([{ wrappers: [wrapper], program: "pytest", args: [] }]);
});

test.for([
  ["env", "env"],
  ["sudo -v", "sudo"],
  ["python -u pytest", "python"],
  ["ipython -m pytest", "ipython"],
  ["python-config -m pytest", "python-config"],
  ["pylint -m pytest", "pylint"],
  ["yarn build", "yarn"],
  ["yarn turbo", "turbo"],
  ["yarn nx:reset", "yarn"],
  ["yarn lynx", "yarn"],
  ["nodemon jest", "nodemon"],
  ["ts-node jest", "ts-node"],
  ["node --require=./jest app.js", "node"],
  ["'bin\\jest.cmd'", "jest"],
  ["a.batch", "a.batch"],
])("the program of %s is %s", ([command, program]) => {
  expect(parseCommand(command)).toMatchObject([{ program }]);
});
