// Code that other outliners get wrong, and input that is no code at all.
import { expect, test } from "vitest";
import { qualifiedName, walkDefinitions } from "../../src/code/definitions.ts";
import { outlineText } from "../../src/code/outline.ts";
import { headersIn, openFiles, pythonFunction, repeat } from "../slice/support.ts";
import { writeFiles } from "../support/thresh.ts";
import { entriesOf, outlineOf, sampleText } from "./support.ts";

const namesIn = ({ definitions }) =>
  walkDefinitions(definitions).map((each) => `${qualifiedName(each)} ${each.definition.startLine}`);

test.for([
  ["an abstract class", "orders.ts", "export abstract class Repository<Item extends { id: string }>"],
  ["an abstract method", "orders.ts", "27 protected abstract load(id: string): Promise<Item>"],
  ["an arrow function", "queue.js", "29-35 const retry = async (job, { attempts, delayMs } = DEFAULTS) =>"],
  ["an object's method", "orders.ts", "67-69 list(page: number)"],
  ["a CommonJS export", "queue.js", "45-47 isIdle(queue)"],
  ["a namespace's member", "matrix.cpp", "45 constexpr double kEpsilon = 1e-9"],
  ["an overload", "money.py", "54-55 @overload def parse_amount(value: str) -> Money"],
  [
    "a signature of several lines",
    "money.py",
    '27-37 @classmethod def parse(cls, text: str, *, currency: str = "EUR")',
  ],
])("the outline holds %s", async ([, name, entry]) => {
  expect(await outlineOf(name, sampleText(name))).toContain(entry);
});

test.for([
  ["(function () {", "})();"],
  [";(function () {", "}.call(this));"],
  ["(() => {", "})();"],
  ["!function () {", "}();"],
  ['define(["a"], function (a) {', "});"],
  ["(function (root, make) { root.lib = make(); })(this, function () {", "});"],
])("a file inside %s is outlined", async ([open, close]) => {
  const text = `${open}\n  var LIMIT = 3;\n  function add(a, b) {\n    var sum = a + b;\n    return sum;\n  }\n${close}\n`;
  const entries = (await entriesOf("a.js", text)).map((entry) => entry.trim());
  expect(entries).toEqual(["2 var LIMIT = 3", "3-6 function add(a, b) ..."]);
});

test("a file that is one long function lists the functions inside it", async () => {
  const inner = repeat(60, (index) => `  function step${index}(input) {\n    const local = input;\n  }\n`);
  const outline = await outlineOf("a.js", `module.exports = function plugin(app) {\n${inner}};\n`);
  expect(outline).toContain("\n 179-181 function step59(input) ...");
  expect(outline).not.toContain("local");
});

test("describe and it blocks are the outline of a test file", async () => {
  const text = `describe("cart", () => {
  const cart = new Cart();
  function fill() {}
  describe.each([1, 2])("with %i items", (count) => {
    it("adds up", async () => {
      const total = cart.total();
    });
    it.skip(\`ships\`, function () {});
  });
});
`;
  expect(namesIn(await outlineText(text, "a.test.ts"))).toEqual([
    "cart 1",
    "cart.fill 3",
    "cart > with %i items 4",
    "cart > with %i items > adds up 5",
    "cart > with %i items > ships 8",
  ]);
  const spec = 'RSpec.describe Cart do\n  it "adds up" do\n    expect(1).to eq 1\n  end\nend\n';
  expect(await entriesOf("cart_spec.rb", spec)).toEqual(["1-5 RSpec.describe Cart", ' 2-4 it "adds up" ...']);
});

