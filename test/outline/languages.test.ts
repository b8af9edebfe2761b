// Each language on its sample. After a deliberate change, `vitest run test/outline -u` rewrites the expected outlines.
import path from "node:path";
import { expect, test } from "vitest";
import { documentedRange, qualifiedName, walkDefinitions } from "../../src/code/definitions.ts";
import { languageOf, outlineText } from "../../src/code/outline.ts";
import { loadGrammar } from "../../src/code/syntax/grammar.ts";
import { allLanguages } from "../../src/code/syntax/languages.ts";
import { headersIn, openFiles, openFolder } from "../slice/support.ts";
import { FOLDER, outlineOf, SAMPLES, sampleText } from "./support.ts";

const LANGUAGES = [...allLanguages().values()].filter(({ wasm }) => wasm);

test.for(LANGUAGES)("$name has queries that compile, and a sample", async (manifest) => {
  const grammar = await loadGrammar(manifest);
  expect(grammar.query("definitions").patternCount()).toBeGreaterThan(0);
  expect(grammar.query("references").patternCount()).toBeGreaterThan(0);
  expect(SAMPLES.map(({ name }) => languageOf(name))).toContain(manifest.name);
});

test.for(SAMPLES)("$name gives its expected outline", async ({ name, text }) => {
  const outline = await outlineOf(name, text);
  expect(outline).not.toContain("partial parse");
  await expect(`${outline}\n`).toMatchFileSnapshot(path.join(FOLDER, `${name}.outline.txt`));
});

test.for(SAMPLES)("$name has references, each on a line that holds its name", async ({ name, text }) => {
  const { references } = await outlineText(text, name, { references: true });
  expect(references.some(({ kind }) => kind !== "import")).toBe(true);
  for (const each of references) expect(text.split("\n")[each.line - 1]).toContain(each.name);
});

// These hold whatever the expected outlines say.
const SPELLINGS = {
  "money.py": { "Money.parse": "27-37", "Money.major": "40-46", parse_amount: "54-59", clock: "65-66 69-70" },
  "orders.ts": { "Repository.find": "41-45", "Repository.load": "27-27", total: "52-57", "Tax.rateFor": "60-63" },
  "queue.js": { "Queue.prototype.push": "15-18", "module.exports.isIdle": "45-47", Queue: "6-13", retry: "29-35" },
  "Cart.tsx": { Cart: "18-33", Row: "9-11" },
  "cache.go": { "(*Cache).Get": "45-51", "cache.New": "36-43" },
  "ledger.rs": { "<Error as fmt::Display>::fmt": "46-48", "Ledger::post": "29-42", "cents!": "51-55" },
  "Invoice.java": { "Invoice#add": "39-50", Invoice$Line: "27-27", "Invoice.Invoice": "33-35" },
  "ring.c": { "struct ring": "12-19", ring_new: "25-33", ring_wait: "36-36 38-38", ring_count: "41-50" },
  "codec.h": { codec_open: "25-27", codec_close: "28-28", codec_flush: "29-29", codec_init: "30-31" },
  "matrix.cpp": {
    "Matrix::operator==": "22-22 38-42",
    "Matrix::operator bool": "23-23",
    "linear::Matrix::~Matrix": "19-19",
    "MatrixTest.StartsEmpty": "50-52",
  },
  "Basket.cs": { "Shop.Checkout.Basket.Add": "28-34", "Basket.operator +": "37-44", "Basket.Dispose": "46-46" },
  "account.rb": { "Bank::Account#deposit": "25-30", "Account.closed": "20-22", "Account#<=>": "36-38" },
  "Mailer.php": { "App\\Mail\\Mailer::send": "39-43", "Mailer::$sent": "29-29" },
  "Session.kt": { "Session.guest": "38-38", "app.auth.Session.refresh": "24-35", "List.logins": "42-42" },
  "Shapes.scala": { "Shape.ofArea": "22-28", Shape: "6-9 18-34" },
  "deploy.sh": { upload: "8-16", checksum: "25-25 27-27" },
  "stack.lua": { "Stack:push": "16-20" },
  "counter.ex": { "Shop.Counter.handle_call/3": "17-22", start_link: "9-15" },
  "pool.zig": { "Pool.take": "15-20" },
  "timer.dart": { "Countdown.parse": "21-23", "Countdown.run": "29-35" },
  "Search.vue": { submit: "18-21" },
  "Toggle.svelte": { toggle: "12-15" },
};

