// The terminal model, with a real emulator as the oracle.
import { createRequire } from "node:module";
import fc from "fast-check";
import { expect, test } from "vitest";
import { playOnTerminal } from "../../src/reduce/noise/terminal.ts";
import { numberLines } from "../../src/text/lines.ts";
import { propertyRuns } from "../support/fuzz.ts";

const { Terminal } = createRequire(new URL("../packages/main/", import.meta.url))("@xterm/headless");

const render = (text) => [...playOnTerminal(numberLines(text))].map((line) => line.text.trimEnd());

test("redraws end as they do in xterm", async () => {
  const piece = fc.constantFrom(
    ...["abc", "de", "0123456", " ", "\r", "\n", "\r\n", "\b", "\x1b[31m", "\x1b]0;title\x07"],
    ...[
      "\x1b[A",
      "\x1b[2A",
      "\x1b[F",
      "\x1b[K",
      "\x1b[1K",
      "\x1b[2K",
      "\x1b[J",
      "\x1b[G",
      "\x1b[3G",
      "\x1b[2C",
      "\x1b[2D",
    ],
  );
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 25 }), async (pieces) => {
    const terminal = new Terminal({ cols: 250, rows: 30, convertEol: true, allowProposedApi: true });
    await new Promise((done) => terminal.write(pieces.join(""), done));
    const rows = Array.from({ length: 30 }, (_, row) =>
      terminal.buffer.active.getLine(row).translateToString().trimEnd(),
    );
    terminal.dispose();
    expect(render(pieces.join("")).join("\n").trimEnd()).toBe(rows.join("\n").trimEnd());
  });
  await fc.assert(property, propertyRuns(5, 300));
});

test("an error that a later frame wrote over is saved, and a cleared screen loses nothing", () => {
  expect(render("error: disk is full\r\x1b[Kretrying\r\x1b[Kdone")).toEqual(["error: disk is full", "done"]);
  expect(render("first\n\x1b[2J\x1b[Hsecond")).toEqual(["first", "second"]);
});
