// Builds shell command lists out of test runs, for the property that PASSED speaks for the whole command.
import fc from "fast-check";

const OPERATORS = ["; ", "\n", " && ", " || ", " & wait; "];

/** Each wraps one run, which stands for `@`. */
const SHAPES = [
  ...Array(8).fill("@"),
  "@ | tail -20",
  "@ 2>&1 | tail -1",
  "@ 2>&1 | tail -4",
  "@ 2>/dev/null | tail -3",
  "@ 2>&1 | head -2",
  "@ 2>&1 |\n head -n 7",
  "@ |& grep -E 'ok|passed|pass '",
  "@ 2>&1 | grep -v FAIL",
  "@ 2>&1 | sed /FAIL/d",
  "@ 2>&1 | tee saved.log",
  "@ | cat",
  "@ > /dev/null",
  "@ &> /dev/null",
  "@ 2> /dev/null",
  "{ @ > saved.log 2>&1; tail -5 saved.log; }",
  "(@)",
  "(@ || true)",
  "{ @; echo done; }",
  "! @",
  "env CI=1 @",
  "bash -c '@; true'",
  "if @; then echo yes; fi",
  "for round in 1 2; do @; done",
  "x=$(@)",
];

const WHOLE_SHAPES = [
  "@",
  "@",
  "@",
  "@",
  "(@\n) 2>&1 | tail -6",
  "{ @\n} | head -40",
  "set -e; @",
  "set -o pipefail; @",
];

/** After a passing run, the shell does not run what follows `||`, or what follows `&&` when that run was negated. */
function isSkipped({ operator }, previous) {
  if (!previous) return false;
  return previous.shape === "! @" ? operator === " && " : operator === " || " && !/grep|head/.test(previous.shape);
}

const wrap = (shape, text) => shape.replace("@", () => text);

/** Lists of `passing` and `failing` commands. `isAllPassing` tells whether every one that may run passes. */
export function commandLists(passing, failing) {
  const step = fc.record({
    run: fc.oneof(
      { arbitrary: fc.constantFrom(...passing), weight: 2 },
      { arbitrary: fc.constantFrom(...failing), weight: 1 },
    ),
    shape: fc.constantFrom(...SHAPES),
    operator: fc.constantFrom(...OPERATORS),
  });
  return fc
    .tuple(fc.array(step, { minLength: 1, maxLength: 3 }), fc.constantFrom(...WHOLE_SHAPES))
    .map(([steps, whole]) => {
      const texts = steps.map(({ run, shape, operator }, index) => (index > 0 ? operator : "") + wrap(shape, run));
      return {
        command: wrap(whole, texts.join("")),
        isAllPassing: steps.every((step, index) => passing.includes(step.run) || isSkipped(step, steps[index - 1])),
      };
    });
}

export const isPassed = (reply) => /^\S+ \S+ (?:\S+ )?PASSED/.test(reply);
