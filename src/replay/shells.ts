/** Reduces recorded shell results as a hook would, with nothing written to the state folder. */
import { COMMON_LIMITS } from "../deliver/baseline.ts";
import type { DeliveryStorage } from "../deliver/command.ts";
import { reduceHostCommand } from "../deliver/host-command.ts";
import { createProjectLookups, type ProjectLookups } from "../deliver/reduce-raw.ts";
import { Capture, readBytes } from "../store/capture.ts";
import { handleFor } from "../store/outputs.ts";
import type { Settings } from "../system/settings.ts";
import type { RecordedResult } from "./transcript.ts";

/** Stands for the folder of a transcript that names none. No recorded path starts with it. */
const UNKNOWN_FOLDER = "/unknown-folder";

export class RecordedShells {
  readonly #settings: Settings;
  readonly #lookups = new Map<string | undefined, ProjectLookups>();
  readonly #failing = new Map<string, string[]>();

  /** Copies get the handles that they would have. */
  readonly #storage: DeliveryStorage = {
    saveOutput: (capture) => handleFor(readBytes(capture.raw)),
    readFailing: (cwd, command) => this.#failing.get(`${cwd}\0${command.trim()}`),
    writeFailing: (cwd, command, names) => void this.#failing.set(`${cwd}\0${command.trim()}`, [...names]),
  };

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** One conversation's runs are not compared with another's. */
  forgetRuns(): void {
    this.#failing.clear();
  }

  async reduce({ result, shell }: RecordedResult, limits = COMMON_LIMITS): Promise<string> {
    const { guard, maxTokens } = this.#settings;
    if (!shell || !guard.shell) return result.text;
    const { output, trailer = "", cwd, ...outcome } = shell;
    const lookups = this.#lookups.get(cwd) ?? createProjectLookups(cwd);
    this.#lookups.set(cwd, lookups);
    const reduced = await reduceHostCommand({
      ...outcome,
      command: result.call.command ?? "",
      cwd: cwd ?? UNKNOWN_FOLDER,
      capture: Capture.of(output),
      wasCutByHost: false,
      maxTokens,
      limits,
      storage: this.#storage,
      lookups,
    });
    return reduced === undefined ? result.text : reduced + trailer;
  }
}
