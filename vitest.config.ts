import { defineConfig } from "vitest/config";

/** Suites that need more than Node and git, or install something large. Each has its own `npm run test:<name>`. */
const SEPARATE = ["toolchains", "hosts", "package", "embeddings"];

const project = (name, include, exclude, timeoutMs) => ({
  test: {
    name,
    include: [include],
    exclude: ["**/node_modules/**", ...exclude],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: timeoutMs,
    hookTimeout: timeoutMs,
    // A worker loads the source and the grammars once, not once a file. setup.ts still gives each file its own folders.
    isolate: false,
    // Extra certificates more than double the time that Node takes to start, and the main suite downloads nothing.
    env: name === "main" ? { NODE_EXTRA_CA_CERTS: "" } : {},
    // Its files share one install of the add-on.
    fileParallelism: name !== "embeddings",
  },
});

export default defineConfig({
  test: {
    globalSetup: ["test/support/global-setup.ts"],
    // Vitest would leave one core idle, which on two cores is half of them.
    maxWorkers: "100%",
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