test("symbols are found in each language's own spelling", async () => {
  const { slice } = await openFolder(FOLDER);
  for (const [file, symbols] of Object.entries(SPELLINGS)) {
    for (const [symbol, ranges] of Object.entries(symbols)) {
      const expected = ranges.split(" ").map((range) => `${file}:${range}`);
      expect.soft(headersIn(await slice(file, symbol)), symbol).toEqual(expected);
    }
  }
});

const withBom = (text) => `\ufeff${text}`;
const crlf = (text) => text.replaceAll("\n", "\r\n");
const FORMS = {
  CRLF: { change: crlf },
  "a BOM": { save: withBom },
  tabs: { change: (text) => text.replace(/^(?: {4})+(?=\S)/gm, (spaces) => "\t".repeat(spaces.length / 4)) },
  "UTF-16 LE": { change: crlf, save: (text) => Buffer.from(withBom(text), "utf16le") },
  "UTF-16 BE": { save: (text) => Buffer.from(withBom(text), "utf16le").swap16() },
};

test.for(Object.keys(FORMS))("with %s, outlines are the same and slices exact", async (form) => {
  const { change = (text) => text, save = (text) => text } = FORMS[form];
  const { slice } = await openFiles(Object.fromEntries(SAMPLES.map(({ name, text }) => [name, save(change(text))])));
  for (const { name, text } of SAMPLES) {
    expect(await outlineOf(name, change(text))).toBe(await outlineOf(name, text));
    const lines = change(text).split(/(?<=\n)/);
    // The forms take turns, and between them slice every definition.
    const isOwnTurn = (_, index) => Object.keys(FORMS).at(index % Object.keys(FORMS).length) === form;
    for (const nested of walkDefinitions((await outlineText(text, name)).definitions).filter(isOwnTurn)) {
      const { startLine, endLine } = documentedRange(nested.definition);
      const reply = await slice(name, qualifiedName(nested));
      expect
        .soft(reply.text, `${name} ${qualifiedName(nested)}`)
        .toContain(lines.slice(startLine - 1, endLine).join(""));
    }
  }
});

test("Latin-1, emoji and CJK in comments move nothing, and a file's name may be in capitals", async () => {
  const body = sampleText("money.py").repeat(4);
  const { skeleton, slice } = await openFiles({
    "plain.py": `# plain\n${body}`,
    "latin.py": Buffer.from(`# déjà vu\n${body}`, "latin1"),
    "my files/WIDE.PY": `# 🎉 金额 👩‍👩‍👧\n${body}`,
  });
  const entries = async (file) => (await skeleton(file, { depth: 3 })).text.split("\n").slice(1);
  expect(await entries("plain.py")).toContain("15-17 class Currency(Enum)");
  for (const file of ["latin.py", "my files/WIDE.PY"]) {
    expect(await entries(file)).toEqual(await entries("plain.py"));
    expect((await slice(file, "Currency")).text).toContain(`${file}:15-17\nclass Currency(Enum):\n    EUR = "EUR"\n`);
  }
});

test.for([
  ["py", 'def 合计(标签="🎉", n=1):\n    return "👩‍👩‍👧"\n', '1-2 def 合计(标签="🎉", n=1) ...'],
  ["ts", 'function 合计(标签 = "🎉") {\n  return 1;\n}\n', '1-3 function 合计(标签 = "🎉") ...'],
  ["c", '/* 🎉 */ int 合计(char *s) {\n  return "🎉"[0];\n}\n', "1-3 int 合计(char *s) ..."],
])("names and defaults in any script are kept in .%s", async ([extension, text, entry]) => {
  expect(await outlineOf(`a.${extension}`, text)).toContain(`\n${entry}`);
});

test("an emoji is read wherever the parser's input is cut", async () => {
  const table = `const FACES: &[char] = &[\n${"'🎉',\n'🎉', \n".repeat(4000)}];\nfn after() {}\n`;
  expect((await outlineText(table, "a.rs")).unread).toEqual([]);
});
