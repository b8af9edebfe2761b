// Outlines against other parsers' definitions and two peers. THRESH_BENCH_MISSES=Go,Rust (or all) lists misses instead.

import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { qualifiedName, walkDefinitions } from "../src/code/definitions.ts";
import { renderInFull, skeletonOf } from "../src/code/file-skeleton.ts";
import { outlineText } from "../src/code/outline.ts";
import { DEFAULT_REPLY_LIMIT } from "../src/text/reply-limit.ts";
import { countTokens, npmInstalled, percent, printTable, run, SCRATCH, timeSideBySide } from "./lib/harness.ts";
import { SOURCES, sampleFiles } from "./lib/outline/sources.ts";

const only = process.env.THRESH_BENCH_MISSES?.split(",");
const env = { PATH: process.env.PATH, HOME: SCRATCH };
const astGrep = () => path.join(npmInstalled("@ast-grep/cli@0.51.3"), ".bin", "ast-grep");
const hasWord = (text, word) => new RegExp(`(?<!\\w)${word.replace(/\W/g, "\\$&")}(?!\\w)`).test(text);

/** Judged on the rendered text. Where the truth is only the line of a name, the entry's range must hold it. */
function findMisses(rendered, truth) {
  const entries = [...rendered.matchAll(/^ *(\d+)(?:-(\d+))? (.*?)(?: {2}# .*)?$/gm)];
  return truth.filter(({ name, start, line, end, parameters }) =>
    entries.every(([, first, last = first, text]) => {
      const isPlaced = (start ? +first === start : first <= line && line <= last) && (!end || +last === end);
      return !(isPlaced && [name, ...parameters].every((word) => hasWord(text, word)));
    }),
  );
}

/** A peer's entries have no ranges, so they only need a name and its parameters close together. */
function countPresent(text, truth) {
  const isNear = (at, parameters) =>
    parameters.every((word) => hasWord(text.slice(at, at + 200 + 100 * parameters.length), word));
  return truth.filter(({ name, parameters }) =>
    [...text.matchAll(new RegExp(`(?<!\\w)${name.replace(/\W/g, "\\$&")}(?!\\w)`, "g"))].some(({ index }) =>
      isNear(index, parameters),
    ),
  ).length;
}

function peerOutlines(files) {
  const folder = path.join(SCRATCH, `pack-${performance.now()}`);
  mkdirSync(folder);
  const names = files.map((file, index) => `${index}${path.extname(file)}`);
  for (const [index, name] of names.entries()) cpSync(files[index], path.join(folder, name));
  const repomix = path.join(npmInstalled("repomix@1.18.1", "--ignore-scripts"), ".bin", "repomix");
  const packed = JSON.parse(
    run(repomix, ["--compress", "--style", "json", "--stdout", "--no-security-check"], { cwd: folder, env }),
  );
  return {
    "ast-grep outline": names.map((name) => run(astGrep(), ["outline", name], { cwd: folder, env })),
    "repomix --compress": names.map((name) => packed.files[name] ?? ""),
  };
}

/** Two slips in the function nearest the middle of a file: its last line is lost, or a call in it is left open. */
async function breakFile(file, text, outline) {
  const all = walkDefinitions(outline.definitions);
  const long = all.filter(({ definition: each }) => each.kind === "function" && each.endLine - each.startLine > 5);
  const broken = long[Math.floor(long.length / 2)];
  const counts = { others: 0, kept: 0, silent: 0 };
  if (!broken || outline.unread.length > 0) return counts;
  const { startLine, endLine } = broken.definition;
  const lines = text.split("\n");
  const isApart = ({ definition }) => definition.endLine < startLine || definition.startLine > endLine;
  const keyOf = (nested) => `${qualifiedName(nested)} ${nested.definition.startLine}-${nested.definition.endLine}`;
  for (const [line, slip] of [
    [endLine, ""],
    [endLine - 1, lines[endLine - 2].replace(/\S.*|$/, "  half(written, ")],
  ]) {
    const after = await outlineText(lines.with(line - 1, slip).join("\n"), file);
    const keys = new Set(walkDefinitions(after.definitions).map(keyOf));
    const lost = all.filter((each) => isApart(each) && !keys.has(keyOf(each)));
    counts.others += all.filter(isApart).length;
    counts.kept += all.filter(isApart).length - lost.length;
    const names = new Set(walkDefinitions(after.definitions).map(({ definition }) => definition.name));
    const isNamed = ({ definition: { name, startLine: first, endLine: last } }) =>
      names.has(name) || after.unread.some((range) => range.startLine <= last && first <= range.endLine);
    counts.silent += lost.filter((each) => !isNamed(each)).length;
    if (only && lost.length > 0)
      console.log(
        `slip: ${file}:${line} loses ${lost.length}, ${lost.filter((each) => !isNamed(each)).length} silently`,
      );
  }
  return counts;
}

async function measureSpeedAndMemory() {
  const [, pattern, folders] = SOURCES.find(([language]) => language === "Python");
  const large = sampleFiles(folders(), pattern)
    .map((each) => readFileSync(each, "utf8"))
    .reduce((text, each) => (text.length < 100_000 ? `${text}\n${each}` : text));
  const file = path.join(SCRATCH, "large.py");
  writeFileSync(file, large);
  const times = await timeSideBySide({
    thresh: () => skeletonOf({ name: file, text: readFileSync(file, "utf8") }, { room: DEFAULT_REPLY_LIMIT }),
    peer: () => run(astGrep(), ["outline", file], { env }),
  });
  console.log(
    `${Math.round(large.length / 1000)} KB of Python, warm: ${times.thresh.toFixed(0)} ms; ast-grep outline: ${times.peer.toFixed(0)} ms.`,
  );
  const megabytes = [];
  for (let index = 1; index <= 2000; index++) {
    await outlineText(large.slice(index, index + 15_000), file);
    if (index % 500 === 0) megabytes.push(Math.round(process.memoryUsage.rss() / 2 ** 20));
  }
  console.log(`Resident MB after each 500 of 2,000 outlines: ${megabytes.join(", ")}.`);
}

if (!only) await measureSpeedAndMemory();

const sum = (values) => values.reduce((total, value) => total + value, 0);
const rows = [];
const totals = [];
for (const [language, pattern, folders, truthOf] of SOURCES.filter(
  ([name]) => !only || only.includes(name) || only.includes("all"),
)) {
  try {
    const files = sampleFiles(folders(), pattern);
    const texts = files.map((file) => readFileSync(file, "utf8"));
    const outlines = [];
    for (const [index, file] of files.entries()) outlines.push(await outlineText(texts[index], file));
    const rendered = outlines.map((outline, index) =>
      renderInFull({ name: path.basename(files[index]), text: texts[index] }, outline),
    );
    const truth = truthOf?.(files) ?? [];
    const misses = truth.flatMap((each, index) =>
      findMisses(rendered[index], each).map((miss) => `${files[index]}:${miss.start ?? miss.line} ${miss.name}`),
    );
    const [raw, shown, count] = [sum(texts.map(countTokens)), sum(rendered.map(countTokens)), truth.flat().length];
    totals.push({ language, raw, shown });
    if (only) console.log(misses.join("\n"));
    const slips = [];
    for (const [index, file] of files.entries()) slips.push(await breakFile(file, texts[index], outlines[index]));
    const [others, kept, silent] = ["others", "kept", "silent"].map((key) => sum(slips.map((each) => each[key])));
    const peers = count > 0 && !only ? peerOutlines(files) : {};
    const peer = (name) =>
      peers[name] &&
      `${percent(sum(truth.map((each, index) => countPresent(peers[name][index], each))), count)} at ${percent(sum(peers[name].map(countTokens)), raw)}`;
    rows.push({
      language,
      files: files.length,
      "partial parses": outlines.filter((outline) => outline.unread.length > 0).length,
      definitions: count || "-",
      right: count ? percent(count - misses.length, count) : "-",
      size: percent(shown, raw),
      "kept after a slip": others ? percent(kept, others) : "-",
      "lost silently": silent,
      "ast-grep outline": peer("ast-grep outline") ?? "-",
      "repomix --compress": peer("repomix --compress") ?? "-",
    });
    // The whole table takes minutes, so each row is also shown as it is measured.
    console.error(Object.values(rows.at(-1)).join(" | "));
  } catch (error) {
    console.log(`${language}: skipped (${error.message.split("\n")[0]})`);
  }
}
printTable(rows);
for (const [title, pattern] of [
  ["All rows", /./],
  ["Without headers and declarations", /^(?!.*(headers|declarations))/],
]) {
  const [raw, shown] = ["raw", "shown"].map((key) =>
    sum(totals.filter(({ language }) => pattern.test(language)).map((each) => each[key])),
  );
  console.log(`${title}: ${percent(shown, raw)} of ${raw} raw tokens.`);
}
