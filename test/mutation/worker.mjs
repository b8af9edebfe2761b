// Runs inside a Vitest worker for as long as Stryker has mutants. plugin.mjs starts it and sends it the calls.
// Stryker compiles all mutants into the source at once, and the global `__stryker__` says which one is switched on.
import { connect } from "node:net";
import path from "node:path";
import { createInterface } from "node:readline";
import { TestStatus } from "@stryker-mutator/api/test-runner";
import { startTests } from "@vitest/runner";
import { TestRunner, vi } from "vitest";

globalThis.__stryker__ ??= {};
const stryker = globalThis.__stryker__;

/** Neighbouring mutants mostly fall to the same test, so this many of the latest killers run first. */
const RECENT_KILLERS = 6;

/** The tests that take longer than this run last. */
const QUICK_TEST_MS = 30;

const nameOf = (task) => (task.suite ? `${nameOf(task.suite)} ${task.name}` : task.name);
const idOf = (test) => `${test.file.name}#${nameOf(test)}`;
const tasksIn = (task) => [task, ...(task.tasks ?? []).flatMap(tasksIn)];
const filesOf = (ids) => new Set(ids.map((id) => path.resolve(id.split("#")[0])));
const hasPassed = (task) => task.type === "test" && task.result?.state === "pass";
const hasFailed = (task) => task.result?.state === "fail" && task.result.errors?.length > 0;

/** Runs the tests of one file that `isWanted` accepts, up to the first failure, and reports to nobody. */
class FileRunner extends TestRunner {
  isWanted = () => true;

  importFile(file) {
    // Vitest evaluates a setup file each time, and a test file only once.
    return super.importFile(file, "setup");
  }

  onBeforeRunTask(test) {
    if (!this.isWanted(idOf(test))) test.mode = "skip";
    stryker.currentTestId = idOf(test);
    return super.onBeforeRunTask(test);
  }

  onAfterRunTask(test) {
    if (hasFailed(test)) this.isWanted = () => false;
    stryker.currentTestId = undefined;
    return super.onAfterRunTask(test);
  }

  /** Gives the file's tasks: itself, its suites and its tests. */
  async run(file, isWanted) {
    this.isWanted = isWanted;
    this.workerState.filepath = file;
    const files = await startTests([file], this);
    stryker.currentTestId = undefined;
    vi.restoreAllMocks();
    return files.flatMap(tasksIn);
  }
}

class MutantTester {
  #runner;
  #slowTests = new Set();
  /** The tests that have killed a mutant, the latest first. */
  #killers = [];

  constructor(runner) {
    this.#runner = runner;
  }

  async dryRun({ files, testFiles }) {
    // A module that a test imported first would count as that test's code, and its constants would never be mutated.
    for (const file of files) await this.#runner.moduleRunner.import(file);
    const tasks = [];
    for (const file of testFiles) tasks.push(...(await this.#run(file, () => true)));
    const failed = tasks.find(hasFailed);
    if (failed) return { status: "error", errorMessage: `${idOf(failed)}: ${failed.result.errors[0].stack}` };
    const tests = tasks.filter(hasPassed).map((test) => ({
      id: idOf(test),
      name: idOf(test),
      fileName: test.file.filepath,
      status: TestStatus.Success,
      timeSpentMs: test.result.duration,
    }));
    return { status: "complete", tests, mutantCoverage: stryker.mutantCoverage };
  }

  async mutantRun(options) {
    const { activeMutant, mutantActivation, reloadEnvironment, hitLimit } = options;
    if (reloadEnvironment) vi.resetModules();
    Object.assign(stryker, { activeMutant: activeMutant.id, hitLimit, hitCount: 0 });
    const failed = await this.#findFailure(options);
    const isEndless = stryker.hitCount > hitLimit;
    Object.assign(stryker, { activeMutant: undefined, hitLimit: undefined, hitCount: undefined });
    if (isEndless) return { status: "timeout", reason: "Hit limit reached" };
    if (!failed) return { status: "survived" };

    const id = idOf(failed);
    // An earlier mutant may have left a module in a bad state. A static mutant always gets fresh modules.
    if (mutantActivation === "runtime" && (await this.#failsAgain(failed))) {
      if (reloadEnvironment) return { status: "error", errorMessage: `${id} fails without the mutant too` };
      return this.mutantRun({ ...options, reloadEnvironment: true });
    }
    this.#killers = [...new Set([id, ...this.#killers])];
    return { status: "killed", killedBy: [id], failureMessage: failed.result.errors[0].message?.slice(0, 200) };
  }

  /** `testFilter` has the tests that reach the mutant. It is absent for one that acts while its module loads. */
  async #findFailure({ testFilter, testFiles }) {
    const covering = testFilter && new Set(testFilter);
    const isCovering = (id) => covering?.has(id) ?? true;
    const likely = this.#killers.filter(isCovering).slice(0, RECENT_KILLERS);
    const slow = [...this.#slowTests].filter((id) => isCovering(id) && !likely.includes(id));
    const earlier = new Set([...likely, ...slow]);
    const rounds = [
      { files: filesOf(likely), isWanted: (id) => likely.includes(id) },
      { files: testFilter ? filesOf(testFilter) : testFiles, isWanted: (id) => isCovering(id) && !earlier.has(id) },
      { files: filesOf(slow), isWanted: (id) => slow.includes(id) },
    ];
    for (const { files, isWanted } of rounds) {
      for (const file of files) {
        const failed = (await this.#run(file, isWanted)).find(hasFailed);
        if (failed) return failed;
      }
    }
    return undefined;
  }

  async #failsAgain(task) {
    return (await this.#run(task.file.filepath, (id) => id === idOf(task))).some(hasFailed);
  }

  async #run(file, isWanted) {
    const tasks = await this.#runner.run(file, isWanted);
    for (const test of tasks.filter(hasPassed))
      this.#slowTests[test.result.duration > QUICK_TEST_MS ? "add" : "delete"](idOf(test));
    return tasks;
  }
}

export default class extends TestRunner {
  /** Never returns to Vitest: the worker serves until Stryker ends it. */
  async onBeforeCollect() {
    const runner = Object.assign(new FileRunner(this.config), { moduleRunner: this.moduleRunner, _otel: this._otel });
    const tester = new MutantTester(runner);
    const socket = connect(Number(process.env.MUTATION_PORT), "127.0.0.1");
    for await (const line of createInterface({ input: socket })) {
      const { method, options } = JSON.parse(line);
      socket.write(`${JSON.stringify(await tester[method](options))}\n`);
    }
    process.kill(process.pid);
  }
}
