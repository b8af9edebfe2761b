// Each reason that rules out PASSED, beside the look-alike that does not. verdicts.test.ts has them from a real shell.
import { expect, test } from "vitest";
import { parseCommand } from "../../src/command/parse.ts";
import { findDoubts } from "../../src/reduce/tests/doubts.ts";
import { findEchoedRunners } from "../../src/reduce/tests/package-scripts.ts";
import { newReport } from "../../src/reduce/tests/report.ts";
import { numberLines } from "../../src/text/lines.ts";

/** Each stands in an output for a green run of three lines. Go prints a summary for each package. */
const RUNS = {
  PYTEST: { runner: "pytest" },
  GO: { runner: "go", hasPartialSummaries: true },
  "EMPTY GO": { runner: "go", hasPartialSummaries: true, counts: { passed: 0 } },
  "CUT PYTEST": { runner: "pytest", hasSummary: false },
};

function doubtsOf(command, output, packages) {
  const [texts, reports] = [[], []];
  for (const row of output) {
    const green = { ...newReport("", texts.length, texts.length + 3), hasSummary: true, counts: { passed: 1 } };
    if (RUNS[row]) reports.push({ ...green, ...RUNS[row] });
    texts.push(...(RUNS[row] ? ["start", "test_error: FAILED as it should", "1 passed"] : [row]));
  }
  const [parts, lines] = [parseCommand(command), numberLines(texts.join("\n"))];
  const isWrapperNoise = ({ text }) => /^> app@|^npm error/.test(text);
  return findDoubts(
    { lines, parts, reports, echoedRunners: findEchoedRunners(lines, parts), isWrapperNoise },
    parts,
    packages,
  );
}

const LOST = (name) => `an error was printed and the exit code of ${name} is lost`;

