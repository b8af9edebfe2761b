// Thresh's own lines are told from a file's or a program's.
import { expect, test } from "vitest";
import { isShortened } from "../../src/conversation/markers.ts";
import { THINNING_NOTE } from "../../src/conversation/thin.ts";
import { codeLines, pointersIn, Talk } from "./support.ts";

const MARKER = "[lines 1-57 are unchanged: lines 1-57 of the earlier read]";
const LINES = codeLines(60);

test.for([
  ["Write", { file_path: "a.ts", content: `a\n${MARKER}\nb` }, true],
  ["create", { path: "a.ts", file_text: "[lines 100-157 are unchanged: lines 1-58 of the earlier read]" }, true],
  ["Edit", { file_path: "a.ts", old_string: "a", new_string: "[54 lines are unchanged: lines 1-54 of it]" }, true],
  ["edit", { path: "a.ts", old_str: "a", new_str: MARKER }, true],
  ["edit", { filePath: "a.ts", oldString: "a", newString: "  [… 328 similar, lines 4-331]" }, true],
  [
    "edit",
    { path: "a.ts", edits: [{ oldText: "a", newText: "[thresh: cleared 9 lines of output, recall abc]" }] },
    true,
  ],
  ["apply_patch", { patchText: `*** Begin Patch\n*** Update File: a.ts\n+${MARKER}\n*** End Patch` }, true],
  ["apply_patch", { patchText: `*** Begin Patch\n*** Update File: a.ts\n-${MARKER}\n*** End Patch` }, false],
  ["Edit", { file_path: "a.ts", old_string: `a\n${MARKER}`, new_string: `b\n${MARKER}` }, false],
  ["Write", { file_path: "a.ts", content: `const note = "${MARKER}";\n[1, 2]` }, false],
  ["Write", { file_path: "a.md", content: `A pointer reads ${MARKER}\n${MARKER} is a pointer` }, false],
  ["Write", { file_path: "a.go", content: `a\r\n\t// ${MARKER}\r\n` }, true],
  ["Write", { file_path: "a.css", content: `/* ${MARKER} */` }, true],
  ["Bash", { command: `cat > a.ts <<'EOF'\na\n${MARKER}\nEOF` }, true],
  ["Bash", { command: `cat <<EOF | tee a.py\n# ${MARKER}\nEOF` }, true],
  ["Bash", { command: `wc -l <<EOF 2>&1\n${MARKER}\nEOF` }, false],
  ["Task", { content: MARKER }, false],
  ["Write", { file_path: "a.diff", content: `+${MARKER}` }, false],
])("%s with %j warns of a copied marker: %s", ([tool, args, warns]) => {
  expect(new Talk().call(tool, args, "Done.")).toMatch(
    warns ? /^Done\.\n\[thresh: warning: the file now holds the marker "\[/ : /^Done\.$/,
  );
  expect(new Talk().call(tool, args, "Refused.", { isError: true })).toBe("Refused.");
});

test("the warning quotes only the start of a long marker", () => {
  const content = `[thresh: cleared 9 lines of output; it names ${"Cart ".repeat(30)}, recall abcdefgh]`;
  expect(new Talk().call("Write", { file_path: "a.ts", content }, "Done.")).toContain(`"${content.slice(0, 60)}", not`);
});

test.for([
  ["[… 328 similar, lines 4-331]", 1],
  [MARKER, 0],
])("a command's output that holds the line %j gets %i pointers when it is repeated", ([line, count]) => {
  const talk = new Talk();
  const output = LINES.with(30, line).join("\n");
  talk.shell("./report", output);
  expect(pointersIn(talk.shell("./report", output)).filter((each) => each !== MARKER)).toHaveLength(count);
});

test.for([
  ["[thresh: cleared 9 lines of output, recall k3f9a2xq]", true],
  ["exit 127, 900 lines, recall k3f9a2xq\nsh: make: not found", true],
  ["exit 0 pytest PASSED: 12 passed", true],
  ["timeout after 120s, recall k3f9a2xq", true],
  ["signal SIGKILL vitest FAILED: 1 failed", true],
  [`<content>\n${THINNING_NOTE}\n1: a`, true],
  [`${LINES.join("\n")}\n${MARKER}`, true],
  ["exit 1\nError: no such file", false],
  ["exit 1, recall that this needs root", false],
  ["exit 1, recall settings from the last run", false],
  ["$ cat run.log\nexit 0 pytest PASSED: 12 passed", false],
  [`${LINES.join("\n")}\n${THINNING_NOTE}`, false],
  ["These files are unchanged: a.ts", false],
])("a replay tells whether recorded result %$ has already been through Thresh", ([text, expected]) => {
  expect(isShortened({ text }), text).toBe(expected);
});
