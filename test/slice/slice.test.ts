import { expect, test } from "vitest";
import { thresh, writeFiles } from "../support/thresh.ts";
import { headersIn, openFiles, pythonFunction, repeat } from "./support.ts";

const MONEY = `import functools

class Money:
    @property
    def amount(self):
        return self._amount

    @amount.setter
    def amount(self, value):
        self._amount = value

    def parse(self, text):
        def clean(part):
            return part.strip()
        return clean(text)

class Rate:
    def parse(self, text):
        return float(text)

if functools:
    def total(items):
        return sum(items)
else:
    def total(items):
        return Money().parse(items)
`;

test("a slice is a header and the file's own lines, however the file was saved", async () => {
  const body = "/** 合計 🎉 */\r\n@traced\r\nexport class Café {\r\n\tsum() {\r\n\t\treturn '€';  \r\n\t}\r\n}\r\n";
  const text = `${body}\r\nconst other = 1;`;
  const { slice } = await openFiles({ "a.ts": `\ufeff${text}`, "b c.ts": Buffer.from(`\ufeff${text}`, "utf16le") });
  for (const file of ["a.ts", "b c.ts"]) {
    expect((await slice(file, "Café")).text).toBe(`${file}:1-7\n${body}`);
    expect((await slice(file, "other")).text).toBe(`${file}:9-9\nconst other = 1;`);
  }
});

