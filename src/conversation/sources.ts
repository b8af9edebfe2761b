/** Finds the earlier results that a new one may repeat, and names them in words that the model can follow. */
import { fileNameOf, mayBeSameFile } from "./files.ts";
import type { EarlierResult } from "./point.ts";
import type { ResultRecord } from "./record.ts";

/** How many earlier results are compared, for each file, for each call, and among the outputs of all commands. */
const MAX_COMPARED = 12;

const PROGRAM_OUTPUT = "program output";
const MAX_QUOTED_CHARACTERS = 60;

function topicsOf({ subject, requestKey }: ResultRecord): string[] {
  const files = subject.files.map((file) => `file ${fileNameOf(file)}`);
  return [...new Set([requestKey, ...files, ...(subject.hasProgramOutput ? [PROGRAM_OUTPUT] : [])])];
}

function sharesFile(first: ResultRecord, second: ResultRecord): boolean {
  return first.subject.files.some((file) => second.subject.files.some((other) => mayBeSameFile(file, other)));
}

const isRead = (record: ResultRecord) => record.result.call.kind === "read";

/** Whether both are reads of one file, or answers to one call. */
function isSameSubject(first: ResultRecord, second: ResultRecord): boolean {
  if (isRead(first)) return isRead(second) && sharesFile(first, second);
  return first.requestKey === second.requestKey;
}

const offsetOf = (record: ResultRecord) => record.result.call.offset ?? 1;

function ordinalOf(count: number): string {
  const suffix = count % 100 > 10 && count % 100 < 14 ? "th" : (["th", "st", "nd", "rd"][count % 10] ?? "th");
  return `${count}${suffix}`;
}

/** Long commands often differ only at their ends. */
function quoteCommand(command: string): string {
  const characters = [...command.trim().replace(/\s+/g, " ")];
  const half = MAX_QUOTED_CHARACTERS / 2;
  const isShort = characters.length <= MAX_QUOTED_CHARACTERS;
  return (isShort ? characters : [...characters.slice(0, half), "…", ...characters.slice(-half)]).join("");
}

export class Sources {
  /** Each topic's results, oldest first. */
  readonly #byTopic = new Map<string, ResultRecord[]>();

  add(record: ResultRecord): void {
    for (const topic of topicsOf(record)) {
      const records = this.#byTopic.get(topic) ?? [];
      this.#byTopic.set(topic, records);
      records.push(record);
    }
  }

  /** The results that show one of the same files, or that answered the same call. Oldest first. */
  versionsOf(record: ResultRecord): ResultRecord[] {
    const recent = topicsOf(record)
      .filter((topic) => topic !== PROGRAM_OUTPUT)
      .flatMap((topic) => this.#byTopic.get(topic)?.slice(-MAX_COMPARED) ?? []);
    return [...new Set(recent)]
      .filter((each) => each.requestKey === record.requestKey || sharesFile(each, record))
      .sort((a, b) => a.arrival.result - b.arrival.result);
  }

  /** Every earlier result that this one's pointers could name. */
  relativesOf(record: ResultRecord): ResultRecord[] {
    return topicsOf(record).flatMap((topic) => this.#byTopic.get(topic) ?? []);
  }

  /** Earlier versions come first, and within each sort the newest. A file is only ever compared with itself. */
  find(record: ResultRecord): EarlierResult[] {
    const versions = this.versionsOf(record).reverse();
    const outputs = record.subject.hasProgramOutput ? (this.#byTopic.get(PROGRAM_OUTPUT) ?? []) : [];
    const others = outputs.slice(-MAX_COMPARED).filter((each) => !versions.includes(each));
    return [
      ...versions.map((each) => ({ record: each, isEarlierVersion: true })),
      ...others.reverse().map((each) => ({ record: each, isEarlierVersion: false })),
    ].filter((source) => !source.record.isCleared && source.record.lines.length > 0);
  }

  /**
   * Names `holder` as seen from `record`, which is about to be added. A model finds counting back tiresome, so reads are
   * first told apart by where they start. What is left is counted from the end, since the start may be gone.
   */
  describe(holder: ResultRecord, record: ResultRecord): string {
    const { call } = holder.result;
    const topic = isRead(holder) ? topicsOf(holder).at(-1) : holder.requestKey;
    const related = (this.#byTopic.get(topic ?? "") ?? []).filter((each) => isSameSubject(holder, each));
    const alike = related.filter((each) => offsetOf(each) === offsetOf(holder));
    const back = alike.length - alike.indexOf(holder);
    const which = alike.length === 1 ? "earlier" : back === 1 ? "previous" : `${ordinalOf(back)}-last`;
    const isOwn = isSameSubject(holder, record);
    if (!isRead(holder)) {
      return `the ${which} ${isOwn ? "result of this call" : `output of \`${quoteCommand(call.command ?? "")}\``}`;
    }
    const file = isOwn ? "" : ` of ${fileNameOf(holder.subject.files[0] ?? "")}`;
    return `the ${which} read${file}${alike.length < related.length ? ` from line ${offsetOf(holder)}` : ""}`;
  }
}
