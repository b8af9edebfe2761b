import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { copyFixture, writeFiles } from "../support/thresh.ts";
import { headersIn, openFiles, openFolder, repeat } from "./support.ts";

/** For each fixture, the ranges that a symbol must give. */
const CASES = {
  "guide.md": {
    "front matter": ["1-4"],
    tags: ["3-3"],
    "Install, configure, and run": ["10-19"],
    "## Install, configure, and run": ["10-19"],
    "#install-configure-and-run": ["10-19"],
    "Install, configure, and run,Release 1.2.0": ["10-19", "21-29"],
    "Release 1.2.0 > Linux": ["27-29"],
    "The split() call": ["31-36"],
    13: ["10-19"],
  },
  "settings.jsonc": {
    name: ["2-2"],
    "editor.fontSize": ["3-4"],
    "editor.theme": ["7-7"],
    "editor.rulers[1]": ["6-6"],
    "a, b": ["9-11"],
    404: ["10-10"],
    "tasks[0].run": ["15-15"],
    "$.tasks[1].name": ["17-17"],
    "/tasks/0": ["13-16"],
  },
  "deploy.yaml": {
    kind: ["1-1", "18-18"],
    "[1].metadata.name": ["20-20"],
    "spec.replicas": ["7-8"],
    "spec.script": ["9-11"],
    "spec.containers": ["13-16"],
    'metadata.labels["app.kubernetes.io/name"]': ["5-5"],
    "containers[0].image": ["16-16"],
  },
  "project.toml": {
    "tool.ruff": ["3-11"],
    "tool.ruff.line-length": ["5-5"],
    "tool.ruff.lint.select": ["8-11"],
    bin: ["13-18"],
    "bin[1].name": ["17-17"],
    'bin[1]."file.name"': ["18-18"],
  },
};

test.for(Object.entries(CASES))(
  "%s slices by heading or key path, with CRLF and a BOM too",
  async ([name, symbols]) => {
    const { folder, slice } = await openFolder(copyFixture("documents"));
    const saved = `Saved ${name.toUpperCase()}`;
    writeFiles(folder, { [saved]: `\ufeff${readFileSync(path.join(folder, name), "utf8").replaceAll("\n", "\r\n")}` });
    for (const file of [name, saved]) {
      for (const [symbol, ranges] of Object.entries(symbols)) {
        expect(headersIn(await slice(file, symbol)), symbol).toEqual(ranges.map((range) => `${file}:${range}`));
      }
    }
  },
);

test("a repeated heading lists candidates, and code and comments hold no headings", async () => {
  const { slice } = await openFolder(copyFixture("documents"));
  const { text } = await slice("guide.md", "Linux");
  expect(text).toMatch(/guide\.md:17-19 Ledger > Install, configure, and run > Linux.*\nguide\.md:27-29 /);
  for (const symbol of ["not a heading", "also not a heading"])
    expect((await slice("guide.md", symbol)).isError).toBe(true);
});

test("headings and keys are found without a path", async () => {
  const { slice } = await openFolder(copyFixture("documents"));
  expect(headersIn(await slice(undefined, "Install, configure, and run"))).toEqual(["guide.md:10-19"]);
  expect(headersIn(await slice(undefined, "spec.replicas"))).toEqual(["deploy.yaml:7-8"]);
});

test("a long array is summarised, and any item can be sliced", async () => {
  const users = Array.from({ length: 500 }, (_, id) => ({ id, name: `user ${id}` }));
  const { skeleton, slice } = await openFiles({ "users.json": JSON.stringify({ users }, null, 2) });
  const { text } = await skeleton("users.json");
  expect(text).toContain("users: [500 items]");
  expect(text.split("\n").length).toBeLessThan(15);
  expect((await slice("users.json", "users[432].name")).text).toBe('users.json:1733-1733\n      "name": "user 432"\n');
});

test("a broken document keeps what can be read and names the rest", async () => {
  const tables = repeat(
    60,
    (index) => `[t${index}]\nfirst = "a value that is long enough"\nsecond = "and one more of them"\n`,
  );
  const { skeleton, slice } = await openFiles({ "a.toml": `${tables}[bad]\nx = = 1\n[late]\ny = 2\n` });
  expect((await skeleton("a.toml")).text).toMatch(/182-184/);
  expect(headersIn(await slice("a.toml", "t59"))).toEqual(["a.toml:178-180"]);
  expect(await slice("a.toml", "late")).toEqual({
    isError: true,
    text: expect.stringContaining("182-184 could not be parsed"),
  });
});

test.for(["json", "yaml", "toml", "md"])("absurd nesting in .%s gets an answer", async (extension) => {
  const { skeleton } = await openFiles({
    [`deep.${extension}`]: `${extension === "toml" ? "a = " : ""}${"[\n".repeat(8000)}`,
    "ok.md": "# Fine\n",
  });
  expect((await skeleton(`deep.${extension}`)).text).toMatch(/^deep\.\w+ \(8000 lines/);
  expect((await skeleton("ok.md")).text).toContain("# Fine");
});
