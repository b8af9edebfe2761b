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
])("the folder in %s", ([command, folder]) => {
  expect(partNamed(command, "a").folder).toBe(folder);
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
  expect(parseCommand("f() { f; f; }; f").length).toBeLessThan(20);
  expect(parseCommand(`${"(".repeat(5000)}a${")".repeat(5000)}`).length).toBeLessThan(2);
  expect(parseCommand(`${"env ".repeat(5000)}a`)).toHaveLength(1);
});
