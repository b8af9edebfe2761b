// Runs the benchmarks, each in a process of its own: npm run bench -- [name...] [--corpus DIR]
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const folder = fileURLToPath(new URL(".", import.meta.url));
const all = readdirSync(folder).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
const { values, positionals } = parseArgs({ allowPositionals: true, options: { corpus: { type: "string" } } });
const unknown = positionals.filter((name) => !all.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark is named ${unknown.join(", ")}. There are: ${all.join(", ")}.`);
  process.exit(2);
}

const env = { ...process.env, ...(values.corpus && { THRESH_BENCH_CORPUS: path.resolve(values.corpus) }) };
console.log(`Node ${process.version}, ${process.platform} ${os.arch()}, ${os.availableParallelism()} cores`);
for (const name of positionals.length > 0 ? positionals : all) {
  console.log(`\n## ${name}\n`);
  const script = path.join(folder, `${name}.bench.ts`);
  if (spawnSync(process.execPath, ["--import", "tsx", script], { env, stdio: "inherit" }).status !== 0) {
    process.exitCode = 1;
  }
}
