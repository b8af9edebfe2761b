import { defineConfig } from "vitest/config";

/** Suites that install or download something large. Each has its own `npm run test:<name>`. */
const SEPARATE = ["hosts", "package", "embeddings"];

const project = (name, include, exclude, timeoutMs) => ({
  test: {
    name,
    include: [include],
    exclude: ["**/node_modules/**", ...exclude],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: timeoutMs,
    hookTimeout: timeoutMs,
    // Its files share one install of the add-on.
    fileParallelism: name !== "embeddings",
  },
});

export default defineConfig({
  test: {
    projects: [
      project(
        "main",
        "test/**/*.test.ts",
        SEPARATE.map((name) => `test/${name}/**`),
        120_000,
      ),
      ...SEPARATE.map((name) => project(name, `test/${name}/**/*.test.ts`, [], 600_000)),
    ],
  },
});
