/** The steps that lose nothing, applied to one result as it arrives: thin, group and point. */
import { estimateTokens } from "../text/tokens.ts";
import type { Step } from "./events.ts";
import { groupCommandOutput, groupLines, omitEchoedPath } from "./group.ts";
import { isMarkerLine, POINTER_LINE, warnOfCopiedMarker } from "./markers.ts";
import { type Passage, splitPassage } from "./passage.ts";
import { choosePointers, type EarlierResult } from "./point.ts";
import { type Presentation, present } from "./present.ts";
import type { ResultRecord } from "./record.ts";
import { canThin, hostFormatter, THINNING_NOTE, thinnedFormatter } from "./thin.ts";

export interface Shortening {
  /** Its `lines`, `firstLine`, `pointers`, `shownText` and `tokens` are filled in here. */
  record: ResultRecord;
  thin: boolean;
  group: boolean;
  /** The context does not yet say that numbers are thinned. */
  needsThinningNote: boolean;
  sources: readonly EarlierResult[];
  /** Whether the agent wants these very lines, having just been given a pointer for them. */
  isAskedAgain(record: ResultRecord): boolean;
  describeHolder(holder: ResultRecord): string;
}

export interface ShownResult {
  text: string;
  /** The same with no pointer, for when what they point at leaves the context. */
  wholeText: string;
  tokens: number;
  savedTokens: Partial<Record<Step, number>>;
}

/** Takes each step's text only if it is smaller, and keeps count of what each saved. */
class ShownDraft implements ShownResult {
  text: string;
  wholeText: string;
  tokens: number;
  readonly savedTokens: ShownResult["savedTokens"] = {};

  constructor(text: string) {
    this.text = text;
    this.wholeText = text;
    this.tokens = estimateTokens(text);
  }

  offer(step: Step, text: string): boolean {
    const tokens = text.length < this.text.length ? estimateTokens(text) : this.tokens;
    if (tokens >= this.tokens) return false;
    this.savedTokens[step] = this.tokens - tokens;
    Object.assign(this, { text, tokens, wholeText: step === "point" ? this.wholeText : text });
    return true;
  }
}

function groupPassage(passage: Passage, { subject, result }: ResultRecord, draft: ShownDraft): Passage {
  const lines = result.call.kind === "shell" ? groupCommandOutput(passage.lines, subject) : groupLines(passage.lines);
  return lines && draft.offer("group", [...lines, ...passage.trailer].join("\n")) ? { ...passage, lines } : passage;
}

function shortenConfirmation({ record, group }: Shortening, draft: ShownDraft): void {
  const { call, text } = record.result;
  if (group) draft.offer("group", omitEchoedPath(call, text));
}

function shortenPassage(shortening: Shortening, draft: ShownDraft): void {
  const { record, describeHolder } = shortening;
  const { kind } = record.result.call;
  let passage = splitPassage(record.result);
  if (shortening.group && record.subject.searches) passage = groupPassage(passage, record, draft);
  // A file that quotes our markers would be misread beside real ones.
  if (passage.lines.some((line) => (kind === "read" ? isMarkerLine(line) : POINTER_LINE.test(line)))) return;
  Object.assign(record, { lines: passage.lines, firstLine: passage.firstLine });

  let presentation: Presentation = { record, passage, formatLines: hostFormatter(passage), notes: [], describeHolder };
  if (shortening.thin && canThin(passage)) {
    const notes = shortening.needsThinningNote ? [THINNING_NOTE] : [];
    const thinned = { ...presentation, formatLines: thinnedFormatter(passage), notes };
    if (draft.offer("thin", present(thinned, []))) presentation = thinned;
  }
  const pointers = choosePointers({ record, sources: shortening.sources });
  if (pointers.length === 0 || shortening.isAskedAgain({ ...record, pointers })) return;
  if (draft.offer("point", present(presentation, pointers))) record.pointers = pointers;
}

export function shortenResult(shortening: Shortening): ShownResult {
  const { record } = shortening;
  const { call, text, isError } = record.result;
  const draft = new ShownDraft(text);
  if (!isError)
    (call.kind === "edit" || call.kind === "write" ? shortenConfirmation : shortenPassage)(shortening, draft);
  const warning = isError ? undefined : warnOfCopiedMarker(call);
  if (warning) Object.assign(draft, { text: `${draft.text}\n${warning}`, wholeText: `${draft.wholeText}\n${warning}` });
  Object.assign(record, { shownText: draft.text, tokens: draft.tokens });
  return draft;
}
