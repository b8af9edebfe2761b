// The command model: what a command's text alone says about each program in it.
import { expect, test } from "vitest";
import { parseCommand } from "../../src/command/parse.ts";

const describeParts = (command, word) => parseCommand(command).map(word).join(", ");
const partNamed = (command, program) => parseCommand(command).find((part) => part.program === program);

test.for([
  ["cd app && sed -n 1,50p build.log", "cd silent, sed data"],
  ["sed -i s/a/b/ x.py", "sed silent"],
  ["for f in *.py; do echo $f; cat $f; done", "echo data, cat data"],
  ["find . -name '*.ts' | xargs -n 1 grep -n error", "find data, grep data"],
  ["bash -lc 'git -C app log -p'", "git patch"],
  [
    "git show HEAD:yarn.lock; git --no-pager diff | head -100; git add .; git push",
    "git data, git patch, git silent, git log",
  ],
  ["CI=1 timeout -k 5 60 npm install 2>&1 | tail -40", "npm log"],
  ["cat > a.py <<EOF\npytest\nEOF\npython a.py", "cat data, python unknown"],
  ["uv run --with rich python -W error -m pytest -q", "pytest tests"],
  ["C:/tools/PyTest.EXE", "pytest tests"],
  ["docker compose run --rm -e A=1 api bundle exec rspec", "rspec tests"],
  ["yarn jest; pnpm tsc; php vendor/bin/phpunit", "jest tests, tsc log, phpunit tests"],
  ["cargo +nightly test; cargo test --no-run; go test -c; go vet", "cargo tests, cargo log, go log, go log"],
  ["npm run test:unit; npm run build; npm run check; npm ls", "npm tests, npm log, npm unknown, npm data"],
  ["make; make -C test all; make -j 4 test; make run", "make log, make log, make tests, make unknown"],
  ["mise run test:ci; just lint; tox; nox -s docs", "mise tests, just log, tox tests, nox unknown"],
  ["./gradlew build -x test; ./gradlew :api:integrationTest", "gradlew log, gradlew tests"],
  ["npx nx run-many --target=test; pnpm --filter test-utils build", "nx tests, pnpm log"],
  ["pytest --setup-plan; python3 -V; vitest list; go test -list .", "pytest data, python3 data, vitest data, go data"],
  ["node --test; node app.js; python manage.py test", "node tests, node unknown, python tests"],
  ["gh pr view 3; kubectl get pods; command -v go", "gh data, kubectl data, command data"],
  ["run() { pytest $1; }; run a; run b", "pytest tests, pytest tests"],
  ["for d in a b; do pytest $d; done", "pytest tests, pytest tests"],
  ["echo 'unclosed", " unknown"],
  [undefined, " unknown"],
  [" ", " unknown"],
  ["[[ -f a ]] && (( n > 1 ))", ""],
  ['A=$(a) diff <(b) "$(c) $x"', "a unknown, b unknown, c unknown, diff patch"],
  ["declare list=(a b)", "declare silent"],
  ["cat log | tail", "cat data"],
  ["bash -euo pipefail -c a; bash +O extglob --rcfile rc -c b", "a unknown, b unknown"],
  ["bash ci.sh -c test; sh -x ci.sh -c test", "bash unknown, sh unknown"],
  ["sh -c a; zsh -xc b; dash -ce c", "a unknown, b unknown, c unknown"],
  [
    "bash a.sh; bash -c; ssh -c a; shc -c a; bash --rcfile a b; bash -c1 a",
    "bash unknown, bash unknown, ssh unknown, shc unknown, bash unknown, bash unknown",
  ],
])("the roles in %s", ([command, roles]) => {
  expect(describeParts(command, (part) => `${part.program} ${part.role}`)).toBe(roles);
});

