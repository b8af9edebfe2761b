// Slices through the built server: exactness on real packages, and lookups and maps in a tree of 10,000 files.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { rgPath } from "@vscode/ripgrep";
import { documentedRange, qualifiedName, walkDefinitions } from "../src/code/definitions.ts";
import { languageOf, outlineText } from "../src/code/outline.ts";
import {
  CLI,
  cached,
  countTokens,
  npmSource,
  percent,
  printTable,
  pypiSource,
  run,
  SCRATCH,
  timeSideBySide,
} from "./lib/harness.ts";

const SAMPLES_PER_PACKAGE = 300;
const PACKAGES = {
  "rxjs@7.8.1": () => path.join(npmSource("rxjs@7.8.1"), "src"),
  "axios@1.7.9": () => npmSource("axios@1.7.9"),
  "node-gyp@10.2.0": () => npmSource("node-gyp@10.2.0"),
  "node-addon-api@8.3.0": () => npmSource("node-addon-api@8.3.0"),
  "rich==13.9.4": () => pypiSource("rich==13.9.4"),
  "pypinyin==0.53.0": () => pypiSource("pypinyin==0.53.0"),
};
const FORMS = { "as published": (text) => text, "CRLF and a BOM": (text) => `\ufeff${text.replace(/\r?\n/g, "\r\n")}` };

async function serve(root) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "serve", "--root", root], env: process.env }),
  );
  const call = async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text;
  return { client, call };
}

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)))
    .sort();

/** Evenly spaced definitions of a package's code and documents. */
async function sampleDefinitions(folder) {
  const all = [];
  for (const file of filesUnder(folder).filter((each) => languageOf(each) && !each.startsWith("dist"))) {
    const text = readFileSync(path.join(folder, file), "utf8").replace(/^\ufeff/, "");
    const outline = text.length < 300_000 ? await outlineText(text, file).catch(() => undefined) : undefined;
    for (const nested of walkDefinitions(outline?.definitions ?? [])) {
      all.push({ file, text, symbol: qualifiedName(nested), ...documentedRange(nested.definition) });
    }
  }
  const step = Math.ceil(all.length / SAMPLES_PER_PACKAGE);
  return all.filter((_, index) => index % step === 0);
}

/** `exact`: every slice of the reply is the lines that its header names, and one of them holds the definition. */
function judge(reply, sample, text) {
  if (/this is its outline/.test(reply)) return "outline";
  const lines = text.replace(/^\ufeff/, "").split(/(?<=\n)/);
  const headers = [...reply.matchAll(/^(.+):(\d+)-(\d+)\n/gm)].filter(([, name]) => name === sample.file);
  const isExact = ({ 0: header, 2: start, 3: end, index }) =>
    reply.startsWith(lines.slice(start - 1, +end).join(""), index + header.length);
  if (!headers.every(isExact)) return "wrong";
  return headers.some(([, , start, end]) => start <= sample.startLine && end >= sample.endLine) ? "exact" : "missed";
}

async function measureExactness() {
  const root = path.join(SCRATCH, "forms");
  mkdirSync(root);
  const { client, call } = await serve(root);
  const rows = [];
  for (const [name, fetch] of Object.entries(PACKAGES)) {
    const samples = await sampleDefinitions(fetch());
    for (const [form, save] of Object.entries(FORMS)) {
      const counts = { exact: 0, outline: 0, missed: 0, wrong: 0 };
      for (const sample of samples) {
        const text = save(sample.text);
        mkdirSync(path.dirname(path.join(root, sample.file)), { recursive: true });
        writeFileSync(path.join(root, sample.file), text);
        const verdict = judge(await call("symbol_slice", { path: sample.file, symbol: sample.symbol }), sample, text);
        counts[verdict]++;
        if (verdict === "missed" || verdict === "wrong")
          console.log(`${verdict}: ${name} ${sample.file} ${sample.symbol}`);
      }
      if (counts.wrong > 0) process.exitCode = 1;
      rows.push({
        package: name,
        form,
        sampled: samples.length,
        ...counts,
        found: percent(counts.exact + counts.outline, samples.length),
      });
    }
  }
  await client.close();
  printTable(rows);
}

/** Real packages side by side, which together pass 10,000 files. */
function largeTree() {
  return cached("slice-tree-1", (folder) => {
    const sources = [
      pypiSource("django==5.1.4"),
      npmSource("core-js@3.39.0"),
      npmSource("rxjs@7.8.1"),
      npmSource("lodash@4.17.21"),
    ];
    for (const source of sources) run("cp", ["-R", source, folder]);
  });
}

async function measureLargeTree() {
  const root = largeTree();
  const { client, call } = await serve(root);
  console.log(`A tree of ${filesUnder(root).length} files\n`);
  const rows = [];
  for (const symbol of ["get_object_or_404", "QuerySet.bulk_create", "ValidationError", "baseFlatten"]) {
    const reply = await call("symbol_slice", { symbol });
    const files = [...new Set(reply.match(/^[^\s:[]+(?=:\d+-\d+)/gm))];
    const times = await timeSideBySide({
      ripgrep: () => run(rgPath, ["--no-config", "-nwF", symbol.split(".").at(-1), root]),
      parses: async () => {
        for (const file of files) await call("symbol_slice", { path: file, symbol });
      },
      slice: () => call("symbol_slice", { symbol }),
    });
    rows.push({
      symbol,
      "defining files": files.length,
      ...Object.fromEntries(Object.entries(times).map(([name, ms]) => [`${name} ms`, Math.round(ms)])),
      "slice / (2 ripgrep + parses)": (times.slice / (2 * times.ripgrep + times.parses)).toFixed(2),
    });
  }
  printTable(rows);

  const start = performance.now();
  let map = "";
  let longestPing = 0;
  const mapping = call("code_skeleton", { path: "." }).then((text) => (map = text));
  while (map === "") {
    const sent = performance.now();
    await client.ping();
    longestPing = Math.max(longestPing, performance.now() - sent);
  }
  await mapping;
  printTable([
    {
      "map ms": Math.round(performance.now() - start),
      "longest ping ms": Math.round(longestPing),
      "tokens (budget 4000)": countTokens(map),
    },
  ]);
  await client.close();
}

await measureExactness();
await measureLargeTree();
