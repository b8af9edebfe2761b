import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { connect, copyFixture, makeFolder, REPO, thresh, writeFiles } from "../support/thresh.ts";
import { countTokens } from "../support/tokens.ts";
import { filesIn, placesIn, pythonFunction, searchServer } from "./support.ts";

const shop = () => searchServer(copyFixture("search/shop"));

describe("hits", () => {
  test("a description lands on the definition, with its signature, best line and neighbours", async () => {
    const { search } = await shop();
    expect(await search("divide an amount without losing the remainder", { limit: 1 })).toBe(
      [
        "1 hit in code, by words only (embeddings off)",
        "src/billing/money.py:11-14 def split_evenly(self, people) (in Money)",
        '  12: """Divide the amount so that no remainder is lost."""',
        "  imported by src/billing/__init__.py, src/billing/invoice.py",
      ].join("\n"),
    );
  });

  test("a name finds its definition before tests, examples and re-exports, in any style", async () => {
    const { search } = await shop();
    for (const query of ["compute_tax", "computeTax", "def compute_tax", "compute_tax()", "value added tax"]) {
      expect(placesIn(await search(query))[0], query).toBe("src/billing/invoice.py:19-21");
    }
    expect(placesIn(await search("Invoice.total"))[0]).toBe("src/billing/invoice.py:10-12");
    expect(filesIn(await search("test of value added tax"))[0]).toBe("tests/check_invoice.py");
  });

  test("neighbours cover calls, types, extends, implements and imports", async () => {
    const { search } = await shop();
    const top = (query) => search(query, { limit: 1 });
    expect(await top("Invoice")).toContain("extended by CreditNote (line 15)");
    expect(await top("CreditNote")).toContain("extends Invoice (line 6)");
    expect(await top("Backoff")).toContain("implements Policy (line 1)");
    expect(await top("Policy")).toMatch(/implemented by Backoff \(line 5\).*used by withRetries/);
    expect(await top("logIn")).toContain("calls withRetries (src/web/retry.ts:12)");
    expect(await top("withRetries")).toContain("called by logIn (src/web/session.ts:4)");
    expect(await top("VAT_PERCENT")).toContain("imports src/billing/money.py");
  });

  test("an ambiguous or everyday name makes no edge", async () => {
    const files = { "a.py": pythonFunction("load_all"), "b.py": pythonFunction("load_all") };
    const main = "def start():\n    [].append(load_all())\n";
    const { search } = await searchServer(
      makeFolder({ ...files, "c.py": "class Bag:\n  def append(self): pass\n", "m.py": main }),
    );
    expect(await search("start")).not.toContain("calls");
  });

  test("long decorators do not crowd the name out of a signature", async () => {
    const { search } = await searchServer(
      makeFolder({ "a.py": '@click.option("--verbose")\n'.repeat(20) + pythonFunction("main") }),
    );
    expect(await search("main")).toContain("a.py:1-22 … def main()");
  });

  test("a file is listed once, with a count of its other matches", async () => {
    const { search } = await searchServer(
      makeFolder({ "a.py": ["parse_a", "parse_b", "parse_c", "other"].map(pythonFunction).join("") }),
    );
    expect(await search("parse something")).toMatch(/^1 .*\na\.py:1-2 def parse_a\(\) \(\+2 more in file\)$/);
  });

  test("docs go by heading and config by key, and are searched when code has nothing", async () => {
    const { search } = await shop();
    expect(await search("staging cluster", { index: "docs" })).toContain("docs/guide.md:5-7 ## Deployment (in Shop)");
    expect(await search("pool size", { index: "config" })).toMatch(
      /settings\.yaml:1-3 database:.*\n {2}3: pool_size: 20/,
    );
    expect(placesIn(await search("staging cluster"))).toEqual(["docs/guide.md:5-7"]);
    expect(await search("staging cluster", { index: "code" })).toMatch(/^No matches in code/);
    expect(filesIn(await search("shop", { index: "all" })).sort()).toEqual(["docs/guide.md", "settings.yaml"]);
  });

  test("text without a grammar or with a syntax error is searched too", async () => {
    const { search } = await searchServer(
      makeFolder({
        "schema.sql": "CREATE TABLE parcels (weight int);\n",
        "broken.py": "def (((:\n  tracking_number = [\n",
        "guide.rst": "Intro\n=====\nHello.\n\nCustoms\n-------\nDeclare the goods.\n",
        "app.ini": "[mail]\nhost=a\n[queue]\nworkers=4\n",
      }),
    );
    expect(placesIn(await search("parcel weight"))).toEqual(["schema.sql:1-1"]);
    expect(filesIn(await search("tracking number"))).toEqual(["broken.py"]);
    expect(placesIn(await search("declare goods"))).toEqual(["guide.rst:5-7"]);
    expect(placesIn(await search("queue workers"))).toEqual(["app.ini:3-4"]);
  });

  test("CRLF, a BOM, UTF-16, accents and odd names change nothing", async () => {
    const source = 'import os\n\ndef créer_facture():\n\t"""Numérote la facture."""\n\treturn 1\n';
    const files = {
      "my dir/a.py": source,
      "b.PY": `\ufeff${source.replaceAll("\n", "\r\n")}`,
      "c.py": Buffer.from(`\ufeff${source}`, "utf16le"),
    };
    const reply = await (await searchServer(makeFolder(files))).search("numerote facture");
    expect(placesIn(reply).sort()).toEqual(["b.PY:3-5", "c.py:3-5", "my dir/a.py:3-5"]);
    expect(reply).not.toContain("\r");
  });

  test("a default reply stays under 600 tokens", async () => {
    const parameters = Array.from({ length: 40 }, (_, index) => `Zq${index}_xW: Kj9[Pq${index}]`).join(", ");
    const source = `class ${"QzX9".repeat(20)}:\n  def 解析_token(${parameters}):\n    token = "${"解析 9f3a token ".repeat(30)}"\n${"    pass\n".repeat(9)}`;
    const files = Array.from({ length: 8 }, (_, index) => [`${"x7Qz9_kW/".repeat(index * 3)}f${index}.py`, source]);
    for (const folder of [makeFolder(Object.fromEntries(files)), path.join(REPO, "src", "text")]) {
      const { search } = await searchServer(folder);
      for (const query of ["token", "解析 token budget of a reply"]) {
        const reply = await search(query);
        expect(placesIn(reply).length).toBeGreaterThan(2);
        expect(countTokens(reply)).toBeLessThanOrEqual(600);
      }
    }
  });
});

