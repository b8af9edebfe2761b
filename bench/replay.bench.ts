// What the conversation engine saves on recorded transcripts, and what it and thresh replay cost in time and memory.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { CLI, median, percent, printTable, REPO, run, SCRATCH, timeSideBySide } from "./lib/harness.ts";
import { generatedEvents, numbered, ownSources, recordedEvents, transcriptOf } from "./lib/transcripts.ts";

const corpus = process.env.THRESH_BENCH_CORPUS && path.join(process.env.THRESH_BENCH_CORPUS, "transcripts");
const options = { cwd: SCRATCH, env: { HOME: SCRATCH } };

if (corpus) {
  const runs = [["--no-clear"], []].map((flags) => [
    flags.join() || "default",
    JSON.parse(run(process.execPath, [CLI, "replay", corpus, "--json", ...flags], options)),
  ]);
  printTable(
    runs.map(([steps, figures]) => {
      const shares = figures.transcripts.map(({ savedShare }) => savedShare);
      return {
        steps,
        "bill saved": percent(figures.savedShare * figures.bill - figures.steps.definitions.cost, figures.bill),
        "net of definitions": percent(figures.savedShare, 1),
        "net median": percent(figures.medianSavedShare, 1),
        "net worst": percent(Math.min(...shares), 1),
        "net best": percent(Math.max(...shares), 1),
        "calls that miss": `${figures.missedCalls} of ${figures.calls}`,
        "edits that miss": `${figures.missedEdits} of ${figures.edits}`,
      };
    }),
  );
  const lines = Object.entries({ ...runs[1][1].sinks, ...runs[1][1].steps });
  printTable(
    lines.map(([line, { tokens, cost }]) => ({ line, tokens, "of the bill": percent(cost, runs[1][1].bill) })),
  );
}

// The built guard, called as OpenCode 1 calls it before a request.
const hooks = await (await import(path.join(REPO, "plugins", "thresh-guard.js"))).default.server({
  directory: SCRATCH,
  client: {},
});
const allLines = ownSources().flatMap(([, lines]) => lines);
const LINES_IN_50_KB = 1050;
const part = (index) => allLines.slice(index * LINES_IN_50_KB, (index + 1) * LINES_IN_50_KB);
const results = Array.from({ length: 16 }, (_, index) => [
  "read",
  { filePath: `part${index}.ts` },
  numbered(part(index)),
]);

async function send(sessionID, calls) {
  const info = { sessionID, role: "assistant" };
  const messages = calls.map(([tool, input, output], index) => ({
    info,
    parts: [{ id: `${index}`, type: "tool", tool, state: { status: "completed", input, output } }],
  }));
  const start = performance.now();
  await hooks["experimental.chat.messages.transform"]({}, { messages });
  return performance.now() - start;
}

const ARRIVALS = {
  "a first read": ["read", { filePath: "new.ts" }, numbered(part(16))],
  "a read after an edit": ["read", { filePath: "part3.ts" }, numbered(part(3).with(500, "// changed"))],
  "a command's output": ["bash", { command: "./report" }, part(17).join("\n")],
  "a search": [
    "grep",
    { pattern: "e" },
    part(16)
      .slice(0, 750)
      .map((line, at) => `src/deep/part${at >> 4}.ts:${at + 1}:${line}`)
      .join("\n"),
  ],
};
const rows = [];
for (const [name, arrival] of Object.entries(ARRIVALS)) {
  const [whole, added] = [[], []];
  for (let round = 0; round < 11; round++) {
    whole.push(await send(`${name} ${round}`, results));
    added.push(await send(`${name} ${round}`, [...results, arrival]));
  }
  rows.push({ "50 KB of": name, ms: median(added).toFixed(1), "the whole history anew, ms": median(whole).toFixed(0) });
}
printTable(rows);

const baseline = path.join(SCRATCH, "baseline.mjs");
buildSync({
  stdin: {
    resolveDir: REPO,
    contents: `import { readFileSync } from "node:fs"; import { estimateTokens } from "./src/text/tokens.ts";
      for (const line of readFileSync(process.argv[2], "utf8").trim().split("\\n")) {
        const { text = "", output = "", args = "" } = JSON.parse(line);
        estimateTokens(text + output + JSON.stringify(args));
      }`,
  },
  bundle: true,
  format: "esm",
  platform: "node",
  outfile: baseline,
});
const peak = path.join(SCRATCH, "peak.mjs");
writeFileSync(peak, 'process.on("exit", () => console.log(process.resourceUsage().maxRSS));');

const speeds = [];
for (const [name, eventsOf] of [
  ["generated", generatedEvents],
  ...(corpus ? [["recorded", () => recordedEvents(corpus)]] : []),
]) {
  const [small, large] = [10, 100].map((megabytes) => {
    const file = path.join(SCRATCH, `${megabytes}.jsonl`);
    writeFileSync(file, transcriptOf(eventsOf(), megabytes * 1e6));
    return file;
  });
  let peakKilobytes = 0;
  const node =
    (...words) =>
    () => {
      const { stdout } = spawnSync(process.execPath, ["--import", pathToFileURL(peak).href, ...words], {
        ...options,
        encoding: "utf8",
      });
      peakKilobytes = Math.max(peakKilobytes, Number(stdout.trim().split("\n").at(-1)));
    };
  const ms = await timeSideBySide(
    { parse: node(baseline, small), small: node(CLI, "replay", small), large: node(CLI, "replay", large) },
    3,
  );
  speeds.push({
    transcript: name,
    "parse and estimate 10 MB, ms": ms.parse.toFixed(0),
    "replay 10 MB, times that": (ms.small / ms.parse).toFixed(1),
    "replay 100 MB, times 10 MB": (ms.large / ms.small).toFixed(1),
    "peak MB": (peakKilobytes / 1024).toFixed(0),
  });
}
printTable(speeds);