test.for([
  // A complaint of the shell, or of a program whose exit code is lost.
  ["cd a; pytest", ["/bin/sh: 1: cd: can't cd to a", "PYTEST"], ["a command failed at line 1"]],
  ["cd a; pytest", ["PYTEST", "cd:12: no such directory"], ["a command failed at line 4"]],
  ["cd a; pytest", ["bash: warning: setlocale", "using bash: yes", "sh:a", "PYTEST"], []],
  ["cd a && pytest", ["bash: line 1: oops", "PYTEST"], []],
  ["rm a; pytest", ["rm[12]: error: no such file", "PYTEST"], ["a command failed at line 1"]],
  ["sudo rm a; pytest", ["sudo: error: no terminal", "PYTEST"], ["a command failed at line 1"]],
  ["rm a; pytest", ["rm: removed a", "rm: Error 1 (ignored)", "then rm: error: a", "pytest: error: a", "PYTEST"], []],
  ["git switch a; pytest", ["fatal: invalid reference: a", "PYTEST"], ["a command failed at line 1"]],
  ["git status && pytest", ["error: a", "PYTEST"], []],

  // A summary that may be another part's.
  ["./suite; ./other", ["PYTEST"], ["the exit code of suite is lost"]],
  ["./suite; ./other", ["PYTEST", "PYTEST"], []],
  ["./suite && ./other", ["PYTEST"], []],
  ["./suite; make test", ["PYTEST", "PYTEST"], ["the exit code of suite is lost"]],
  ["pytest; ./run-tests.sh", ["PYTEST"], ["only 1 of 2 runs seen"]],
  ["pytest; python report.py", ["PYTEST"], []],

  // A run that found nothing.
  ["pytest; go test; true", ["PYTEST", "EMPTY GO"], ["a go run found no tests"]],
  ["pytest && go test", ["PYTEST", "EMPTY GO"], []],
  ["go test; true", ["EMPTY GO"], []],

  // The steps of a script or a Makefile.
  ["bash ci.sh", ["ci.sh: line 1: jest: command not found", "PYTEST"], ["a command failed at line 1"]],
  ["./ci", ["./ci: 2: cd: can't cd to web", "PYTEST"], ["a command failed at line 1"]],
  ["make test", ["/bin/sh: 1: cd: can't cd to web", "PYTEST"], ["a command failed at line 1"]],
  ["./ci", ["config.yml: line 3: unknown key", "PYTEST"], []],
  ["make test", ["make: [Makefile:2: test] Error 139 (ignored)", "PYTEST"], ["make ignored a failure at line 1"]],
  ["make test", ["rm: cannot remove 'a'", "make: [Makefile:2: test] Error 1 (ignored)", "PYTEST"], []],
  ["make test", ["mkdir out", "make[1]: [Makefile:2: test] Error 1 (ignored)", "PYTEST"], []],
  ["make test", ["make: [Makefile:2: clean] Error 1 (ignored)", "PYTEST"], []],
  ["make test", ["pytest a > /dev/null || true", "pytest b", "PYTEST"], ["only 1 of 2 runs seen"]],
  ["make test", ["pytest a || true", "PYTEST", "pytest b", "PYTEST"], []],
  ["make test", ["tape a.js || true", "pytest b", "PYTEST"], ["only 1 of 2 runs seen"]],
  ["make test", ["pytest a", ...Array(30).fill("test_a ok"), "PYTEST", "jest || true"], ["only 1 of 2 runs seen"]],

  // Output that went elsewhere.
  ["pytest > log", [], ["the output of pytest went to a file", "no summary from pytest"]],
  ["pytest > log", ["PYTEST"], []],
  ["npm run build > log && pytest", ["PYTEST"], []],
  ["npm run build > log", [], []],
  ["npm run build &> log; pytest", ["PYTEST"], ["the output of npm run build went to a file"]],
  ["npm run build | ./count && pytest", ["PYTEST"], []],
  ["pytest | ./count", ["PYTEST"], ["the output of pytest went to another program"]],
  ["cargo build 2> err; pytest", ["PYTEST"], ["the errors of cargo build went to a file"]],
  ["cargo build 2> err && pytest", ["PYTEST"], []],
  ["pytest 2> err | cat", ["PYTEST"], []],
  ["npm test a 2> err | cat", ["PYTEST"], ["the errors of npm test went to a file"]],
  ["go test 2> err | cat", ["PYTEST", "GO"], ["the errors of go test went to a file"]],
  ["ls > log; pytest", ["PYTEST"], []],

  // Filters.
  ["pytest | head -4", ["PYTEST"], []],
  ["pytest | head -3", ["PYTEST"], ["head may have hidden a failure of pytest"]],
  ["pytest | grep a | head -9", ["PYTEST"], ["grep may have hidden a failure of pytest"]],
  ["pytest | head -9 | grep a", ["PYTEST"], ["head may have hidden a failure of pytest"]],
  ["pytest | tee log | grep -v '^$'", ["PYTEST"], []],
  ["set -o pipefail; pytest | grep a", ["PYTEST"], []],
  ["pytest | grep a > log", ["PYTEST"], ["the output of pytest went to a file"]],
  ["pytest -q no--cov | tail -3", ["PYTEST"], []],
  ["pytest -q --cov | tail -9", ["PYTEST", "PYTEST", "PYTEST"], ["tail may have hidden a failure of pytest"]],
  ["pytest -q --cov | tail -10", ["", "PYTEST", "PYTEST", "PYTEST"], []],
  ["tox | tail -3", ["PYTEST"], ["tail may have hidden a failure of tox"]],
  ["go test | tail -3", ["GO"], []],
  ["go test | tail -3", ["GO", "EMPTY GO"], ["tail may have hidden a failure of go test"]],
  ["go test -json | tail -3", ["GO"], ["tail may have hidden a failure of go test"]],
  ["pytest -json | tail -3", ["PYTEST"], []],
  ["ruff | tail -2; pytest", ["a", "PYTEST"], []],
  ["ruff | tail -2; pytest", ["a", "b", "PYTEST"], ["tail may have hidden a failure of ruff"]],
  ["make -s | tail -2", ["PYTEST"], ["tail may have hidden a failure of make"]],

  // A run that may have ended without a trace.
  ["timeout 9 pytest; true", ["PYTEST"], []],
  ["timeout 9 go test", ["GO"], []],
  ["env timeout 9 npm test; true", ["PYTEST"], ["npm test may have been stopped early"]],
  ["gtimeout 9 go test; true", ["PYTEST", "GO"], ["go test may have been stopped early"]],
  ["go test & wait", ["GO"], ["go test may have been stopped early"]],
  ["env go test; true", ["GO"], []],
  ["timeout 9 npm run build; pytest", ["PYTEST"], []],
  ["while true; do pytest; done", ["PYTEST"], ["the loop lost the exit codes of pytest"]],

  // Fewer summaries than runs.
  ["pytest", ["CUT PYTEST"], ["the pytest run has no summary"]],
  ["pytest && jest", ["PYTEST"], ["only 1 of 2 runs seen"]],
  ["if true; then pytest; else jest; fi", ["PYTEST"], []],
  ["if true; then pytest; else jest; fi; true", ["PYTEST"], ["only 1 of 2 runs seen"]],
  ["./serve & yes | pytest", ["PYTEST"], []],
  ["./serve & wait; pytest", ["PYTEST"], ["the exit code of serve is lost"]],
  ["./check && pytest", ["PYTEST"], []],
  ["echo 'unclosed", [], ["the exit code of the command is lost"]],
  ["make a/b; pytest", ["PYTEST"], ["the exit code of make is lost"]],
  ["gogo a; pytest", ["PYTEST"], ["the exit code of gogo is lost"]],
  ["go test && go test && go test", ["GO"], []],
  ["go test && go test && jest", ["GO"], ["only 2 of 3 runs seen"]],
  ["go test && go test && pytest", ["GO", "PYTEST"], []],
  ["go test && jest", ["GO", "GO"], []],
  ["go test; go test", ["GO"], ["only 1 of 2 runs seen"]],
  ["go test > log && go test", ["GO"], ["only 1 of 2 runs seen"]],
  ["pytest && pytest", ["PYTEST"], ["only 1 of 2 runs seen"]],

  // Errors outside the runs.
  ["ruff; pytest", ["src/a.py:10:12: F401 unused", "PYTEST"], [LOST("ruff")]],
  ["ruff; pytest", ["a.py:10: F401 unused", "PYTEST"], [LOST("ruff")]],
  ["ruff; pytest", ["a.py:1: note: fine", "see a.py:1: fine", "a.py:1:1: warning: old", "PYTEST"], []],
  ["ruff; pytest", ["> app@1.0.0 error: x", "PYTEST"], []],
  ["ruff; pytest", ["npm error code 1", "PYTEST"], [LOST("ruff")]],
  ["ruff; pytest", ["> error: x", "PYTEST"], [LOST("ruff")]],
  ["ruff && pytest", ["error: x", "PYTEST", "error: x"], []],
  ["cat log; cd a; pytest", ["PYTEST", "error: x"], []],
  ["pytest; true", ["error: x", "PYTEST"], []],
  ["pytest; true", ["PYTEST", "error: x"], [LOST("pytest")]],
  ["pytest; jest", ["PYTEST", "PYTEST"], []],
  ["pytest; jest; true", ["PYTEST", "error: x", "PYTEST"], [LOST("pytest")]],
  ["pytest; ruff; true", ["PYTEST", "error: x"], [LOST("ruff")]],

  // A change of folder whose complaint could not be seen.
  ["pushd a 2> /dev/null; pytest", ["PYTEST"], ["pushd may have failed unseen"]],
  ["(cd a; pytest) 2>&1 | tail -3", ["PYTEST"], ["cd may have failed unseen"]],
  ["(cd a; pytest) 2>&1 | tail -4", ["PYTEST"], []],
  ["cd a 2> /dev/null && pytest", ["PYTEST"], []],
  ["rm a 2> /dev/null; pytest", ["PYTEST"], []],
])("%s with the output %j", ([command, output, doubts]) => {
  expect(doubtsOf(command, output)).toEqual(doubts);
});

test("a workspace's packages count as runs, and their lines as lines that a filter passed", () => {
  expect(doubtsOf("npm test && jest", ["PYTEST"], { lineCount: 50, otherRunCount: 1 })).toEqual([]);
  expect(doubtsOf("npm test | head -50", [], { lineCount: 50, otherRunCount: 1 })).toEqual([
    "head may have hidden a failure of npm test",
  ]);
});