test("a list of exports is never cut, and a long value is", async () => {
  const names = Array.from({ length: 80 }, (_, index) => `name${index}`).join(", ");
  for (const text of [`export { ${names} };`, `module.exports = { ${names} };`]) {
    expect(await outlineOf("a.js", text)).toContain(names);
  }
  expect(await outlineOf("a.js", `const all = [${names}];`)).toMatch(/^1 const all = \[name0, .{40,60}…$/m);
});

// Each is the line of a sample to replace, and what a half-made edit leaves there.
test.for([
  ["money.py", 37, "        return cls(int(digits(text), "],
  ["orders.ts", 35, ""],
  ["orders.ts", 43, "    const known = await this.store.find(id, {"],
  ["queue.js", 13, ""],
  ["cache.go", 43, ""],
  ["ledger.rs", 40, ""],
  ["Invoice.java", 35, ""],
  ["ring.c", 33, ""],
  ["matrix.cpp", 42, ""],
  ["Basket.cs", 34, ""],
  ["account.rb", 17, ""],
  ["Mailer.php", 35, ""],
  ["Session.kt", 35, ""],
  ["Shapes.scala", 13, ""],
  ["stack.lua", 9, ""],
  ["counter.ex", 15, ""],
  ["deploy.sh", 16, ""],
])("a slip in %s at line %i is flagged, and later definitions keep their place", async ([name, line, slip]) => {
  const text = sampleText(name);
  const broken = await outlineText(
    text
      .split("\n")
      .with(line - 1, slip)
      .join("\n"),
    name,
  );
  const later = namesIn(await outlineText(text, name)).filter((each) => each.split(" ").at(-1) > line);
  expect(later.length).toBeGreaterThan(0);
  expect(namesIn(broken)).toEqual(expect.arrayContaining(later));
  expect(broken.unread.some(({ startLine, endLine }) => startLine <= line && line <= endLine + 1)).toBe(true);
});

test("without indentation to go by, what a slip swallows is named as unread", async () => {
  const text = `function first() {\nif (a) {\n}\n${repeat(5, (index) => `function later${index}() {\nreturn 1;\n}\n`)}`;
  const outline = await outlineText(text, "a.js");
  const isUnread = outline.unread.some(({ startLine, endLine }) => startLine <= 16 && endLine >= 16);
  expect(namesIn(outline).includes("later4 16") || isUnread).toBe(true);
  expect(await outlineOf("a.js", text)).toMatch(/^\[partial parse: unread lines \d/m);
});

test.for([
  ["int count GUARDED_BY(lock) = 0;", "count"],
  ["static ossl_unused ossl_inline int ERR_GET_LIB(unsigned long code) { return 0; }", "ERR_GET_LIB"],
  ["PyAPI_FUNC(PyObject *)\nPyList_New(Py_ssize_t size);", "PyList_New"],
  ["extern int __fpending (FILE *__fp) __THROW __nonnull ((1));", "__fpending"],
  ["WINBASEAPI BOOL WINAPI CloseHandle(_In_ HANDLE object);", "CloseHandle"],
  ["int (*handler_of(struct loop *loop))(int signal);", "handler_of"],
  ["LUA_API lua_Alloc (lua_getallocf) (lua_State *L, void **ud);", "lua_getallocf"],
  ["extern const char messages[] attribute_hidden;", "messages"],
  ["CARD16 class;", "class"],
  ["typedef unsigned long DWORD;", "DWORD"],
  ["struct point origin(void) { return zero; }", "origin"],
  ["template <class T> decltype(auto) first(T&& all) { return all[0]; }", "first"],
  ["Stream::Stream(int fd) NOEXCEPT : fd_{fd}, open_(true) {}", "Stream.Stream"],
])("macros do not hide the name in %s", async ([declaration, name]) => {
  const outline = await outlineText(`${declaration}\nint after(void);\n`, "a.h");
  expect(namesIn(outline)).toEqual([`${name} 1`, `after ${declaration.split("\n").length + 1}`]);
  expect(outline.unread).toEqual([]);
});

test("a struct with two type names keeps its fields", async () => {
  const entries = await entriesOf("a.h", "typedef struct _BOX {\n  int width;\n  int : 32;\n} BOX, *PBOX;\n");
  expect(entries).toEqual(["1-4 typedef struct _BOX {} BOX, *PBOX", " 2 int width"]);
});

test("a file that changed is read again", async () => {
  const { folder, slice } = await openFiles({ "a.py": pythonFunction("pay") });
  expect(headersIn(await slice("a.py", "pay"))).toEqual(["a.py:1-10"]);
  writeFiles(folder, { "a.py": pythonFunction("ask") + pythonFunction("pay") });
  expect(headersIn(await slice("a.py", "pay"))).toEqual(["a.py:12-21"]);
});

test("what has no outline says why, and the server goes on", async () => {
  const refused = {
    "huge.py": ["x = 1\n".repeat(1_000_000), /too large to parse .* line range/],
    "bundle.js": ["function a(b){return b+1};".repeat(5000), /minified.* line range/],
    "image.c": [Buffer.from([0x89, 0x50, 0, 0, 1, 2, 0, 255]), /binary/],
    "nested.java": [`${"class A {\n".repeat(150)}${"}\n".repeat(150)}`, /nested too deeply.* line range/],
    "nested.hpp": [`${"namespace a {\n".repeat(150)}${"}\n".repeat(150)}`, /nested too deeply.* line range/],
    "notes.xyz": ["some words on a line\n".repeat(500), /language is unknown.* line range/],
  };
  const deep = `x = ${"[\n".repeat(12_000)}${"]\n".repeat(12_000)}${pythonFunction("after")}`;
  const files = Object.fromEntries(Object.entries(refused).map(([name, [content]]) => [name, content]));
  const { skeleton, slice } = await openFiles({ ...files, "deep.py": deep, "good.py": sampleText("money.py") });
  for (const [name, [, reason]] of Object.entries(refused)) {
    expect(await skeleton(name)).toEqual({ isError: true, text: expect.stringMatching(reason) });
  }
  expect((await skeleton("deep.py")).text).toMatch(/def after\(self, amount\)|nested too deeply/);
  const mixed = await skeleton("nested.java,good.py", { depth: 1 });
  expect(mixed.text).toMatch(/class Money.*\[nested\.java .* has no outline/s);
  expect((await slice("notes.xyz", "2-3")).text).toBe(`notes.xyz:2-3\n${"some words on a line\n".repeat(2)}`);
});

test("a dense file gives up the doc lines of its functions, and no definition", async () => {
  const methods = repeat(80, (index) => `    def get${index}(self):\n        """Gives field ${index}."""\n`);
  const { skeleton } = await openFiles({ "a.py": `class Row:\n    """One record."""\n${methods}` });
  const { text } = await skeleton("a.py");
  expect(text).toContain("class Row  # One record");
  expect(text.match(/def get\d+\(self\) \.\.\.$/gm)).toHaveLength(80);
});

test("across a project, a type wins over the fields and variables that bear its name", async () => {
  const { slice } = await openFiles({
    "commit.h": "struct commit {\n  int date;\n};\n",
    "walk.c": "struct walk {\n  struct commit *commit;\n};\n",
    "tag.sh": "commit=$(git rev-parse HEAD)\n",
  });
  expect(headersIn(await slice(undefined, "struct commit"))).toEqual(["commit.h:1-3"]);
  expect((await slice(undefined, "commit")).text).toMatch(/^\[commit has 2 candidates/);
});

test("each name of a destructuring is a definition, unless it is an import", async () => {
  const text = `export const [user, setUser = noop, ...others] = createSignal(null);
export const { GET, auth: session, nested: { deep }, port = 80 } = NextAuth(options);
const { join } = require("node:path");
function run() {
  const [local] = pair();
}
`;
  expect(namesIn(await outlineText(text, "a.ts")).map((each) => each.split(" ")[0])).toEqual(
    "user setUser others GET session deep port run".split(" "),
  );
  expect((await entriesOf("a.ts", text)).filter((entry) => entry.includes("setUser"))).toHaveLength(1);
});

test("the members of an object passed to a call are listed at the top level, and nowhere else", async () => {
  const text = `export const api = router({
  list: procedure.query(async () => {
    send({
      hidden: 1,
    });
  }),
  admin: router({
    ban,
  }),
}).strict();
export const useBears = create((set) => ({
  bears: 0,
  add: () => set((state) => ({ hidden: 1 })),
}));
Page({
  title: "Home",
});
app.use(cors({ hidden: true }));
@Component({
  hidden: "app-root",
})
export class Root {
  form = group({
    hidden: 1,
  });
}
`;
  for (const name of ["a.ts", "a.js"]) {
    expect(namesIn(await outlineText(text, name)).map((each) => each.split(" ")[0])).toEqual(
      "api api.list api.admin api.admin.ban useBears useBears.bears useBears.add title Root Root.form".split(" "),
    );
  }
});
