// A conversation to script, and what its model receives.
import { describeCall } from "../../src/conversation/calls.ts";
import { HistoryFollower } from "../../src/conversation/follower.ts";
import { DEFAULT_PRICES } from "../../src/conversation/prices.ts";
import { handleFor } from "../../src/store/outputs.ts";

/** `count` distinct lines of code, about ten tokens each. */
export const codeLines = (count, word = "total") =>
  Array.from({ length: count }, (_, index) => `    const ${word}${index + 1} = compute(order, rates, ${index + 1});`);

export const numbered = (lines, first = 1, separator = "\t") =>
  lines.map((line, index) => `${first + index}${separator}${line}`).join("\n");

export function optionsWith(stored, options = {}) {
  const store = (text) => {
    stored.set(handleFor(text), text);
    return handleFor(text);
  };
  const steps = { thin: true, group: true, point: true, clear: "auto" };
  return { ...steps, prices: DEFAULT_PRICES, windowTokens: 200_000, store, ...options };
}

/** Each call is a request of its own, and gives what the model is sent of its result. */
export class Talk {
  events = [{ kind: "user", text: "go", atSeconds: 0 }];
  stored = new Map();
  seconds = 0;
  /** What each request reports, if anything. */
  usage = undefined;
  thinks = false;
  #follower = new HistoryFollower();
  #calls = 0;

  constructor(options) {
    this.options = optionsWith(this.stored, options);
  }

  get results() {
    return this.events.flatMap((event) => event.result ?? []);
  }

  /** The text of every result, as the next request holds it. */
  sent(follower = this.#follower) {
    this.rewrites = follower.follow([...this.events], this.options);
    return this.results.map(({ call, text }) => this.rewrites.texts.get(call.id) ?? text);
  }

  #answer() {
    this.events.push({ kind: "request", atSeconds: this.seconds++ });
    if (this.usage) this.events.push({ kind: "usage", ...this.usage });
    if (this.thinks) this.events.push({ kind: "thinking", id: `thought ${this.#calls}`, text: "Hm." });
  }

  /** Each of `calls` is `[name, args, text, more fields of the result]`. */
  batch(...calls) {
    this.#answer();
    for (const [name, args, text, more] of calls) {
      const call = describeCall(`call ${this.#calls++}`, name, args);
      this.events.push({ kind: "result", result: { call, text, isNumbered: true, ...more } });
    }
    return this.sent().slice(-calls.length);
  }

  call(...call) {
    return this.batch(call)[0];
  }

  read(path, lines, { offset, limit } = {}) {
    const first = offset ?? 1;
    const part = lines.slice(first - 1, limit && first - 1 + limit);
    return this.call("Read", { file_path: path, offset, limit }, numbered(part, first));
  }

  shell(command, text) {
    return this.call("Bash", { command }, text);
  }

  edit(path, more) {
    return this.call("Edit", { file_path: path, old_string: "a", new_string: "b" }, "Done.", more);
  }

  idle(requests) {
    for (let count = 0; count < requests; count++) this.shell(`true ${this.#calls}`, "");
  }

  /** The model ends its turn, and the user opens the next. Gives what is then sent. */
  nextTurn({ afterSeconds = 10, answer = "Done." } = {}) {
    this.#answer();
    this.seconds += afterSeconds;
    this.events.push({ kind: "answer", text: answer }, { kind: "user", text: "Go on.", atSeconds: this.seconds });
    return this.sent();
  }
}

export const COLD = { afterSeconds: 4000 };
export const isCleared = (text) => text.startsWith("[thresh: cleared ");
export const pointersIn = (text) => text.split("\n").filter((line) => line.includes(" are unchanged: "));