test("replaced bytes are said, and only where they are", async () => {
  const { slice } = await openFiles({
    "a.py": Buffer.from("def a():\n    return 'é'\ndef b():\n    pass\n", "latin1"),
  });
  expect((await slice("a.py", "a")).text).toMatch(/\ufffd'\n\[.*replaced/);
  expect((await slice("a.py", "b")).text).toBe("a.py:3-4\ndef b():\n    pass\n");
});

test("names, lines and ranges in one file", async () => {
  const { slice } = await openFiles({ "shop/money.py": MONEY });
  const cases = [
    ["Money.amount", "4-10"],
    ["total", "22-23", "25-26"],
    ["clean", "13-14"],
    ["Money.parse.clean", "13-14"],
    ["shop.money.Rate.parse", "18-19"],
    ["def total", "22-23", "25-26"],
    ["Rate.parse(self, text)", "18-19"],
    ["Rate.parse, Money.parse", "18-19", "12-15"],
    [["Rate", "Rate.parse"], "17-19"],
    [15, "12-15"],
    ["2-4", "2-4"],
    ["L25-L99", "25-26"],
  ];
  for (const [symbol, ...ranges] of cases) {
    expect(headersIn(await slice("shop/money.py", symbol)), `${symbol}`).toEqual(
      ranges.map((range) => `shop/money.py:${range}`),
    );
  }
  expect((await slice("shop/money.py", "1")).text).toMatch(/^shop\/money\.py:1-11\n.*no definition encloses line 1/s);
  expect((await slice("shop/money.py", "parse")).text).toMatch(
    /2 candidates.*\n.*:12-15 Money\.parse.*\n.*:18-19 Rate\.parse/,
  );
});

const SPELLINGS = {
  "a.go": [
    "package shop\n\ntype Cart[T any] struct{}\n\n// Add adds.\nfunc (c *Cart[T]) Add() {}\n\nfunc Add() {}\n",
    "5-6",
    "(*Cart).Add",
    "Cart.Add",
    "shop.(*Cart[T]).Add",
    "func (c *Cart[T]) Add()",
  ],
  "b.rs": [
    "struct Coin;\nimpl Debug for Coin {\n    fn fmt(&self) {}\n}\nimpl Display for Coin {\n    /// Shows it.\n    fn fmt(&self) {}\n}\n",
    "6-7",
    "<Coin as Display>::fmt",
    "<crate::b::Coin as fmt::Display>::fmt",
  ],
  "c.rb": [
    "module Shop\n  class Bill\n    def paid?\n      true\n    end\n  end\nend\n",
    "3-5",
    "Bill#paid?",
    "Shop::Bill#paid?",
  ],
  "d.php": [
    "<?php\nnamespace App\\Shop;\nclass Order {\n  public function ship() {}\n}\n",
    "4-4",
    "Order->ship",
    "Order::ship()",
    "App\\Shop\\Order::ship",
  ],
  "e.cpp": [
    "namespace shop {\nbool Till::operator<(Till o) {\n  return true;\n}\n}\n",
    "2-4",
    "Till::operator<",
    "shop::Till::operator <",
  ],
  "F.java": [
    "package com.shop;\nclass F {\n  class Inner {\n    void weigh() {}\n  }\n}\n",
    "4-4",
    "Inner#weigh",
    "com.shop.F$Inner.weigh",
  ],
  "g.js": [
    "function Box() {}\nBox.prototype.seal = function () {\n};\n",
    "2-3",
    "Box.seal",
    "Box#seal",
    "Box.prototype.seal",
  ],
  "h_test.go": ["package shop\n\nfunc TestPay(t *testing.T) {\n}\n", "3-4", "TestPay/by_card"],
  "tests/test_i.py": [
    "class TestTax:\n    def test_rate(self, a):\n        pass\n",
    "2-3",
    "tests/test_i.py::TestTax::test_rate[1,2]",
    "test_i.py:3",
    "tests/test_i.py:2-3",
  ],
  "j.test.js": [
    'describe("tip", () => {\n  it("rounds, then adds", () => {\n  });\n});\n',
    "2-3",
    "tip > rounds, then adds",
    "j.test.js > tip > rounds, then adds",
  ],
};

test.for(Object.entries(SPELLINGS))(
  "each spelling works in %s, with and without a path",
  async ([file, [text, range, ...symbols]]) => {
    const { slice } = await openFiles({ [file]: text });
    for (const symbol of symbols) {
      for (const path of [file, undefined])
        expect(headersIn(await slice(path, symbol)), `${symbol} in ${path}`).toEqual([`${file}:${range}`]);
    }
  },
);

test("with no path the project is searched, and several definitions are candidates", async () => {
  const { slice } = await openFiles({
    "shop/money.py": MONEY,
    "shop/tax.py": "def total():\n    pass\n",
    "use.py": "from shop.money import Rate\nRate()\n",
    "README.md": "# Rate\n",
    ".gitignore": "out/\n",
    "out/money.py": MONEY,
    "node_modules/x/money.py": MONEY,
  });
  expect(headersIn(await slice(undefined, "Rate"))).toEqual(["shop/money.py:17-19"]);
  expect((await slice(undefined, "total")).text).toMatch(/3 candidates.*shop\/money\.py:22-23.*shop\/tax\.py:1-2/s);
  expect(headersIn(await slice(undefined, "tax.total"))).toEqual(["shop/tax.py:1-2"]);
  expect(headersIn(await slice("out", "Rate"))).toEqual(["out/money.py:17-19"]);
  expect(await slice(undefined, "Money.amuont")).toEqual({
    isError: true,
    text: expect.stringContaining("Money.amount"),
  });
  expect((await slice(undefined, "--files")).text).toMatch(/not found/);
});

test("a function's body wins over its prototype, and a slip in the owner's name is caught", async () => {
  const { slice } = await openFiles({
    "a.h": "int add(int a);\n",
    "a.c": "int add(int a) {\n  return a;\n}\n",
    "money.py": MONEY,
  });
  expect((await slice(undefined, "add")).text).toBe("a.c:1-3\nint add(int a) {\n  return a;\n}\n[declared in a.h:1-1]");
  expect((await slice(undefined, "Mony.parse")).text).toMatch(/Did you mean Money\.parse \(money\.py\)\?/);
});

test("one bad symbol does not fail the rest, and each error says what to do", async () => {
  const { slice } = await openFiles({ "money.py": MONEY, "logo.py": Buffer.from([0, 1, 2]) });
  expect(await slice("money.py", "Rate,totl")).toEqual({
    isError: false,
    text: expect.stringMatching(/^money\.py:17-19.*\[totl not found.*total/s),
  });
  for (const [path, symbol, message] of [
    ["money.py", "Wrong.total", /not found.*Did you mean total/],
    ["money.py", "99", /has 26 lines/],
    ["mony.py", "total", /not found.*money\.py/],
    ["../money.py", "total", /outside the roots/],
    [undefined, "../other.py:1-2", /outside the roots/],
    ["logo.py", "total", /binary/],
    [undefined, "12", /needs one file/],
  ]) {
    expect(await slice(path, symbol)).toEqual({ isError: true, text: expect.stringMatching(message) });
  }
  expect((await slice("money.py", "Rate")).isError).toBe(false);
});

test("a file named inside a symbol obeys the same rules as a path", async () => {
  const { slice } = await openFiles(
    { ".env": "KEY=hidden\n", "private/a.py": "def hidden():\n    pass\n" },
    { flags: { deny: ["private"] } },
  );
  for (const symbol of [".env:1-1", "private/a.py:1-2", "a.py:1-2"])
    expect((await slice(undefined, symbol)).isError).toBe(true);
  expect((await slice(undefined, "hidden")).text).not.toContain("private");
});

test("a changed file gives today's text", async () => {
  const { folder, slice } = await openFiles({ "a.py": "def a():\n    return 1\ndef b():\n    return 2\n" });
  expect((await slice("a.py", "a")).text).toBe("a.py:1-2\ndef a():\n    return 1\n");
  writeFiles(folder, { "a.py": "def b():\n    return 2\ndef a():\n    return 3\n" });
  for (const path of ["a.py", undefined])
    expect((await slice(path, "a")).text).toBe("a.py:3-4\ndef a():\n    return 3\n");
});

test("a huge class comes back as its outline", async () => {
  const { slice } = await openFiles({
    "big.py": `class Big:\n${repeat(60, (index) => pythonFunction(`step${index}`, "    "))}`,
  });
  const { text } = await slice("big.py", "Big");
  expect(text).toMatch(/651-660 def step59.*its outline.*1-660/s);
  expect(text).not.toContain("return amount");
});

test("a range past the reply limit is paged, in any text file, with nothing lost", async () => {
  const log = repeat(4500, (index) => `entry ${index}\n`);
  const { slice } = await openFiles({ "run.log": log });
  let read = "";
  for (let symbol = "run.log:1-"; symbol; ) {
    const { text } = await slice(undefined, symbol);
    expect(text.split("\n").length).toBeLessThanOrEqual(2000);
    read += text.match(/^entry.*\n/gm).join("");
    symbol = /Next: symbol_slice with symbol "(.+)"/.exec(text)?.[1];
  }
  expect(read).toBe(log);
});

test("unknown, oversized and minified files say so, and offer what still works", async () => {
  const { slice } = await openFiles({
    "a.cob": repeat(200, (index) => `MOVE ${index} TO TOTAL.\n`),
    "huge.py": "x = 1\n".repeat(1_000_000),
    "app.min.js": `${repeat(9000, (index) => `function f${index}(){return ${index}}`)}\n`,
  });
  expect(await slice("a.cob", "TOTAL")).toEqual({
    isError: true,
    text: expect.stringMatching(/200 lines.*unknown.*line range/),
  });
  expect(headersIn(await slice("a.cob", "50"))).toEqual(["a.cob:40-60"]);
  expect((await slice("huge.py", "x")).text).toMatch(/too large.*line range/);
  expect((await slice("huge.py", "999999-")).text).toBe("huge.py:999999-1000000\nx = 1\nx = 1\n");
  for (const symbol of ["f7", "1-1"])
    expect((await slice("app.min.js", symbol)).text).toMatch(/^.{0,200}minified.{0,200}$/);
});

test("the command line prints the same slice", async () => {
  const { folder, slice } = await openFiles({ "money.py": MONEY });
  expect((await thresh(["slice", "money.py", "Rate", "total"], { cwd: folder })).stdout).toBe(
    (await slice("money.py", "Rate,total")).text,
  );
  expect((await thresh(["slice", "nothing"], { cwd: folder })).status).toBe(1);
});
