// A test runner for Stryker that keeps one Vitest worker alive, and passes Stryker's calls on to worker.mjs inside it.
// Stryker's own runner for Vitest starts a worker and loads the source for every mutant, which takes seconds each.
// It also uses threads, where `thresh()` could not change the working folder.
import { once } from "node:events";
import { createServer } from "node:net";
import path from "node:path";
import { createInterface } from "node:readline";
import { declareClassPlugin, PluginKind } from "@stryker-mutator/api/plugin";
import { createVitest } from "vitest/node";
import { AREAS } from "./areas.mjs";

class WarmVitest {
  #socket;
  #answers;
  #testFiles;

  capabilities() {
    return { reloadEnvironment: true };
  }

  async init() {
    const server = createServer();
    await once(server.listen(0, "127.0.0.1"), "listening");
    const vitest = await createVitest("test", {
      config: false,
      watch: false,
      include: AREAS[process.env.MUTATION_AREA].tests,
      setupFiles: ["test/support/setup.ts"],
      runner: path.resolve("test/mutation/worker.mjs"),
      env: { MUTATION_PORT: String(server.address().port) },
      pool: "forks",
      reporters: [{}],
      update: "none",
      disableConsoleIntercept: true,
      // Stryker keeps the time, so that a slow test is not taken for a failed one.
      testTimeout: 0,
      hookTimeout: 0,
    });
    this.#testFiles = (await vitest.globTestSpecifications()).map(({ moduleId }) => moduleId).sort();
    // Any one file makes Vitest start a worker. That run ends only if the worker dies, and Stryker then starts anew.
    vitest.start(this.#testFiles.slice(0, 1)).finally(() => process.exit(1));
    [this.#socket] = await once(server, "connection");
    server.close();
    this.#answers = createInterface({ input: this.#socket });
  }

  async #call(method, options) {
    this.#socket.write(`${JSON.stringify({ method, options: { ...options, testFiles: this.#testFiles } })}\n`);
    const [answer] = await once(this.#answers, "line");
    return JSON.parse(answer);
  }

  dryRun(options) {
    return this.#call("dryRun", options);
  }

  mutantRun(options) {
    return this.#call("mutantRun", options);
  }
}

export const strykerPlugins = [declareClassPlugin(PluginKind.TestRunner, "warm-vitest", WarmVitest)];
