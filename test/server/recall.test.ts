import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { outputPath, saveOutput } from "../../src/store/outputs.ts";
import { connect, handleIn, makeFolder, thresh } from "../support/thresh.ts";

const ROWS = Array.from({ length: 6000 }, (_, index) => `row ${index + 1} error 100% ${"é".repeat(index % 30)}`);
const TEXT = `${ROWS.join("\n")}\n`;

/** Follows `next:` from the first page to the last. */
async function readPages(call, handle) {
  const pages = [];
  let lines = null;
  do {
    const { text } = await call("recall", { handle, lines });
    expect(text.length).toBeLessThanOrEqual(45_000);
    expect(text.split("\n").length).toBeLessThanOrEqual(2000);
    const [header, ...body] = text.replace(/\n\[thresh: .*$/, "").split("\n");
    pages.push(body.join("\n"));
    lines = /next: lines (\S+)/.exec(header)?.[1];
  } while (lines);
  return pages;
}

test("a cut comes back whole, page by page, after a restart and from another process", async () => {
  const root = makeFolder({ "rows.txt": TEXT });
  const first = await connect(root);
  const reply = (await first.call("smart_exec", { command: "cat rows.txt" })).text;
  await first.client.close();
  const handle = handleIn(reply);
  const [, start, end] = /lines (\d+)-(\d+)\]/.exec(reply).map(Number);
  expect(reply).toContain(`${ROWS[start - 2]}\n[… lines ${start}-${end}]\n${ROWS[end]}`);

  const { call } = await connect(root);
  expect((await call("recall", { handle, lines: "3000-3001" })).text).toBe(
    `lines 3000-3001 of 6000\n${ROWS[2999]}\n${ROWS[3000]}`,
  );
  expect((await call("recall", { handle, find: "row 4242 " })).text).toBe(
    `1 matching line of 6000\n4242: ${ROWS[4241]}`,
  );
  expect((await call("recall", { handle, find: ".*" })).text).toMatch(/^0 matching lines/);
  expect(`${(await readPages(call, handle)).join("\n")}\n`).toBe(TEXT);
  expect((await thresh(["recall", handle, "--raw"])).stdout).toBe(TEXT);
});

test("a line longer than a reply is paged too, and a match in it is shown with its surroundings", async () => {
  const line = `${"ab😀".repeat(20_000)}NEEDLE${"cd".repeat(30_000)}`;
  const handle = saveOutput(Buffer.from(line));
  const { call } = await connect(makeFolder());
  expect((await call("recall", { handle, find: "NEEDLE" })).text).toMatch(
    /^1 matching line of 1\n1:\d+: ….*😀NEEDLEcd/,
  );
  expect((await readPages(call, handle)).join("")).toBe(line);
});

test("a handle works for days, and an expired one or a bad range says so", async () => {
  const handle = saveOutput(Buffer.from("one\ntwo\n"));
  const age = (days) => utimesSync(outputPath(handle), new Date(), new Date(Date.now() - days * 86_400_000));
  const { call } = await connect(makeFolder());
  age(6);
  expect((await call("recall", { handle })).text).toBe("lines 1-2 of 2\none\ntwo");
  expect((await call("recall", { handle, lines: "9-12" })).text).toContain("within 1-2");
  expect((await call("recall", { handle, lines: "5-2" })).text).toContain("rising range");
  age(8);
  expect(await call("recall", { handle })).toEqual({ isError: true, text: expect.stringContaining("expired") });
});
