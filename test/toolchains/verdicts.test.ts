// The property that PASSED speaks for the whole command, on real runners that pass, fail, die or are missing.
import fc from "fast-check";
import { expect, test } from "vitest";
import { commandLists, isPassed } from "../command/support/lists.ts";
import { propertyRuns } from "../support/fuzz.ts";
import { connect, makeFolder, needs } from "../support/thresh.ts";

const goTest = (name, body) =>
  `package ${name}\n\nimport (\n\t"os"\n\t"testing"\n)\n\nvar _ = os.Exit\n\nfunc TestIt(t *testing.T) { ${body} }\n`;
const nodeTest = (body) => `require("node:test")("it", () => { ${body} });\n`;

const PROJECT = {
  "go.mod": "module example.com/shop\n\ngo 1.21\n",
  "ok/a_test.go": goTest("ok", ""),
  "bad/a_test.go": goTest("bad", 't.Fatal("no")'),
  "dies/a_test.go": goTest("dies", "os.Exit(3)"),
  "test_ok.py": "def test_it():\n    pass\n",
  "test_bad.py": "def test_fine():\n    pass\n\ndef test_it():\n    assert 1 == 2\n",
  "test_dies.py": "import os\n\ndef test_it():\n    os._exit(3)\n",
  "ok.cjs": nodeTest(""),
  "bad.cjs": nodeTest('throw new Error("no");'),
};

const PYTEST = "python3 -m pytest -p no:cacheprovider";
const PASSING = [`${PYTEST} test_ok.py`, "go test ./ok", "node --test ok.cjs"];
const FAILING = [
  ...["test_bad.py", "test_dies.py", "--no-such-flag", "nosuch.py"].map((target) => `${PYTEST} ${target}`),
  ...["./bad ./ok", "./dies ./ok", "./nosuch"].map((target) => `go test -vet=off ${target}`),
  ...["node --test bad.cjs", "node --test nosuch.cjs", "python3 -m nosuch_runner", "nosuch/jest", "cd nosuch"],
];

test("PASSED never appears unless everything in the list passed", { timeout: 1_800_000 }, async (context) => {
  needs(context, "python3", "-m", "pytest", "--version");
  needs(context, "go", "version");
  const { call } = await connect(makeFolder(PROJECT), { env: { PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" } });
  let passes = 0;
  const property = fc.asyncProperty(commandLists(PASSING, FAILING), async ({ command, isAllPassing }) => {
    const { text } = await call("test_compress", { command });
    if (isPassed(text)) passes++;
    expect(isPassed(text) && !isAllPassing, text).toBe(false);
  });
  await fc.assert(property, propertyRuns(11, 50));
  expect(passes).toBeGreaterThan(3);
});
