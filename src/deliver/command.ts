/**
 * Delivers a command's output: every tool, hook and filter that shows such output comes through here.
 * Reducers choose what to keep. This holds the promises: no false pass, never worse, nothing is gone.
 */
import stripAnsi from "strip-ansi";
import type { OutputContext } from "../reduce/context.ts";
import { compareRuns, type RunChange } from "../reduce/history.ts";
import type { ReducedOutput } from "../reduce/route.ts";
import type { TestRun } from "../reduce/tests/test-run.ts";
import { type Capture, type RawOutput, readBytes, sizeOf } from "../store/capture.ts";
import { readFailing, writeFailing } from "../store/runs.ts";
import type { Ending } from "../system/run-command.ts";
import { decodeText, SNIFF_BYTES } from "../text/decode.ts";
import { keep, type Place, REPLY_LIMIT, type Reduction, type Span } from "../text/reduction.ts";
import { formatBytes } from "../text/words.ts";
import { COMMON_LIMITS, type HostLimits, MAX_VIEW_BYTES, viewText } from "./baseline.ts";
import { type ReduceJob, reduceRaw } from "./reduce-raw.ts";
import { renderBody } from "./render.ts";
import type { Reply } from "./reply.ts";
import { describeEnding, describeTests, exitCodeOf } from "./status.ts";
import { offerRecall } from "./text.ts";

export interface CommandResult extends Omit<OutputContext, "exitCode"> {
  /** Delivery may save it. The caller closes it. */
  capture: Capture;
  ending: Ending;
  /** Short additions to the status line. */
  notes?: string[];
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
export interface DeliveryAids {
  storage?: DeliveryStorage;
  limits?: HostLimits;
  /** Runs `reduceRaw` somewhere else. */
  reduce?(job: ReduceJob): Promise<ReducedOutput> | ReducedOutput;
  /** The qualified name of the definition around a place. */
  nameSymbol?(place: Place): Promise<string | undefined>;
  /** The code at a place. */
  quoteLine?(place: Place): Promise<string | undefined>;
}

export interface CommandReply extends Reply {
  /** Exit 0 and nothing to cut or say: a hook leaves the result as it was. */
  isUntouched: boolean;
  /** Lines were cut, and the state folder refused their copy. */
  isCopyMissing: boolean;
  handle?: string;
  run?: TestRun;
}

/** Each lookup may parse a file, and an agent acts on the first few. */
const MAX_LOOKUPS = 40;

const HANDLE_CHARACTERS = ", recall 12345678".length;
const MAX_TRAILING_SPACE = 80;

/** A character takes at most four bytes, so a larger output is longer than any body. */
const COMPARABLE_BYTES = REPLY_LIMIT.characters * 4;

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
  const ranAll = ending.kind === "exit" && run.hasSummary && !run.stoppedEarly && (run.passed !== 0 || !!run.failed);
  const change = compareRuns(before ?? [], run.failures, ranAll);
  storage.writeFailing(cwd, command, change.failing);
  return before && change;
}

/** Flags the new failures among old ones, and adds the code and the symbol at each place. */
async function annotate(reduction: Reduction, newFailures: Set<string>, aids: DeliveryAids): Promise<Reduction> {
  const spans: Span[] = [];
  let lookups = 0;
  for (const span of reduction) {
    if (span.kind === "omitted") {
      spans.push(span);
      continue;
    }
    const symbol = span.place && lookups++ < MAX_LOOKUPS ? await aids.nameSymbol?.(span.place) : undefined;
    const isNew = span.failure !== undefined && newFailures.has(span.failure);
    const code = span.unquoted && lookups++ < MAX_LOOKUPS ? await aids.quoteLine?.(span.unquoted) : undefined;
    const suffix = [code, isNew && "(new)", symbol && `(in ${symbol})`]
      .map((part) => (part ? `  ${part}` : ""))
      .join("");
    spans.push(suffix ? { ...span, text: span.text.replace(/$/m, () => suffix) } : span);
  }
  return spans;
}

/** The first body that is no longer than the raw text: with annotations, without them, or the raw text itself. */
function chooseBody(candidates: Reduction[], rawText: string | undefined): string {
  const bodies = candidates.map((reduction) => renderBody(reduction, { clipLines: true }));
  const body = bodies.find((each) => rawText === undefined || each.length <= rawText.length);
  return body ?? renderBody([keep(stripAnsi(rawText ?? ""), { startLine: 1 })], { clipLines: true });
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

export async function deliverCommand(result: CommandResult, aids: DeliveryAids = {}): Promise<CommandReply> {
  const { capture, ending, notes = [], ...known } = result;
  const { storage = STATE_FOLDER } = aids;
  const { raw } = capture;
  const size = sizeOf(raw);
  const exitCode = exitCodeOf(ending);
  const { shell, failedShell } = aids.limits ?? COMMON_LIMITS;
  const tail = decodeText(readBytes(raw, size - MAX_VIEW_BYTES));
  const baseline = viewText(tail, exitCode === 0 ? shell : failedShell, "tail");

  const context = { ...known, exitCode: ending.kind === "exit" ? ending.code : undefined };
  const isBinary = isBinaryOutput(raw);
  const { reduction, run }: ReducedOutput = isBinary
    ? { reduction: [] }
    : await (aids.reduce ?? reduceRaw)({ raw, context });
  const change = run && compareWithLastRun(result, run, storage);
  const newFailures = new Set(change?.added.length === run?.failures.length ? [] : change?.added);

  const rawText = size <= COMPARABLE_BYTES ? decodeText(readBytes(raw)) : undefined;
  const body = chooseBody([await annotate(reduction, newFailures, aids), reduction], rawText);
  const isWhole = rawText !== undefined && !isBinary && isNoGain(body, rawText, run !== undefined);
  // Escapes and line endings alone hold no fact, so losing only them needs no stored copy.
  const isCut = !isWhole && (rawText === undefined || toPlainLines(stripAnsi(rawText)) !== toPlainLines(body));
  const recall = isCut ? offerRecall(() => storage.saveOutput(capture)) : undefined;

  const tests = run || result.expectsTests ? ` ${describeTests(run, ending, change)}` : "";
  const binary = isBinary ? [`binary output of ${formatBytes(size)} not shown`] : [];
  const status = [describeEnding(ending) + tests, ...binary, ...notes, ...(recall ? [recall.note] : [])].join(", ");
  return {
    text: [status, isWhole ? rawText : body].filter(Boolean).join("\n"),
    baseline,
    exitCode,
    isUntouched: isWhole && status === "exit 0",
    isCopyMissing: isCut && recall?.handle === undefined,
    handle: recall?.handle,
    run,
  };
}