test("filter takes a folder, an extension, a language, a glob or part of a path", async () => {
  const names = ["src/a.py", "src/web/b.ts", "src/web/c.tsx", "srcs/django.py", "app/[id]/d.ts", "cmd/e.go"];
  const folder = makeFolder(Object.fromEntries(names.map((name) => [name, "needle\n"])));
  const { search } = await searchServer(folder);
  const cases = {
    src: "a b c",
    "./src/web/": "b c",
    "src\\web": "b c",
    [path.join(folder, "cmd")]: "e",
    ".py": "a django",
    ts: "b d",
    TypeScript: "b c d",
    go: "e",
    "*.{tsx,go}": "c e",
    "src/**/*.ts": "b",
    "web/*": "b c",
    "app/[id]": "d",
    jang: "django",
    "src, cmd, !.py": "b c e",
  };
  for (const [filter, expected] of Object.entries(cases)) {
    const found = filesIn(await search("needle", { filter, limit: 10 })).map((file) => path.parse(file).name);
    expect(found.sort().join(" "), filter).toBe(expected);
  }
  expect(await search("needle", { filter: "nowhere" })).toMatch(/^No indexed file matches the filter nowhere/);
  expect(await search("needle", { index: "docs" })).toBe("The docs index has no files. Set index to code.");
});

