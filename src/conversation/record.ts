/** What the engine remembers of each result that is in the context. */
import type { ToolResult } from "./events.ts";
import type { Subject } from "./files.ts";

/** A point in a conversation, by how many results had arrived, requests been sent and turns opened before it. */
export interface Moment {
  result: number;
  request: number;
  turn: number;
}

/** `count` lines from index `start` that were not shown, because `holder` shows them from its index `holderStart`. */
export interface Pointer {
  start: number;
  count: number;
  holder: ResultRecord;
  holderStart: number;
}

export interface ResultRecord {
  result: ToolResult;
  subject: Subject;
  requestKey: string;
  arrival: Moment;
  /** The estimated size of all that comes before it in the context. */
  offsetTokens: number;
  /** What the model sees of it, and the size of that. */
  shownText: string;
  tokens: number;
  /** All its lines, those behind pointers too. Empty where later results are not to be compared with it. */
  lines: readonly string[];
  firstLine: number;
  pointers: readonly Pointer[];
  /** The results that must stay for as long as this one does. */
  holders: readonly ResultRecord[];
  isClearable: boolean;
  isCleared: boolean;
}
