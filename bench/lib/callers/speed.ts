// The time and memory of one cold `thresh slice --callers` in trees of 5,000 files.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { cached, median, npmSource, printTable, pypiSource, run, SCRATCH } from "../harness.ts";

const ROUNDS = 3;

const sideBySide = (name, sources) =>
  cached(`callers-tree-${name}`, (folder) => {
    for (const source of sources()) run("cp", ["-R", source, folder]);
  });

/** The worst case for a search by name: every file holds the name, and one in fifty uses the definition. */
function generatedTree() {
  return cached("callers-tree-generated", (folder) => {
    writeFileSync(path.join(folder, "store.ts"), "export class Store {\n  save(): void {}\n}\n");
    for (let index = 1; index < 5000; index++) {
      const own = index % 50 === 0 ? 'import { Store as Own } from "../store";' : "class Own {\n  save() {}\n}";
      mkdirSync(path.join(folder, `part${index % 100}`), { recursive: true });
      const text = `${own}\n\nexport function job${index}(own: Own) {\n  own.save();\n}\n`;
      writeFileSync(path.join(folder, `part${index % 100}`, `job${index}.ts`), text);
    }
  });
}

const TREES = {
  "Django and SymPy": [
    () => sideBySide("python", () => [pypiSource("django==5.1.4"), pypiSource("sympy==1.13.3")]),
    ["get_object_or_404", "QuerySet.bulk_create", "QuerySet.filter", "QuerySet.get"],
  ],
  "RxJS and core-js": [
    () => sideBySide("node", () => [npmSource("rxjs@7.8.1"), npmSource("core-js@3.39.0")]),
    ["util/lift.ts:operate", "internal/Subscriber.ts:Subscriber.next"],
  ],
  generated: [generatedTree, ["Store.save"]],
};

function runCold(cli, cwd, words) {
  const probe = path.join(SCRATCH, "usage.cjs");
  writeFileSync(probe, 'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())));');
  const start = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, ["--require", probe, cli, ...words], {
    cwd,
    encoding: "utf8",
  });
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split("\n").at(-1));
  return {
    stdout,
    wallMs: performance.now() - start,
    processorMs: (userCPUTime + systemCPUTime) / 1000,
    peakMb: maxRSS / 1024,
  };
}

export function measureSpeed(cli) {
  const rows = Object.entries(TREES).flatMap(([tree, [fetch, symbols]]) => {
    const root = fetch();
    const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()).length;
    return symbols.map((symbol) => {
      const rounds = Array.from({ length: ROUNDS }, () => ({
        ...runCold(cli, root, ["slice", symbol, "--callers"]),
        sliceMs: runCold(cli, root, ["slice", symbol]).wallMs,
      }));
      const middle = (key) => Math.round(median(rounds.map((round) => round[key])));
      const countOf = (pattern) => pattern.exec(rounds[0].stdout)?.[1] ?? 0;
      return {
        tree: `${tree}, ${files} files`,
        symbol,
        callers: countOf(/^\[callers: (\d+)/m),
        "lines not examined": countOf(/^\[(\d+) lines? with the name/m),
        "slice alone ms": middle("sliceMs"),
        "with callers ms": middle("wallMs"),
        "processor ms": middle("processorMs"),
        "peak MB": middle("peakMb"),
      };
    });
  });
  printTable(rows);
}
