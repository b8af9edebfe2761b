/** What a workspace tool printed, sorted into one stream of lines for each package's task. */
import type { Line } from "../../text/lines.ts";

/** One script, target or environment of one package. */
export interface PackageTask {
  /** The package's name, or its folder where that is all the tool prints. */
  name: string;
  /** `test`, `build`. Absent where the tool does not say. */
  task?: string;
  /** The commands that it ran, where the tool prints them. */
  script?: string;
  /** Absolute, or relative to where the tool ran. */
  folder?: string;
  /** By the tool's account. Absent when it gave none. */
  outcome?: "passed" | "failed" | "cached" | "not run";
  /** The line in which the tool gave that account. */
  outcomeLine?: Line;
  /** Without their prefix. They keep the numbers that they have in the whole output. */
  lines: Line[];
}

export interface WorkspaceOutput {
  tool: string;
  tasks: PackageTask[];
  /** The lines that belong to no task and are not the tool's routine ones. */
  otherLines: Line[];
  /** The packages that the tool set out to run: their names, or only how many. */
  scope?: string[] | number;
  /** The tool says that it failed. */
  hasFailed: boolean;
  /** The indexes of the tool's first line and of the line after its last. Absent when the last task's lines never end. */
  extent?: { start: number; end: number };
}

/**
 * What a line means. Patterns capture `name`, `task`, `script`, `folder` and `text` as named groups.
 * - `output`: `text` is a line of that task.
 * - `opens`: the lines that follow are that task's, until another rule matches.
 * - `starts`: the task exists. An outcome says how it ended; without `name`, `failed` is the tool's own verdict.
 * - `lists …`: the `item` lines that follow name tasks with that outcome.
 * - `scope`: `text` is the packages' names, or their number.
 * - `aside`: the tool speaks in the middle of a task's lines, which go on. `script` is a command that the task runs.
 * - `routine`: the line tells nothing.
 */
export type LineMeaning =
  | "output"
  | "opens"
  | "opens cached"
  | "starts"
  | NonNullable<PackageTask["outcome"]>
  | "lists failed"
  | "lists not run"
  | "item"
  | "scope"
  | "aside"
  | "routine";

export interface LineRule {
  means: LineMeaning;
  pattern: RegExp;
  /** The pattern is loose, so it counts only for a package that an earlier line named. */
  needsKnownName?: boolean;
  /** A task could print such a line too, so it counts only outside a task's own lines. */
  isOutsideOnly?: boolean;
}

type Captures = Partial<Record<"name" | "task" | "script" | "folder" | "text", string>>;

class StreamSorter {
  readonly output: WorkspaceOutput;
  #byKey = new Map<string, PackageTask>();
  #latestByName = new Map<string, PackageTask>();
  /** The task that unprefixed lines belong to. */
  #open?: PackageTask;
  #listed?: PackageTask["outcome"];

  constructor(tool: string) {
    this.output = { tool, tasks: [], otherLines: [], hasFailed: false };
  }

  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  /** Gives the line to the first rule that matches it. Tells whether there was one. */
  sort(line: Line, rules: readonly LineRule[]): boolean {
    for (const { means, pattern, needsKnownName, isOutsideOnly } of rules) {
      const match = isOutsideOnly && this.#open ? null : pattern.exec(line.text);
      const captures: Captures = match?.groups ?? {};
      if (!match || (needsKnownName && !this.#latestByName.has(captures.name ?? ""))) continue;
      this.#apply(means, captures, line);
      return true;
    }
    (this.#open?.lines ?? this.output.otherLines).push(line);
    return false;
  }

  #apply(means: LineMeaning, captures: Captures, line: Line): void {
    const open = this.#open;
    this.#open = undefined;
    switch (means) {
      case "output":
        this.#taskFor(captures).lines.push({ ...line, text: captures.text ?? "" });
        break;
      case "opens":
      case "opens cached":
        this.#open = this.#taskFor(captures);
        if (means === "opens cached") this.#open.outcome = "cached";
        break;
      case "starts":
        this.#taskFor(captures);
        break;
      case "lists failed":
      case "lists not run":
        this.#listed = means === "lists failed" ? "failed" : "not run";
        break;
      case "item":
        if (this.#listed) this.#setOutcome(this.#listed, captures, line);
        break;
      case "scope":
        this.output.scope = Number(captures.text) || captures.text?.split(", ");
        break;
      case "aside":
        this.#open = open && this.#taskFor({ ...captures, name: open.name });
        break;
      case "routine":
        break;
      default:
        this.#setOutcome(means, captures, line);
    }
  }

  #setOutcome(outcome: PackageTask["outcome"], captures: Captures, outcomeLine: Line): void {
    this.output.hasFailed ||= outcome === "failed";
    if (captures.name !== undefined) Object.assign(this.#taskFor(captures), { outcome, outcomeLine });
  }

  #taskFor({ name = "", task, script, folder }: Captures): PackageTask {
    let found = task === undefined ? this.#latestByName.get(name) : this.#byKey.get(`${name} ${task}`);
    if (!found) {
      found = { name, task, lines: [] };
      this.output.tasks.push(found);
      this.#byKey.set(`${name} ${task}`, found);
      this.#latestByName.set(name, found);
    }
    found.folder ??= folder;
    if (script !== undefined) found.script = found.script === undefined ? script : `${found.script} && ${script}`;
    return found;
  }
}

export function sortByRules(tool: string, lines: readonly Line[], rules: readonly LineRule[]): WorkspaceOutput {
  const sorter = new StreamSorter(tool);
  const extent = { start: lines.length, end: 0 };
  for (const [index, line] of lines.entries()) {
    if (!sorter.sort(line, rules)) continue;
    extent.start = Math.min(extent.start, index);
    extent.end = index + 1;
  }
  return { ...sorter.output, extent: sorter.isOpen ? undefined : extent };
}
