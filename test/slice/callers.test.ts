// Each project in fixtures/callers says in its comments what a line defines, uses, reaches through a base, or implements.
// A line that says nothing of a definition must not be listed for it.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { REPO, thresh, writeFiles } from "../support/thresh.ts";
import { openFiles, repeat } from "./support.ts";

const FIXTURES = path.join(REPO, "fixtures", "callers");

function filesOf(project) {
  const entries = readdirSync(path.join(FIXTURES, project), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
  return files.map((file) => [path.relative(path.join(FIXTURES, project), file), readFileSync(file, "utf8")]);
}

function claimsIn(files) {
  return files.flatMap(([file, text]) =>
    text
      .split("\n")
      .flatMap((code, index) =>
        [...code.matchAll(/(defines|uses|may use|reaches|implements) ([\w.]+)(?=,|$| -->)/g)]
          .filter((match) => /\/\/|#|<!--/.test(code.slice(0, match.index)))
          .map(([, verb, symbol]) => ({ file, line: index + 1, verb, symbol })),
      ),
  );
}

/** The rows of a reply, in the words of the claims. */
function rowsIn(text) {
  const verbOf = (row) => (row.endsWith("[undecided]") ? "may use" : row.match(/\[via .*\]$/) ? "reaches" : "uses");
  return [...text.matchAll(/^([^[:\n]+:\d+)[ :].*/gm)].map(([row, place]) => `${place} ${verbOf(row)}`).sort();
}

const FORMS = {
  "as written": (text) => text,
  "with CRLF and a BOM": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
};

test.for(readdirSync(FIXTURES).flatMap((project) => Object.keys(FORMS).map((form) => [project, form])))(
  "callers and implementations in %s, %s",
  async ([project, form]) => {
    const files = filesOf(project);
    const claims = claimsIn(files);
    const { slice } = await openFiles(Object.fromEntries(files.map(([name, text]) => [name, FORMS[form](text)])));
    const definitions = claims.filter(({ verb }) => verb === "defines");
    for (const { file, line, symbol } of form === "as written" ? definitions : definitions.slice(-2)) {
      const { text } = await slice(file, line, { callers_only: true });
      const about = claims.filter((claim) => claim.symbol === symbol && claim.verb !== "defines");
      const uses = about.filter(({ verb }) => verb !== "implements");
      expect.soft(rowsIn(text), text).toEqual(uses.map((each) => `${each.file}:${each.line} ${each.verb}`).sort());
      const ranges = [...text.matchAll(/^(\S+):(\d+)-(\d+) /gm)];
      const implementations = about.filter(({ verb }) => verb === "implements");
      const isListed = (claim) =>
        ranges.some(([, name, start, end]) => name === claim.file && start <= claim.line && claim.line <= end);
      expect.soft([ranges.length, implementations.every(isListed)], text).toEqual([implementations.length, true]);
    }
  },
);

const CART =
  "class Cart:\n    def total(self):\n        return 1\n\nclass Till:\n    def total(self):\n        return 2\n";

test("a subclass is not said to implement the constructor that it inherits", async () => {
  const { slice } = await openFiles({
    "a.py": "class Cart:\n    def __init__(self):\n        pass\n\nclass Basket(Cart):\n    pass\n",
  });
  expect((await slice("a.py", "Cart.__init__", { callers_only: true })).text).toContain(
    "[subclasses: 1]\na.py:5-6 Basket",
  );
});

test("the reply has the source, then each caller with its enclosing symbol, then what was left out", async () => {
  const { folder, slice } = await openFiles({
    "cart.py": CART,
    "use.py":
      'from cart import *\ndef main(cart):\n    Cart().total()\n    Till().total()\n    cart.total()\n    getattr(cart, "total")\n',
  });
  const callers = [
    "[callers: 1 use of Cart.total, 1 undecided, 1 of other things left out]",
    "use.py:3 in main: Cart().total()",
    "use.py:5 in main: cart.total()  [undecided]",
    "[named in a string at use.py:6]",
  ].join("\n");
  expect((await slice(undefined, "Cart.total", { callers: true })).text).toBe(
    `cart.py:2-3\n    def total(self):\n        return 1\n${callers}`,
  );
  expect((await thresh(["slice", "Cart.total", "--callers-only"], { cwd: folder })).stdout).toBe(
    `[defined at cart.py:2-3]\n${callers}\n`,
  );
});

test("many undecided uses are counted by file, and the call that the note gives lists them all", async () => {
  const uses = (count) =>
    `from cart import Till\ndef run(thing):\n    Till().total()\n${"    thing.total()\n".repeat(count)}`;
  const { slice, call } = await openFiles({ "cart.py": CART, "a/one.py": uses(9), "two.py": uses(3) });
  const { text } = await slice("cart.py", "Cart.total", { callers: true });
  expect(rowsIn(text)).toEqual([]);
  const [, symbol, paths] =
    /\[12 undecided, not listed: a\/one\.py 9, two\.py 3\. .*symbol "(.+)", path "(.+)", callers_only/.exec(text);
  expect(rowsIn((await call("symbol_slice", { symbol, path: paths, callers_only: true })).text)).toHaveLength(12);
  expect(rowsIn((await call("symbol_slice", { symbol, path: "two.py", callers_only: true })).text)).toHaveLength(3);
});

test("a long list drops the code before it drops a caller, and counts what does not fit", async () => {
  const { slice } = await openFiles({ "a.py": `def pay():\n    pass\n${repeat(450, (index) => `pay(${index})\n`)}` });
  const { text } = await slice("a.py", "pay", { callers_only: true });
  expect(text).toMatch(/^a\.py:102: pay\(99\)\na\.py:103\n.*^a\.py:402\n\[50 more uses: a\.py 50\. /ms);
});

test("an edit shows in the next call", async () => {
  const { folder, slice } = await openFiles({ "cart.py": CART, "use.py": "from cart import Cart as X\nX().total()\n" });
  expect(rowsIn((await slice("cart.py", "Cart.total", { callers_only: true })).text)).toEqual(["use.py:2 uses"]);
  writeFiles(folder, { "use.py": "from cart import Till as X\nX().total()\n" });
  expect(rowsIn((await slice("cart.py", "Cart.total", { callers_only: true })).text)).toEqual([]);
});

test.for([
  [
    "an import cycle",
    { "a.ts": 'export { pay } from "./b";', "b.ts": 'export { pay } from "./a";' },
    "./a",
    /pay form a cycle/,
  ],
  [
    "a cycle of stars",
    { "a.ts": 'export * from "./b";', "b.ts": 'export * from "./a";' },
    "./a",
    /pay was not found in \.\/a/,
  ],
  [
    "a broken tsconfig",
    { "tsconfig.json": '{ "compilerOptions": { "paths": ' },
    "@app/pay",
    /tsconfig\.json is not valid JSON/,
  ],
  ["a tsconfig that extends itself", { "tsconfig.json": '{ "extends": "./tsconfig" }' }, "@app/pay", /extends itself/],
  ["a missing dependency", {}, "billing", /billing is not installed/],
  ["a missing file", {}, "./gone", /\.\/gone was not found/],
])("%s gives an answer by name that says so", async ([, files, specifier, reason]) => {
  const use = `import { pay } from "${specifier}";\npay();\n`;
  const { slice } = await openFiles({ ...files, "pay.ts": "export function pay() {}\n", "use.ts": use });
  const { text } = await slice("pay.ts", "pay", { callers_only: true });
  expect(rowsIn(text)).toEqual(["use.ts:2 may use"]);
  for (const reply of [text, (await slice("use.ts", "pay")).text]) {
    expect(reply).toMatch(reason);
    expect(reply).toContain("matched by name");
  }
});

test("a language without a resolver, an ambiguous name and a fixture go by name, and say so", async () => {
  const { slice } = await openFiles({
    "a.lua": "function pay() end\nbank.pay()\n",
    "cart.py": `${CART}Cart().total()\n`,
    "conftest.py": "@pytest.fixture\ndef client():\n    pass\ndef test_a(client):\n    pass\n",
  });
  for (const [symbol, row] of [
    ["pay", "a.lua:2"],
    ["total", "cart.py:8"],
    ["client", "conftest.py:4"],
  ]) {
    expect((await slice(undefined, symbol, { callers: true })).text).toContain(`matched by name, not by type]\n${row}`);
  }
});

test("code that defines itself in circles, or without end, gets an answer", async () => {
  const chain = repeat(300, (index) => `v${index + 1} = v${index}\n`);
  const { slice } = await openFiles({
    "a.py": `class A(B):\n    def run(self): return self.run().run()\nclass B(A): pass\nx = y\ny = x\nx.run()\nv0 = A()\n${chain}v300.run()\n`,
  });
  expect(rowsIn((await slice("a.py", "A.run", { callers_only: true })).text)).toEqual([
    "a.py:2 uses",
    "a.py:308 may use",
    "a.py:6 may use",
  ]);
});

test.for([
  ["py", "class Cart:\n    def __init__(self):\n        self.items = []\n\nCart().items\n"],
  ["ts", "class Cart {\n  constructor(readonly items: string[]) {}\n}\n\nnew Cart([]).items;\nnew Cart([]);\n"],
  ["java", "record Cart(int items) {\n}\nclass Till {\n  int count(Cart cart) {\n    return cart.items();\n  }\n}\n"],
])("the callers of a field that no outline lists are its own, in .%s", async ([extension, text]) => {
  const { slice } = await openFiles({ [`Cart.${extension}`]: text });
  const reply = await slice(undefined, "Cart.items", { callers_only: true });
  expect(reply.text).toContain("1 use of Cart.items");
  expect(rowsIn(reply.text)).toEqual([`Cart.${extension}:5 uses`]);
});

test("an implementation is named for itself, and not for another definition on its line", async () => {
  const { slice } = await openFiles({
    "a.ts": "interface Job { run(): void }\nclass Copy implements Job { stop() {} run() {} }\n",
  });
  expect((await slice("a.ts", "Job", { callers_only: true })).text).toMatch(/^a\.ts:2-2 Copy$/m);
  expect((await slice("a.ts", "Job.run", { callers_only: true })).text).toMatch(/^a\.ts:2-2 Copy\.run$/m);
});

test("a Rust module whose file is out of reach is not called a missing dependency", async () => {
  const { slice } = await openFiles({
    "Cargo.toml": "",
    "src/lib.rs": '#[path = "unix.rs"]\nmod system;\nfn main() {\n    system::open();\n}\n',
    "src/unix.rs": "pub fn open() {}\n",
  });
  const { text } = await slice("src/unix.rs", "open", { callers_only: true });
  expect(rowsIn(text)).toEqual(["src/lib.rs:4 may use"]);
  expect(text).toContain("the file of module system was not found");
});

/** Fifteen files that hold this pass the parse limit, and are quick to parse. */
const LONG_STRING = `"""${repeat(400, () => `${"long ".repeat(80)}\n`)}"""\n`;

test("a file past the parse limit is counted when it holds only another name for the definition", async () => {
  const fillers = Array.from({ length: 15 }, (_, index) => [`filler${index}.py`, `pay = 1\n${LONG_STRING}`]);
  const { slice } = await openFiles({
    "till.py": "def pay():\n    pass\n",
    "api.py": "from till import pay as settle\n",
    "use.py": "from api import settle\nsettle()\n",
    ...Object.fromEntries(fillers),
  });
  expect((await slice("till.py", "pay", { callers_only: true })).text).toMatch(/not examined: use\.py 2/);
  // The call that the note gives must learn the alias from a file outside its path.
  expect(rowsIn((await slice("use.py", "till.py:pay", { callers_only: true })).text)).toEqual(["use.py:2 uses"]);
});

test("a constructor's callers are not looked for in every file that has a constructor, nor any callers in prose", async () => {
  const other = `class Other:\n    def __init__(self): pass\n${LONG_STRING}`;
  const { slice } = await openFiles({
    "cart.py": "class Cart:\n    def __init__(self): pass\nclass Basket(Cart): pass\n",
    "use.py": "from cart import Basket\nBasket()\n",
    "till.rb": "def pay\nend\npay\n",
    LICENSE: "You need not pay for this.\n",
    ...Object.fromEntries(Array.from({ length: 15 }, (_, index) => [`other${index}.py`, other])),
  });
  expect((await slice("cart.py", "Cart.__init__", { callers_only: true })).text).toMatch(/\nuse\.py:2: Basket\(\)$/);
  expect(rowsIn((await slice("till.rb", "pay", { callers_only: true })).text)).toEqual(["till.rb:3 uses"]);
});

test("the subclasses of every subclass are found, however many there are", async () => {
  const { slice } = await openFiles({
    "base.py": `class Field: pass\n${repeat(200, (index) => `class Kind${index}(Field): pass\n`)}`,
    "last.py": "from base import Kind199\nclass Last(Kind199): pass\n",
  });
  expect((await slice("base.py", "Field", { callers_only: true })).text).toContain("[implementations of Field: 201]");
});
