// What the engine makes of a shell command: a view of files, a search, or a program's output.
import { expect, test } from "vitest";
import { COLD, codeLines, isCleared, pointersIn, Talk } from "./support.ts";

const LINES = codeLines(150);
const OUTPUT = LINES.join("\n");

function secondOf(first, second) {
  const talk = new Talk();
  talk.shell(first, OUTPUT);
  return talk.shell(second, OUTPUT);
}

test.for([
  ["head -n 150 src/a.ts", "src/a.ts"],
  ["tail -n +1 src/a.ts", "src/a.ts"],
  ["bat src/my-cart.ts", "src/my-cart.ts"],
  ["less logs/2024", "logs/2024"],
  ["more 01.sql", "01.sql"],
  ["nl setup.php", "setup.php"],
  ["Get-Content src/a.ts", "src/a.ts"],
  ["cat main.cpp", "main.cpp"],
  ["cat 1password.md", "1password.md"],
  ["cat /home/dev/p/a.ts", "p/a.ts"],
  ["cat ../../src/a.ts", "/home/dev/src/a.ts"],
  ["cat b.ts src/a.ts", "src/a.ts"],
])("after `%s`, a read of %s points at its output", ([command, file]) => {
  const talk = new Talk();
  talk.shell(command, OUTPUT);
  expect(talk.read(file, LINES)).toContain(`of the earlier output of \`${command}\``);
});

test("a command that shows several files points at the read of one", () => {
  const talk = new Talk();
  talk.read("a.ts", LINES);
  expect(talk.shell("cat a.ts b.ts", OUTPUT)).toContain("of the earlier read of a.ts");
});

test.for(["head -n 150", "cat -s", "sed -n 1,150p", "sed -n '/begin/,/end/p'", "echo Here; cat"])(
  "two files that are both shown by `%s` are not compared",
  (viewer) => {
    expect(secondOf(`${viewer} a.ts`, `${viewer} b.ts`)).toBe(OUTPUT);
  },
);

test.for(["./report | tail -n 150", "tail -n 150", "cat a.ts; ./report", "grep total a.ts"])(
  "what `%s` prints is compared with other commands' output",
  (command) => {
    expect(pointersIn(secondOf("./report --all", command))).toHaveLength(1);
  },
);

test("a file that a program is only given is not taken to be shown", () => {
  const talk = new Talk();
  talk.shell("wc -l AGENTS.md; cat a.ts", OUTPUT);
  expect(isCleared(talk.nextTurn(COLD)[0])).toBe(true);
});

test.for(["grep -rn", "egrep -rn", "rg -n", "ag"])("the hits of %s are grouped", (searcher) => {
  const hits = LINES.slice(0, 9).map((line, index) => `packages/shop/cart.ts:${index + 1}:${line}`);
  expect(new Talk().shell(`${searcher} total`, hits.join("\n"))).toMatch(/^packages\/shop\/cart.ts:\n1: /);
});

const PATHS = Array.from({ length: 10 }, (_, index) => `packages/part${index}.ts`);

test.for(["fd part", "git ls-files"])("the paths of `%s` are grouped", (command) => {
  expect(new Talk().shell(command, PATHS.join("\n"))).toMatch(/^\[in packages\/\]\npart0.ts\n/);
});

test.for(["find: packages/secret", "packages/secret: Permission denied", "done"])(
  "a command's paths stay as they are beside the line %j",
  (line) => {
    const text = [...PATHS, line].join("\n");
    expect(new Talk().shell("find packages", text)).toBe(text);
  },
);
