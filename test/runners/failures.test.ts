// How failures are shown: shared causes, names, what a test printed, and differences that are hard to see.

import { expect, test } from "vitest";
import { renderBody } from "../../src/deliver/render.ts";
import { revealDifferences } from "../../src/reduce/tests/invisible.ts";
import { renderFailures } from "../../src/reduce/tests/render.ts";
import { newFailure } from "../../src/reduce/tests/report.ts";
import { DEFAULT_REPLY_LIMIT } from "../../src/text/reply-limit.ts";
import { replyTo } from "./support.ts";

const ROOM = { tokens: 2000, bytes: 30_000, characters: 30_000, lines: 1500, isStrict: false };
const range = (count) => Array.from({ length: count }, (_, index) => index);

/** Each failure is [name, details], and has the raw line of its position. */
function render(failures, room = {}) {
  const made = failures.map(([name, details], index) => newFailure(name, [{ number: index + 1, text: "" }], details));
  return renderBody(renderFailures(made, { ...ROOM, ...room }, {}), DEFAULT_REPLY_LIMIT, { clipLines: true });
}

const inMoney = (line, details = {}) => ({
  scope: "a.py",
  frames: [
    { file: "a.py", line },
    { file: "money.py", line: 2 },
  ],
  message: ["NameError: RATE"],
  ...details,
});

test("a shared cause comes first and once, and its tests' class is said once", () => {
  const lone = ["b.py::test_lone", { message: ["assert 1 == 2"] }];
  const shared = ["adds", "drops", "sums"].map((name, index) => [`a.py::Cart::test_${name}`, inMoney(index + 1)]);
  expect(render([lone, ...shared]).split("\n")).toEqual([
    "3 with one cause:",
    "  money.py:2",
    "  NameError: RATE",
    "a.py::Cart:",
    "  test_adds  line 1",
    "  test_drops  line 2",
    "  test_sums  line 3",
    "b.py::test_lone",
    "  assert 1 == 2",
  ]);
});

test("cases collapse after the third behind a marker, unless their causes differ", () => {
  const cases = (message) =>
    range(9).map((n) => [`a.py::t[${n}]`, inMoney(1, { caseOf: "a.py::t", message: [message(n)] })]);
  expect(render(cases(() => "no"))).toMatch(/t\[2\]\n\[… 6 more cases, lines 4-9\]$/);
  const apart = render(cases((n) => `no ${n}`));
  for (const n of range(9)) expect(apart).toContain(`a.py::t[${n}]`);
});

test("different tests keep their names on any budget, however alike", () => {
  const failures = range(200).map((n) => [`a.py::test_${n}_x`, inMoney(n + 1)]);
  for (const room of [{}, { tokens: 1, isStrict: true }]) {
    const text = render(failures, room);
    for (const n of range(200)) expect(text).toContain(`test_${n}_x`);
  }
});

test("one error raised in many tests' own bodies is one cause, and a failed assertion is not", () => {
  const own = (message) =>
    range(5).map((n) => [`t${n}`, { frames: [{ file: "a.js", line: n + 1 }], message: [message] }]);
  expect(render(own("ReferenceError: db is not defined"))).toMatch(
    /^5 with one cause:\n {2}ReferenceError.*\nt0 {2}a\.js:1\n/,
  );
  expect(render(own("expected true to be false"))).not.toContain("one cause");
});

test("Go's numbered subtests collapse, and those named in words do not", async () => {
  const { body } = await replyTo("go_whitespace");
  expect(body).toMatch(/TestMany\/case_2\n\[… 9 more cases/);
  for (const name of ["empty_cart", "one_item", "refund", "coupon", "gift_card"])
    expect(body).toContain(`TestNamed/${name}`);
});

test.for(["cargo_backtrace", "jest_whitespace", "vitest_whitespace", "mocha_whitespace"])(
  "a failing test's short output is whole: %s",
  async (name) => {
    expect((await replyTo(name)).body).toMatch(/\n {2}output: cursor=41(?:\n {4}step \d){6}/);
  },
);

test("node:test's prints are given to no test, since it does not tell whose they are", async () => {
  const { body } = await replyTo("node_tap_whitespace");
  expect(body).toContain("cursor=41");
  expect(body).not.toContain("output:");
});

test("a long output keeps both ends and a marker", () => {
  const text = render([["t", { message: ["no"], output: range(100).map((n) => `step ${n}`) }]]);
  expect(text).toMatch(/output: step 0\n.*\n.*\n {4}…\n[^…]*step 99\n\[… line 1\]$/);
});

test("tests with one cause each show what they printed", () => {
  const text = render(range(2).map((n) => [`t${n}`, inMoney(1, { output: [`id=${n}`] })]));
  expect(text).toContain("output of t0: id=0\n  output of t1: id=1");
});

test.for([
  [
    "pytest_qq_whitespace",
    ["+ the report␠", "pri<U+200B>ce", "10<U+00A0>kg", "+ ␉b", "- ␠\n", "cafe<U+0301>", "p<U+0430>ss"],
  ],
  ["unittest_whitespace", ["- two␠"]],
  ["go_whitespace", ["got:  total 5␠", "got abc␍, want abc", "a<U+200B>b", "got:  a␉b"]],
  ["jest_whitespace", ["+ two␠", "pri<U+200B>ce", "10<U+00A0>kg"]],
  ["vitest_whitespace", ["+ two␠", "pri<U+200B>ce"]],
  ["mocha_whitespace", ["pri<U+200B>ce"]],
])("differences stay visible: %s", async ([name, facts]) => {
  const { body } = await replyTo(name);
  for (const fact of facts) expect(body).toContain(fact);
  expect(body).not.toMatch(/^ *- (.*)\n *\+ \1$(?!\n *\?)/m);
});

test("an added line that reads like the removed one says that it differs", () => {
  const [, , first, second] = revealDifferences(["- a", "- b", "+ a", "+ c"]);
  expect([first, second]).toEqual(["+ a  (differs in a line ending or a control code)", "+ c"]);
});

test("text with nothing hidden in it stays as it is", () => {
  const message = ["Ошибка: нет\\nфайла 👩‍💻 é 5 μs", "{", "    },", "  },", "- a", "  b", "+ a", "\tat home"];
  expect(revealDifferences(message)).toEqual(message);
  expect(revealDifferences(["Not equal: ", "+ "])).toEqual(["Not equal:", "+"]);
});

const totalCase = (index, message = `Total(${index}) = ${index * 3}, want 0`) => [
  `a.py::test_total[${index}]`,
  { scope: "a.py", caseOf: "a.py::test_total", frames: [{ file: "a.py", line: 4 }], message: [message] },
];

test("over the budget, cases that differ only in values are listed with those values", () => {
  const body = render([...range(300).map((index) => totalCase(index)), totalCase(300, "the ledger is locked")]);
  expect(body).toContain("Total(2) = 6, want 0");
  expect(body).toContain("fails alike at a.py:4 in 297 more cases, with these values: test_total[3] (3 9), ");
  expect(body).toContain("test_total[299] (299 897)");
  expect(body).toContain("the ledger is locked");
});

test("such cases each keep their message while the budget allows", () => {
  expect(render(range(49).map((index) => totalCase(index)))).toContain("Total(48) = 144, want 0");
});

test("their values go before their names do", () => {
  const body = render(
    range(300).map((index) => totalCase(index)),
    { tokens: 500, isStrict: true },
  );
  expect(body).toContain("in 297 more cases: test_total[3], test_total[4], ");
  expect(body).toContain("test_total[299]\n");
});
