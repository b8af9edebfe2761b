/**
 * Delivers a command's output: every tool, hook and filter that shows such output comes through here.
 * Reducers choose what to keep. This holds the promises: no false pass, never worse, nothing is gone.
 */
import stripAnsi from "strip-ansi";
import type { OutputContext, ReducedOutput } from "../reduce/context.ts";
import { compareRuns, type RunChange } from "../reduce/history.ts";
import { storedFailures } from "../reduce/tests/junit/model.ts";
import type { TestRun } from "../reduce/tests/test-run.ts";
import { type Capture, type RawOutput, readBytes, sizeOf } from "../store/capture.ts";
import { readFailing, writeFailing } from "../store/runs.ts";
import type { Ending } from "../system/run-command.ts";
import { decodeOutput, decodeText, SNIFF_BYTES } from "../text/decode.ts";
import { keep, type Reduction } from "../text/reduction.ts";
import { bodyRoom, ZONE_NOTE_SIZE } from "../text/reply-limit.ts";
import { asciiSize, minSize, minus, type Size, sizeOfRow, textFits } from "../text/size.ts";
import { formatBytes } from "../text/words.ts";
import { annotate, type SourceLookups } from "./annotate.ts";
import { COMMON_LIMITS, type HostLimits, MAX_VIEW_BYTES, viewText } from "./baseline.ts";
import { type ReduceJob, reduceRaw } from "./reduce-raw.ts";
import { renderBody } from "./render.ts";
import type { Reply } from "./reply.ts";
import { describeEnding, describeTests, exitCodeOf, listTestNotes } from "./status.ts";
import { offerRecall } from "./text.ts";

export interface CommandResult extends Omit<OutputContext, "exitCode" | "room"> {
  /** Delivery may save it. The caller closes it. */
  capture: Capture;
  ending: Ending;
  /** Short additions to the status line. */
  notes?: string[];
  /** Lines of the output were lost before it was captured. */
  hasLostLines?: boolean;
  /** How long the command ran, where the caller timed it. */
  elapsedSeconds?: number;
}

/** What delivery keeps beyond one reply. Replaying a transcript keeps it in memory, not in the state folder. */
export interface DeliveryStorage {
  /** Stores the raw output and gives its handle. Throws when it cannot. */
  saveOutput(capture: Capture): string;
  readFailing(cwd: string, command: string): string[] | undefined;
  writeFailing(cwd: string, command: string, names: readonly string[]): void;
}

const STATE_FOLDER: DeliveryStorage = { saveOutput: (capture) => capture.save(), readFailing, writeFailing };

/** What only some callers can offer. */
export interface DeliveryAids extends SourceLookups {
  storage?: DeliveryStorage;
  /** The reply is held to `limits.reply`. */
  limits?: HostLimits;
  /** Runs `reduceRaw` somewhere else. */
  reduce?(job: ReduceJob): Promise<ReducedOutput> | ReducedOutput;
}

export interface CommandReply extends Reply {
  /** Exit 0 and nothing to cut or say: a hook leaves the result as it was. */
  isUntouched: boolean;
  /** Lines were cut, and the state folder refused their copy. */
  isCopyMissing: boolean;
  handle?: string;
  run?: TestRun;
}

const HANDLE_CHARACTERS = ", recall 12345678".length;
const MAX_TRAILING_SPACE = 80;

/** The longest that the status line's last note can be: the one that says that the copy could not be stored. */
const RECALL_NOTE_SIZE = asciiSize(80);

/** A character takes at most four bytes, so an output of more than this many for each is longer than any body. */
const MAX_CHARACTER_BYTES = 4;

/** A log may hold a stray NUL or Latin-1, and `find -print0` many NULs. Binary data holds all the control bytes. */
function isBinaryOutput(raw: RawOutput): boolean {
  const head = decodeText(readBytes(raw, 0, SNIFF_BYTES));
  const count = (pattern: RegExp) => head.match(pattern)?.length ?? 0;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for
  const controls = count(/[\x01-\x06\x0e-\x1a\x1c-\x1f]/g);
  const unreadable = controls + count(/[\0\ufffd]/g);
  return (controls > 1 && unreadable > head.length * 0.25) || count(/\0/g) > head.length * 0.5;
}

function compareWithLastRun(
  { command, cwd, ending }: CommandResult,
  run: TestRun,
  storage: DeliveryStorage,
): RunChange | undefined {
  if (command === undefined || cwd === undefined) return undefined;
  const before = storage.readFailing(cwd, command);
  const [isInDoubt, ranNothing] = [run.doubts.length > 0, run.isEmpty && run.skipped.count === 0];
  const ranAll = ending.kind === "exit" && run.hasSummary && !run.stoppedEarly && !isInDoubt && !ranNothing;
  const change = compareRuns(before ?? [], run, ranAll);
  storage.writeFailing(cwd, command, change.record);
  return before && change;
}

/** Where lines are missing, a failure that is not seen was not fixed, and a test whose end is not seen did not hang. */
function allowForLostLines(run: TestRun): TestRun {
  return { ...run, stoppedEarly: true, running: [], areCountsPartial: !run.hasSummary };
}

/** The first body that is no longer than the raw text: with annotations, without them, or the raw text itself. */
function chooseBody(candidates: Reduction[], rawText: string | undefined, room: Size): string {
  for (const reduction of candidates) {
    const body = renderBody(reduction, room, { clipLines: true });
    if (rawText === undefined || body.length <= rawText.length) return body;
  }
  return renderBody([keep(stripAnsi(rawText ?? ""), { startLine: 1 })], room, { clipLines: true });
}