test.for([
  ["a && b", "kept, kept"],
  ["a; b", "lost, kept"],
  ["a\nb", "lost, kept"],
  ["a || b", "lost, kept"],
  ["a && b || c", "lost, lost, kept"],
  ["a || b && c", "lost, kept, kept"],
  ["a | tail", "lost"],
  ["a &", "lost"],
  ["! a", "lost"],
  ["time a", "kept"],
  ["(a; b) && c", "lost, kept, kept"],
  ["{ a && b; } | cat", "lost, lost"],
  ["if a; then b; else c; fi", "lost, kept, kept"],
  ["while a; do b; done", "lost, lost"],
  ["for x in 1 2; do a; done", "lost, kept"],
  ["x=$(a)", "lost, kept"],
  ["set -o pipefail; a | tail", "lost, kept"],
  ["set -euo pipefail; a | tail; b", "lost, kept, kept"],
  ["set -e; a && b; c", "lost, lost, kept, kept"],
  ["set -e; set +e; a; b", "lost, kept, lost, kept"],
  ["(set -e); a; b", "lost, lost, kept"],
  ["(set -e; a; b) && c", "lost, lost, kept, kept"],
  ["bash -ec 'a; b'", "kept, kept"],
  ["a || exit 1; b", "kept, lost, kept"],
  ["a || exit 0; b", "lost, lost, kept"],
  ["(a || exit 1); b", "lost, lost, kept"],
  ["a || { echo no; exit 1; }; b", "kept, lost, lost, kept"],
  ["a; exit $?", "kept, kept"],
  ["a; code=$?; b; exit $code", "kept, lost, lost, kept"],
  ["a && b && pytest; c", "gates, gates, lost, kept"],
  ["a | tail && pytest; c", "lost, lost, kept"],
  ["a && b; pytest", "lost, lost, kept"],
  ["a && pytest", "kept, kept"],
  ["a || pytest", "lost, kept"],
  ["a && { b; pytest; }; c", "gates, lost, lost, kept"],
  ["x=$(a) && pytest; c", "lost, gates, lost, kept"],
  ["a || exit; b", "kept, lost, kept"],
  ["a || exit 12; b", "kept, lost, kept"],
  ["a || exit 256; b", "lost, lost, kept"],
  ["a || return 1; b", "lost, lost, kept"],
  ["a || { exit 12; }; b", "kept, lost, kept"],
  ["a || { exit 256; }; b", "lost, lost, kept"],
  ["a || { echo no; exit; }; b", "lost, kept, lost, kept"],
  [`a; code=$?; exit "$\{code}"`, "kept, lost, kept"],
  ["a; code=$?; exit $other", "lost, lost, kept"],
  ["a; code=0; exit $code", "lost, lost, kept"],
  ["a; code=$? b; exit $code", "lost, lost, kept"],
  ["a; > log; exit 0", "lost, lost, kept"],
  ["a && b; exit", "kept, kept, kept"],
  ["set -o errexit; a; set +o errexit; b; c", "lost, kept, kept, lost, kept"],
  ["set -o pipefail; set +o pipefail; a | b", "lost, lost, lost, kept"],
  ["set -xeu; a; b", "lost, kept, kept"],
  ["set -u -- --e -e1 a-e; a | b; c", "lost, lost, lost, kept"],
  ["echo -e; a; b", "lost, lost, kept"],
  ["set -e; (a && b); c", "lost, kept, kept, kept"],
  ["set -e; if a; b; then c; fi", "lost, lost, lost, kept"],
  ["set -e; a && { b; c; }", "lost, kept, kept, kept"],
  ["set -eo pipefail; bash -c 'a | b; c'", "lost, lost, lost, kept"],
  ["set -o pipefail; bash -c 'a | b'", "lost, lost, kept"],
  ["bash -c 'a; b' -e", "lost, kept"],
  ["bash -ec 'a; b && c' && d", "kept, kept, kept, kept"],
  ["time ! a", "lost"],
  ["coproc a", "lost"],
  ["echo 'unclosed", "lost"],
])("the exit codes in %s", ([command, exits]) => {
  expect(describeParts(command, (part) => part.exit)).toBe(exits);
});

test.for([
  ["a", "us", "us"],
  ["a -k 'x|y' \"| head\"", "us", "us"],
  ["a | tail -20", "tail 20 us", "us"],
  ["a |& head", "head 10 us", "head 10 us"],
  ["a 2>&1 |\n /usr/bin/head -n 2", "head 2 us", "head 2 us"],
  ["a | tee log | tail -c 300", "all tail us", "us"],
  ["a | grep x > out", "some file", "us"],
  ["a > log 2>&1", "file", "file"],
  ["a 2>&1 > log", "file", "us"],
  ["a &> log", "file", "file"],
  ["a 2>/dev/null < in", "us", "file"],
  ["a >&2", "us", "us"],
  ["(a; b) 2>&1 | sort", "some us", "some us"],
  ["a | python report.py", "program", "us"],
  ["a | xargs grep x", "program", "us"],
  ['echo "$(a)"', "program", "us"],
])("the streams of %s", ([command, stdout, stderr]) => {
  const word = ({ filters, to }) =>
    [...filters.flatMap((each) => [each.keeps, each.lineCount ?? []]).flat(), to].join(" ");
  const part = partNamed(command, "a");
  expect([word(part.stdout), word(part.stderr)]).toEqual([stdout, stderr]);
});