describe("poor input", () => {
  test("a query without words is an error that says what to do", async () => {
    const { call } = await shop();
    expect(await call("code_search", { query: " " })).toMatchObject({
      isError: true,
      text: expect.stringMatching(/query is required/),
    });
    for (const query of ['""', "&& || !(*)", "' -- ;", "how is it"]) {
      expect(await call("code_search", { query })).toMatchObject({
        isError: true,
        text: expect.stringMatching(/no words to search for.*grep/),
      });
    }
  });

  test("weak results and no results say so", async () => {
    const { search } = await shop();
    expect(await search("kubernetes pod password")).toMatch(/^1 weak hit .*no file has kubernetes, pod/);
    expect(await search("compute_amount")).toMatch(/^\d weak hits .*no file has compute_amount/);
    expect(await search("kubernetes")).toMatch(/^No matches.*Try other words/);
  });

  test("an empty project says so", async () => {
    expect(await (await searchServer(makeFolder())).search("anything")).toMatch(/^Nothing to search/);
  });

  test("any query and filter get an answer", async () => {
    const { search } = await shop();
    const text = fc.oneof(
      fc.string(),
      fc.string({ unit: "grapheme" }),
      fc.constantFrom("constructor", "__proto__", "tax ".repeat(9000), "a".repeat(9000)),
    );
    const property = fc.asyncProperty(text, fc.string(), async (query, filter) => {
      expect(await search(query)).not.toContain("Thresh failed");
      expect(await search("tax", { filter })).not.toContain("Thresh failed");
    });
    await fc.assert(property, { seed: 6, numRuns: 40 });
  });
});

test("ignored, secret, denied and linked files are neither searched nor stored", async () => {
  const secret = "hunter2_passphrase = 1\n";
  const folder = makeFolder({
    ".gitignore": "build/\n",
    "build/a.py": secret,
    "node_modules/b/b.js": secret,
    ".env": secret,
    "deploy.txt": `-----BEGIN RSA PRIVATE KEY-----\n${secret}`,
    "private/c.py": secret,
    "later.py": secret,
    ".env.example": secret,
  });
  symlinkSync(path.join(makeFolder({ "d.py": secret }), "d.py"), path.join(folder, "d.py"));
  const { search } = await searchServer(folder, { flags: { deny: ["private"] } });
  expect(filesIn(await search("hunter2", { index: "all" })).sort()).toEqual([".env.example", "later.py"]);
  writeFiles(folder, { "thresh.jsonc": '{ "deny": ["later.py"] }' });
  expect(filesIn(await search("hunter2", { index: "all" }))).toEqual([".env.example"]);
  const stored = /stored .* in (.*)/.exec((await thresh(["index", "status"], { cwd: folder })).stdout)[1];
  await expect
    .poll(() =>
      readdirSync(stored).filter((name) => readFileSync(path.join(stored, name), "latin1").includes("hunter2")),
    )
    .toEqual([]);
});

test("several roots are searched together", async () => {
  const [first, second] = [
    makeFolder({ "a.py": pythonFunction("ship") }),
    makeFolder({ "b.py": pythonFunction("ship") }),
  ];
  const { search } = await searchServer(first, { flags: { root: [first, second] } });
  expect(filesIn(await search("ship")).sort()).toEqual([path.join(second, "b.py"), "a.py"]);
});

test("the command explains scores, and a server without --search has no such tool", async () => {
  const cwd = copyFixture("search/shop");
  const { stdout, status } = await thresh(["search", "compute_tax", "--explain"], { cwd });
  expect(status).toBe(0);
  expect(stdout).toMatch(/score [\d.]+ = chunk [\d.]+ \+ file [\d.]+ \+ path [\d.]+ \+ more [\d.]+ \+ defines 3\.00\n/);
  expect(stdout).toContain("× example 0.5");
  expect((await thresh(["search", "&&"], { cwd })).status).toBe(2);
  expect((await (await connect(cwd)).call("code_search", { query: "tax" })).text).toMatch(/^Unknown tool/);
});

test("with embeddings on but no add-on, words answer and the reply says why", async () => {
  const env = {
    XDG_CONFIG_HOME: makeFolder({ "thresh/thresh.jsonc": '{ "search": { "embeddings": true } }' }),
    THRESH_EMBEDDINGS_DIR: makeFolder(),
  };
  const { stdout } = await thresh(["search", "compute_tax"], { cwd: copyFixture("search/shop"), env });
  expect(stdout).toMatch(
    /by words only \(the embedding add-on is not installed; run `thresh embeddings install`\)\nsrc/,
  );
});
