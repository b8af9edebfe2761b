// What the command model knows of a part's output: its filters, its files, and who asked for it.
import { expect, test } from "vitest";
import { areOnlyEchoes, isChosenOutput, reachesUs } from "../../src/command/model.ts";
import { parseCommand } from "../../src/command/parse.ts";
import { followSavedOutput, mayShowSavedRun } from "../../src/command/saved-output.ts";

const firstPart = (command) => parseCommand(command)[0];
const describeStream = ({ filters, to, file }) =>
  [...filters.flatMap((each) => [each.keeps, each.lineCount ?? []]).flat(), to, ...(file ? [file] : [])].join(" ");

test.for([
  ["a > log", "file log", "us"],
  ["a >> log", "file", "us"],
  ["a >& log", "file log", "file log"],
  ["a >& 1st", "file 1st", "file 1st"],
  ["a >& log1", "file log1", "file log1"],
  ["a 1>& log", "file log", "us"],
  ["a >&-", "file -", "us"],
  ["a >&10", "file 10", "us"],
  ["a > 1 2> 2", "file 1", "file 2"],
  ["a 2> err >&2", "file err", "file err"],
  ["a 2> err > /dev/stderr", "file err", "file err"],
  ["a > log 2> /dev/stdout", "file log", "file log"],
  ["a 3> log {fd}> log <<< text", "us", "us"],
  ["a > >(tee log)", "program", "us"],
  ["a | tail --lines=5 | head -n12 | head --lines 3", "tail 5 head 12 head 3 us", "us"],
  ["a | tail -n +5 | head -5 -q | tail -q -5", "tail head tail us", "us"],
  ["a | cat | cat -n | less -R", "all some all us", "us"],
  ["a | { cat; }", "program", "us"],
])("the streams of %s", ([command, stdout, stderr]) => {
  const part = firstPart(command);
  expect([part.stdout, part.stderr].map(describeStream)).toEqual([stdout, stderr]);
});

test.for([
  ["grep -v '^$'", true],
  ["grep -v '^\\s*$'", true],
  ["grep -F -v 'no test files'", true],
  ["grep -v -E '^$|\\[no test files\\]'", true],
  ["grep -Ev '^$\\|no test files'", true],
  ["grep -vE '^$|FAIL'", false],
  ["grep -v 'FAIL.*no test files'", false],
  ["grep -v 'no test files.*FAIL'", false],
  ["grep '^$'", false],
  ["grep -cv '^$'", false],
  ["grep -vc '^$'", false],
  ["awk -v '^$'", false],
])("%s can drop no sign of a failure: %s", ([filter, isHarmless]) => {
  expect(firstPart(`a | ${filter}`).stdout.filters).toMatchObject([{ keeps: "some", isHarmless }]);
});

test.for([
  ["echo", ""],
  ["echo -n a b", "a b"],
  ["echo -ne 'a\\tb'", "a\tb"],
  ["echo -E 'a\\nb'", "a\\nb"],
  ["echo -next re-e", "-next re-e"],
  ["echo re-e a", "re-e a"],
  ["echo 'a'$x$'\\n'", "a\0\n"],
  [`echo $\{PIPESTATUS[0]} $\{PIPESTATUS[1]}`, "\x01 \0"],
  ["printf '%-10s|%5.2f|%d\\n' a 1 2", "\0|\0|\0\n"],
  ["cat a", undefined],
  ["A=1", undefined],
])("%s prints %j", ([command, echoed]) => {
  expect(firstPart(command).echoed).toBe(echoed);
});

test.for([
  ["pytest", true, false],
  ["pytest > log", true, false],
  ["pytest &> log", false, false],
  ["pytest | ./report", false, false],
  ["pytest | tail", true, false],
  ["pytest | tail | grep a", true, true],
  ["pytest --setup-show", true, true],
  ["git diff", true, true],
  ["cat a > b", false, true],
  ["cd app", false, false],
])("%s prints to the agent: %s, and prints lines that it chose: %s", ([command, ...expected]) => {
  expect([reachesUs, isChosenOutput].map((holds) => holds(firstPart(command)))).toEqual(expected);
});

test("echoes are plain output unless something else prints too, or a filter picks from them", () => {
  const commands = ["echo a; printf b", "echo a; cat b", "echo a | grep a"];
  expect(commands.map((command) => areOnlyEchoes(parseCommand(command)))).toEqual([true, false, false]);
});

test.for([
  ["a > log 2>&1; b; tail -5 log | grep x", ["b: us, us", "a: tail 5 some us, tail 5 some us"]],
  ["a | sort > log; cat log", ["a: some all us, us"]],
  ["a > log; b > log; cat log", ["a: file log, us", "b: all us, us"]],
  ["a > log; cat other", ["a: file log, us", "cat: us, us"]],
  ["a >> log; cat log", ["a: file, us", "cat: us, us"]],
  ["a > log; cat log > copy", ["a: file log, us", "cat: file copy, us"]],
  ["a > log; wc log", ["a: file log, us", "wc: us, us"]],
  ["a > log; zcat log", ["a: file log, us", "zcat: us, us"]],
  [": > log; cat log", [":: file log, us", "cat: us, us"]],
  ["ls > log; cat log", ["ls: file log, us", "cat: us, us"]],
])("a file that is written and then shown counts as a pipe: %s", ([command, expected]) => {
  const describePart = ({ program, stdout, stderr }) =>
    `${program}: ${[stdout, stderr].map(describeStream).join(", ")}`;
  expect(followSavedOutput(parseCommand(command)).map(describePart)).toEqual(expected);
});

test("the agent chose the lines that it shows from such a file", () => {
  expect(followSavedOutput(parseCommand("pytest > log; tail log")).map(isChosenOutput)).toEqual([true]);
});

test.for([
  ["cat a.py run.LOG", true],
  ["grep FAIL run.log.old", true],
  ["grep FAIL logs/$name", true],
  [`grep FAIL $\{name}`, true],
  ["tail results", true],
  ["cat v1.2/results", true],
  ["cat profiles/last", true],
  ["grep FAIL results", false],
  ["egrep FAIL results", false],
  ["rg FAIL results", false],
  ["grep 'costs $10' a.py", false],
  ["awk '{print $1}' a.py", false],
  ["cat a.logic.py", false],
  ["cat results a.py", false],
  ["cat src/*", false],
  ["cat Makefile", false],
  ["cat run.log > copy", false],
  ["ls run.log", false],
])("%s may show an earlier test run: %s", ([command, expected]) => {
  expect(mayShowSavedRun(firstPart(command))).toBe(expected);
});