test.for([
  ["a", "."],
  ["cd x && cd ../y/z && a", "y/z"],
  ["(cd x); a", "."],
  ["cd $HOME; a", undefined],
  ["cd $HOME; cd /srv; a", "/srv"],
  ["cd $HOME; cd x; a", undefined],
  ["cd; a", undefined],
  ["cd -; a", undefined],
  ["cd -- my-app; a", "my-app"],
  ["pushd x; a", "x"],
  ["pushd x; popd +1; a", undefined],
  ["b || cd x; a", undefined],
  ["cdk x; abcd y; a", "."],
])("the folder in %s", ([command, folder]) => {
  expect(partNamed(command, "a").folder).toBe(folder);
});

test.for([
  ["cd app && make -C lib test", "app/lib"],
  ["npm --prefix api test", "api"],
  ["make test -C", undefined],
  ["make --directory-list x no-C y", "."],
  ["grep -C 3 a", "."],
])("the folder that an option of %s names is %s", ([command, folder]) => {
  expect(parseCommand(command).at(-1).folder).toBe(folder);
});

test.for([
  ["a && b || c", "once, once, fallback"],
  ["a & b", "background, once"],
  ["{ a || b; } &", "background, background"],
  ["coproc a", "background"],
  ["if a; then b; elif c; then d; else e; fi", "once, branch, branch, branch, branch"],
  ["case $x in 1) a;; *) b;; esac", "branch, branch"],
  ["until a; do b; done", "repeatedly, repeatedly"],
  ["for ((i = 0; i < 2; i++)); do a; done", "repeatedly"],
  ["select x in 1 2; do a; done", "repeatedly"],
  ["for x; do a; done", "repeatedly"],
  ["for x in 1 $more; do a; done", "repeatedly"],
  ["for x in 1 2; do for y in 1 2; do a; done; done", "repeatedly, repeatedly"],
  ["for x in 0 1 2 3 4 5 6 7 8 9; do a; done", Array(10).fill("once").join(", ")],
  ["for x in 0 1 2 3 4 5 6 7 8 9 10; do a; done", "repeatedly"],
])("when the parts of %s run", ([command, runs]) => {
  expect(describeParts(command, (part) => part.runs)).toBe(runs);
});

test("a script's parts take over from the part that runs it", () => {
  const caller = parseCommand("cd app; timeout 9 npm test 2> err | tail &").at(-1);
  const { stdout, stderr } = caller;
  expect(parseCommand("npx jest", caller)).toMatchObject([
    { program: "jest", wrappers: ["timeout", "npx"], folder: "app", exit: "lost", runs: "background", stdout, stderr },
  ]);
});

test.for([
  ["npm test --workspaces", true],
  ["npm test -w a -w b", true],
  ["npm test -w a", false],
  ["pnpm -r test", true],
  ["make -k test", true],
  ["make test", false],
  ["ls | xargs pytest", true],
])("whether %s fans out", ([command, fansOut]) => {
  expect(parseCommand(command).at(-1).fansOut).toBe(fansOut);
});

test("an echo's text is known but for its expansions", () => {
  const echoed = parseCommand(`echo "== $name ==" x; echo -e 'a\\nb'; echo "exit $?"`).map((part) => part.echoed);
  expect(echoed).toEqual(["== \0 == x", "a\nb", "exit \x01"]);
});

test("recursion and deep nesting end", () => {
  expect(parseCommand("f() { f; f; }; f")).toHaveLength(8);
  expect(parseCommand(`pytest ${"a".repeat(200_000)}`)).toMatchObject([{ program: "", args: [], role: "unknown" }]);
  expect(parseCommand(`${"(".repeat(5000)}a${")".repeat(5000)}`).length).toBeLessThan(2);
  expect(parseCommand(`${"env ".repeat(5000)}a`)).toMatchObject([{ wrappers: Array(10).fill("env") }]);
});
