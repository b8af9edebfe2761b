// What a command asked to see, and what is left of a run that a pipe or a host shortened.
import { expect, test } from "vitest";
import { reply, rows } from "../reduce/log-support.ts";

const PRINT = "rate is 42";
const PASSING_RUNS = [
  [
    "rspec",
    "-e rate",
    [PRINT, ".", "", "Finished in 0.1 seconds (files took 0.1 seconds to load)", "1 example, 0 failures"],
  ],
  [
    "ruby test/rate_test.rb",
    "-n test_rate",
    [
      "Run options: --seed 1",
      "",
      "# Running:",
      "",
      PRINT,
      ".",
      "",
      "Finished in 0.1s, 9.0 runs/s, 9.0 assertions/s.",
      "",
      "1 runs, 1 assertions, 0 failures, 0 errors, 0 skips",
    ],
  ],
  [
    "bun test",
    "-t rate",
    ["bun test v1.3.0 (b0a6feca)", PRINT, "", " 1 pass", " 0 fail", "Ran 1 test across 1 file. [9.00ms]"],
  ],
  [
    "phpunit",
    "--filter Rate",
    [
      "PHPUnit 9.6.7 by Sebastian Bergmann and contributors.",
      "",
      PRINT,
      "Time: 00:00.003, Memory: 4.00 MB",
      "",
      "OK (1 test, 1 assertion)",
    ],
  ],
  [
    "mix test",
    "test/rate_test.exs:3",
    [PRINT, ".", "Finished in 0.02 seconds (0.00s async, 0.02s sync)", "1 test, 0 failures"],
  ],
  ["npx playwright test", "-g rate", ["Running 1 test using 1 worker", PRINT, "", "  1 passed (1.2s)"]],
  [
    "build/rate_test",
    "--gtest_filter=Rate.Reads",
    [
      "[==========] Running 1 test from 1 test suite.",
      "[ RUN      ] Rate.Reads",
      PRINT,
      "[       OK ] Rate.Reads (0 ms)",
      "[==========] 1 test from 1 test suite ran. (0 ms total)",
      "[  PASSED  ] 1 test.",
    ],
  ],
];

test.for(PASSING_RUNS)("%s shows a passing test's prints with %s", async ([command, option, lines]) => {
  expect(await reply(lines, `${command} ${option}`)).toMatch(new RegExp(`PASSED.*\\n${PRINT}$`));
  expect(await reply(lines, command)).not.toContain(PRINT);
});

test("a long table of benchmarks keeps its best and worst rows", async () => {
  const time = (index) => ({ 250: 99_999, 300: 3 })[index] ?? 100 + (index % 17);
  const results = rows(500, (index) => `BenchmarkSum/size${index}-2 \t 1000\t ${time(index)} ns/op`);
  const text = await reply(["goos: linux", ...results, "PASS", "ok  \tshop\t1.2s"], "go test -bench .");
  for (const index of [0, 250, 300, 499]) expect(text).toContain(results[index]);
  expect(text).not.toContain(results[280]);
});

const CUT_RUN = [
  "E         - 12",
  "E         + 13",
  "",
  "tests/test_b.py:7: AssertionError",
  "=========================== short test summary info ============================",
  "FAILED tests/test_a.py::test_first - KeyError: 'a'",
  "FAILED tests/test_b.py::test_last - AssertionError: totals differ",
  "ERROR tests/test_c.py::test_setup - OSError",
  "========================= 2 failed, 1 error in 0.05s ==========================",
];

test.for([
  ["pytest | tail -9", []],
  ["cat a.py; pytest | tail -9", ["def total():", "    return 13"]],
])("in `%s`, the end of a traceback goes to its test", async ([command, shown]) => {
  const text = await reply([...shown, ...CUT_RUN], command);
  expect(text).toMatch(/test_last\n {2}tests\/test_b\.py:7\n.*totals differ\n +- 12\n +\+ 13/);
  expect(text).toContain(shown.join("\n"));
  expect(text).not.toMatch(/^E /m);
});

test("Copilot's notes about the progress that it took out are progress too", async () => {
  const lines = [
    "============================= test session starts ==============================",
    "[pytest session metadata: omitted 5 non-diagnostic line(s)]",
    "[pytest progress: omitted 41 PASSED test result line(s)]",
    ...CUT_RUN.slice(4),
  ];
  expect(await reply(lines, "pytest -v")).not.toContain("omitted");
});
