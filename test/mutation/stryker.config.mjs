// Stryker's settings for the area that run.mjs names. Paths are from the repository's top, where it runs.
import { availableParallelism, loadavg, tmpdir } from "node:os";
import path from "node:path";
import { AREAS, REPORTS } from "./areas.mjs";

const area = process.env.MUTATION_AREA;

export default {
  mutate: AREAS[area].mutate,
  testRunner: "warm-vitest",
  plugins: [import.meta.resolve("./plugin.mjs")],
  concurrency: loadavg()[0] > 3 ? 1 : availableParallelism(),
  incremental: true,
  incrementalFile: `${REPORTS}/${area}.json`,
  reporters: ["progress-append-only"],
  // Inside the repository, `npm test` would run the copied tests too.
  tempDirName: path.join(tmpdir(), `thresh-mutation-${area}`),
  ignorePatterns: [REPORTS, "/bench"],
  timeoutMS: 20_000,
  // Vitest checks no types, and Stryker cannot rewrite a tsconfig.json with TypeScript 7.
  disableTypeChecks: false,
  tsconfigFile: "none",
};