const toPlainLines = (text: string) => text.replaceAll("\r\n", "\n").trimEnd();

/** The raw text serves as well as a body that differs only in line ends, or that saves less than a handle costs. */
function isNoGain(body: string, rawText: string, isTestRun: boolean): boolean {
  const [raw, shown] = [toPlainLines(rawText), toPlainLines(body)];
  const trailingSpace = (text: string) => text.length - text.trimEnd().length;
  if (trailingSpace(rawText) > 2 * trailingSpace(body) + MAX_TRAILING_SPACE) return false;
  const hasControls = /(?![\t\n])\p{Cc}/u.test(raw);
  return raw === shown || (!isTestRun && !hasControls && raw.length - shown.length < HANDLE_CHARACTERS);
}

interface Body {
  /** The text under the status line. */
  body: string;
  /** It is the raw text. */
  isWhole: boolean;
  /** It lacks more than the raw text's escapes and line endings. */
  isCut: boolean;
}

function settleBody(raw: RawOutput, candidates: Reduction[], isTestRun: boolean, room: Size): Body {
  const rawText = sizeOf(raw) <= room.characters * MAX_CHARACTER_BYTES ? decodeOutput(readBytes(raw)) : undefined;
  const body = chooseBody(candidates, rawText, room);
  if (rawText === undefined) return { body, isWhole: false, isCut: true };
  if (isNoGain(body, rawText, isTestRun) && textFits(rawText, room)) {
    return { body: rawText, isWhole: true, isCut: false };
  }
  // Escapes and line endings alone hold no fact, so losing only them needs no stored copy.
  return { body, isWhole: false, isCut: toPlainLines(stripAnsi(rawText)) !== toPlainLines(body) };
}

/** What the host would have shown of this output. */
function viewAsHost(raw: RawOutput, exitCode: number, { shell, failedShell }: HostLimits): string {
  const tail = decodeText(readBytes(raw, sizeOf(raw) - MAX_VIEW_BYTES));
  return viewText(tail, exitCode === 0 ? shell : failedShell, "tail");
}

/** The status line, up to the offer of `recall`. */
function describeStatus(result: CommandResult, run?: TestRun, change?: RunChange, ownNotes: string[] = []): string {
  const { ending, elapsedSeconds, expectsTests, notes = [] } = result;
  const opening =
    run || expectsTests
      ? [
          `${describeEnding(ending)} ${describeTests(run, ending, change)}`,
          ...listTestNotes(run, ending, { change, elapsedSeconds }),
        ]
      : [describeEnding(ending)];
  return [...opening, ...ownNotes, ...notes].join(", ");
}

async function reduceToBody(
  result: CommandResult,
  aids: DeliveryAids & { storage: DeliveryStorage; limits: HostLimits },
): Promise<Body & { opening: string; run?: TestRun }> {
  const { capture, ending, hasLostLines, notes: _notes, elapsedSeconds: _elapsed, ...known } = result;
  const { raw } = capture;
  if (isBinaryOutput(raw)) {
    const notes = [`binary output of ${formatBytes(sizeOf(raw))} not shown`];
    return { body: "", isWhole: false, isCut: true, opening: describeStatus(result, undefined, undefined, notes) };
  }
  const { reply: replyLimit } = aids.limits;
  const context = { ...known, exitCode: ending.kind === "exit" ? ending.code : undefined, room: bodyRoom(replyLimit) };
  const { reduction, run: seen } = await (aids.reduce ?? reduceRaw)({ raw, context });
  const run = seen && hasLostLines ? allowForLostLines(seen) : seen;
  const change = run && compareWithLastRun(result, run, aids.storage);
  const opening = describeStatus(result, run, change);
  // A status line that names tests or folders can take more than the room that was planned for it.
  const room = minSize(context.room, [sizeOfRow(opening), RECALL_NOTE_SIZE, ZONE_NOTE_SIZE].reduce(minus, replyLimit));
  // Where every failure is new, flagging them tells nothing.
  const newFailures = new Set(change?.added.length === run?.failures.length ? [] : change?.added);
  const annotated = await annotate(reduction, newFailures, aids, room);
  // What was read from report files is raw text too: the body may be that much longer, and `recall` must have it.
  if (run?.failures.length) capture.write(Buffer.from(storedFailures(result.junitReports ?? [])));
  return { ...settleBody(capture.raw, [annotated, reduction], run !== undefined, room), opening, run };
}

export async function deliverCommand(result: CommandResult, aids: DeliveryAids = {}): Promise<CommandReply> {
  const { capture, ending } = result;
  const { storage = STATE_FOLDER, limits = COMMON_LIMITS } = aids;
  const exitCode = exitCodeOf(ending);
  const baseline = viewAsHost(capture.raw, exitCode, limits);
  const { body, isWhole, isCut, opening, run } = await reduceToBody(result, { ...aids, storage, limits });

  const isTestRun = run !== undefined || result.expectsTests;
  // A test run that timed out costs as long again to repeat, so its output is kept even when all of it is shown.
  const needsCopy = isCut || (isTestRun && ending.kind === "timeout");
  const recall = needsCopy ? offerRecall(() => storage.saveOutput(capture)) : undefined;
  const status = recall ? `${opening}, ${recall.note}` : opening;
  return {
    text: [status, body].filter(Boolean).join("\n"),
    baseline,
    exitCode,
    isUntouched: isWhole && status === "exit 0",
    isCopyMissing: isCut && recall?.handle === undefined,
    handle: recall?.handle,
    run,
  };
}
