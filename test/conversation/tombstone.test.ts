// The one line that a cleared result leaves.
import { expect, test } from "vitest";
import { COLD, codeLines, Talk } from "./support.ts";

const LINES = codeLines(150);
const namesIn = (tombstone) => /; it names (.*), recall/.exec(tombstone)?.[1];

test.for([
  ["func NewCart() *Cart {", "NewCart"],
  ["func (c *Cart) Total() int {", "Total"],
  ["type Order struct {", "Order"],
  ["pub fn total<T>(items: T) {", "total"],
  ["export const rates = {", "rates"],
  ["import './main.js', './cart.test.mts', './View.tsx'", "main.js cart.test.mts View.tsx"],
  ["// ci.yml, docker-compose.yaml, util.c, util.h", "ci.yml docker-compose.yaml util.c util.h"],
  ["// order.go calls order.go, and not cart.ts", "order.go"],
  ["// this type only holds what response.json() gives", undefined],
])("a read of cart.ts with the line %j leaves the names %j", ([line, names]) => {
  const talk = new Talk();
  talk.read("src/cart.ts", [line, ...LINES]);
  expect(namesIn(talk.nextTurn(COLD)[0])).toBe(names);
});

test("a short result gets a short list of names", () => {
  const talk = new Talk();
  talk.shell("ls", Array.from({ length: 25 }, (_, index) => `part${index}.ts`).join("\n"));
  talk.shell("./report", LINES.join("\n"));
  const names = namesIn(talk.nextTurn(COLD)[0]);
  expect(names).toMatch(/^part0.ts .* …$/);
  expect(names.length).toBeLessThan(80);
});

test("a result that pointed names only what it showed itself", () => {
  const talk = new Talk();
  talk.read("cart.py", ["def before():", ...LINES]);
  talk.read("cart.py", ["def before():", ...LINES, "def after():"]);
  expect(talk.nextTurn(COLD).map(namesIn)).toEqual(["before", "after"]);
});

test.for([
  ["Bash", { command: "make" }, "timeout after 120s", "151 lines of output (timeout after 120s)"],
  ["Bash", { command: "make" }, "make: the script ended with exit 1", "151 lines of output"],
  ["Bash", { command: "cat run.sh" }, "set -e", "151 lines of output"],
  ["WebFetch", { url: "https://example.com" }, "exit 1 is how a script fails", "151 lines of output"],
])("%s with %j that opens with %j leaves %j", ([name, args, opening, what]) => {
  const talk = new Talk();
  talk.call(name, args, [opening, ...LINES].join("\n"));
  expect(talk.nextTurn(COLD)[0].split(", recall")[0]).toBe(`[thresh: cleared ${what}`);
});
