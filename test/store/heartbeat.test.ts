import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { lastHookFault, recordHookFault } from "../../src/store/heartbeat.ts";
import { UserError } from "../../src/text/user-error.ts";
import { makeFolder } from "../support/thresh.ts";

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

test.for([
  [() => JSON.parse("hunter2"), /^SyntaxError: Unexpected token, in JSON\.parse$/],
  [() => new RegExp("hunter2".concat("(")), /^SyntaxError: Invalid regular expression/],
  [() => JSON.parse("null").hunter2, /^TypeError: Cannot read properties of null/],
  [() => readFileSync("/no/hunter2"), /^Error: ENOENT, in /],
  [() => new Error("hunter2\n    at hunter2 (a.js:1:1)"), /^Error/],
  [() => "hunter2", /^an unknown error$/],
  [() => new UserError("thresh.jsonc:1:2 is not valid JSON"), /^thresh\.jsonc:1:2 is not valid JSON$/],
])("a hook's fault is stored without the text that it quotes (%#)", ([action, cause]) => {
  const folder = makeFolder();
  recordHookFault("hook", thrownBy(action) ?? action(), folder);
  expect(lastHookFault("hook", folder).cause).toMatch(cause);
  expect(lastHookFault("hook").cause).not.toContain("hunter2");
  expect(lastHookFault("hook", makeFolder())).toBeUndefined();
});

test("a fault in a folder that is gone is still stored for the hook as a whole", () => {
  recordHookFault("other", new RangeError("Invalid string length"), "/no/such/folder");
  expect(lastHookFault("other").cause).toMatch(/^RangeError: Invalid string length/);
});
