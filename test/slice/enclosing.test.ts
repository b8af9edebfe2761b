import path from "node:path";
import { expect, test } from "vitest";
import { nameEnclosingSymbol } from "../../src/code/enclosing.ts";
import { Workspace } from "../../src/system/workspace.ts";
import { makeFolder } from "../support/thresh.ts";
import { headersIn, openFiles } from "./support.ts";

const FILES = {
  "app/tests/test_tax.py": "class TestTax:\n    def test_rate(self):\n        assert 0\n",
  "app/cart/cart_test.go": "package cart\n\nfunc (s *Suite) TestAdd() {\n\tt.Fail()\n}\n",
  "app/tip.test.js": 'describe("tip", () => {\n  it("rounds, then adds 1.5", () => {\n    fail();\n  });\n});\n',
  "a/same.py": "def first():\n    pass\n",
  "b/same.py": "def second():\n    pass\n",
};

test("a place is named however the runner printed it, and the name slices", async () => {
  const { folder, slice } = await openFiles(FILES);
  for (const [file, line, name, header] of [
    ["tests/test_tax.py", 3, "TestTax.test_rate", "app/tests/test_tax.py:2-3"],
    [path.join(folder, "app/tip.test.js"), 3, "tip > rounds, then adds 1.5", "app/tip.test.js:2-4"],
    ["cart_test.go", 4, "Suite.TestAdd", "app/cart/cart_test.go:3-5"],
  ]) {
    expect(await nameEnclosingSymbol({ file, line }, path.join(folder, "app"), new Workspace([folder]))).toBe(name);
    expect(headersIn(await slice(undefined, name))).toEqual([header]);
  }
});

test("an ambiguous, missing, denied or outside file has no name", async () => {
  const folder = makeFolder(FILES);
  const outside = path.join(makeFolder(FILES), "a/same.py");
  for (const file of ["same.py", "gone.py", "app/tests/test_tax.py", outside]) {
    expect(await nameEnclosingSymbol({ file, line: 2 }, folder, new Workspace([folder], ["tests"]))).toBeUndefined();
  }
});
