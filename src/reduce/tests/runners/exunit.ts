/** ExUnit, plain or with `--trace`. Failures are printed as they happen, and each app of an umbrella is one run. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, dedent, isBlank, reachBack, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import {
  type Counts,
  type Failure,
  type Frame,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readSeconds,
  type Sighting,
} from "../report.ts";
import { findSummary, type OutputSection, splitSections } from "../sections.ts";
import { startFailure } from "../start-failure.ts";

const ASKS_FOR_PRINTS = /\s--(?:trace|only)(?![\w-])|\.exs:\d/;
const OPENING = /^Running ExUnit with seed: /;
const FINISHED = /^Finished in ([\d.]+ seconds) \([\d.]+s (?:async|on load), /;
const COUNTS = /^((?:\d+ [a-z]+, )*)(\d+) failures?\b/;
const FAILURE = /^ {0,2}\d+\) ((?:test|doctest|property|feature) .*) \(([A-Z][\w.]*)\)$/;
const SETUP_FAILURE = /^ {0,2}\d+\) ([A-Z][\w.]*): failure on setup_all callback/;
const TRACED_MODULE = /^([A-Z][\w.]*) \[\S+\.exs\]$/;
const TRACED_TEST = /^ {2}\* ((?:test|doctest|property|feature) .*?)(?: \((skipped|excluded|[\d.]+ms)\))? \[L#\d+\]$/;
const DOTS = /^[.*?]+$/;
const FILLER = anyOf(
  OPENING,
  DOTS,
  TRACED_MODULE,
  TRACED_TEST,
  // The terminal model saves a line that was written over, where it speaks of an error.
  /^\* (?:test|doctest) .* \[L#\d+\]$/,
  /^(?:|==> \w+|(?:Ex|In)cluding tags: .*|All tests have been excluded\.|Compiling \d+ files? \(\.\w+\)|Generated \w+ app|Cover compiling .*)$/,
);
const FRAME = /^\s*(?:\((\w+) [^)]*\) )?(\S+\.(?:exs?|erl|h?eex)):(\d+)(?:: |$)/;
const STANDARD_APPS = /^(?:elixir|ex_unit|stdlib|kernel|erts|logger|mix)$/;
const TIMEOUT_ADVICE =
  /^\s*(?:\d\. (?:per test|globally|by running|or by running) |\(useful when using IEx|where "x" is the timeout)/;
const LOGGED = /^ +The following output was logged:$/;
const COMPILE_ERROR = /^== Compilation error in file /;

/** A dependency's path is printed relative to its own folder, so it looks like the project's and cannot be told apart. */
function readFrame(text: string): Frame | undefined {
  const [, app = "", file, line] = FRAME.exec(text) ?? [];
  return file === undefined ? undefined : { file, line: Number(line), isLibrary: STANDARD_APPS.test(app) };
}

/** Takes the failing code out of a message. It may have several lines, and would crowd out the values. */
function splitCode(texts: readonly string[]): { code?: string; message: string[] } {
  const start = texts.findIndex((text) => text.startsWith("code: "));
  if (start === -1) return { message: [...texts] };
  const after = texts.findIndex((text, index) => index > start && /^\S/.test(text));
  const code = texts.slice(start, after === -1 ? undefined : after);
  const oneLine = code.map((text) => text.trim()).join(" ");
  return { code: oneLine.replace(/^code: +/, ""), message: texts.toSpliced(start, code.length) };
}

/** In an umbrella, the test's own place is given from the root, and the stack from the app's folder. */
function readPlaces(
  declared: Frame | undefined,
  stack: readonly string[],
  code?: string,
): Pick<Failure, "frames" | "folder"> {
  const frames = stack.flatMap((text) => readFrame(text) ?? []).reverse();
  const own = frames.findLast(({ file }) => `/${declared?.file}`.endsWith(`/${file}`));
  const folder = /^(apps\/[^/]+)\//.exec(declared?.file ?? "")?.[1];
  if (declared && !own) frames.unshift({ ...declared, file: declared.file.slice(folder ? folder.length + 1 : 0) });
  const quoted = own ?? frames.findLast(({ isLibrary }) => !isLibrary);
  if (quoted) quoted.source = code;
  return { frames, folder };
}

/** An entry is the test's place, the message with the failing code, the stack, and what the test logged. */
function readFailure(head: string, entry: readonly Line[]): Failure {
  const [, title, testModule] = FAILURE.exec(head) ?? [];
  const scope = testModule ?? SETUP_FAILURE.exec(head)?.[1] ?? "";
  const declared = title ? readFrame(textAt(entry, 1)) : undefined;
  const [told, logged = []] = splitAt(entry.slice(declared ? 2 : 1), (text) => LOGGED.test(text));
  const { lead, sections } = splitSections(told, { stack: /^ +stacktrace:$/, next: /^ +Failure #\d+$/ });
  const stack = sections.flatMap(({ kind, body }) => (kind === "stack" ? textsOf(body) : []));
  const said = textsOf([...lead, ...sections.flatMap(({ kind, lines }) => (kind === "next" ? lines : []))]);
  const { code, message } = splitCode(dedent(said.filter((text) => !TIMEOUT_ADVICE.test(text))));
  return newFailure(`${scope} › ${title ?? "setup_all"}`, entry, {
    kind: title ? "test" : "suite",
    scope,
    ...readPlaces(declared, stack, title?.startsWith("doctest") ? undefined : code),
    message: message.map((text) => text.replace(/\. You can change the timeout:$/, "")),
    output: textsOf(logged.slice(1)),
  });
}

/** An entry is indented. It ends where progress goes on, or a test prints. */
function splitEntry({ head, lines }: OutputSection<string>): { failure: Failure; after: Line[] } {
  const end = seek(lines, 1, (text) => !isBlank(text) && !text.startsWith("     "));
  return { failure: readFailure(head, lines.slice(0, end)), after: lines.slice(end) };
}

/** With `--trace`, a test's line has no time until the test ends. */
function readTraced(progress: readonly Line[], report: Report): void {
  let module = "";
  for (const { text } of progress) {
    module = TRACED_MODULE.exec(text)?.[1] ?? module;
    const [, title, ending] = TRACED_TEST.exec(text) ?? [];
    if (title === undefined) continue;
    if (ending === "skipped") report.skipped.push(`${module} › ${title}`);
    report.running = ending || report.hasSummary ? [] : [`${module} › ${title}`];
  }
}

/** Excluded tests are part of the total, unless they stand in brackets, as they do from Elixir 1.19 on. */
function readTotals(text: string): Counts {
  const [, kinds = "", failures] = COUNTS.exec(text) ?? [];
  const total = [...kinds.matchAll(/\d+/g)].reduce((sum, [count]) => sum + Number(count), 0);
  const count = (word: string) => Number(new RegExp(`(\\d+) ${word}`).exec(text)?.[1] ?? 0);
  const [failed, invalid, skipped, excluded] = [
    Number(failures),
    count("invalid"),
    count("skipped"),
    count("excluded"),
  ];
  const passed = total - failed - invalid - skipped - (text.endsWith(" excluded)") ? 0 : excluded);
  return { passed: Math.max(0, passed), failed, invalid, skipped, excluded };
}

function read(sighting: Sighting): Report {
  const { lines, at, floor, isAlone } = sighting;
  // One start of Mix may hold several runs, so the first summary closes this one.
  const finished = findSummary(
    { ...sighting, isOnlyRun: sighting.isOnlyRun && seek(lines, 0, /^==> /) === lines.length },
    FINISHED,
    DOTS,
  );
  const totals = seek(lines, finished, COUNTS);
  const end = seek(lines, totals + 1, (text) => !/^(?:|Randomized with seed \d+)$/.test(text));
  const report = {
    ...newReport("exunit", isAlone ? floor : reachBack(lines, at, floor, FILLER), end),
    hasSummary: totals < lines.length,
  };

  const { lead, sections } = splitSections(lines.slice(report.start, finished), {
    failure: anyOf(FAILURE, SETUP_FAILURE),
  });
  const entries = sections.map(splitEntry);
  const progress = [...lead, ...entries.flatMap(({ after }) => after)];
  report.failures = entries.map(({ failure }) => failure);
  readTraced(progress, report);
  if (report.hasSummary) report.counts = readTotals(textAt(lines, totals));
  report.counts.warning = progress.filter(({ text }) => /^ *warning: /.test(text)).length;
  report.durationSeconds = readSeconds(FINISHED.exec(textAt(lines, finished))?.[1] ?? "");
  report.requested = lines.slice(finished + 1, totals);
  report.stray = progress.filter(({ text }) => !FILLER.test(text));
  report.showsOutput = ASKS_FOR_PRINTS.test(sighting.command);
  report.stoppedEarly = progress.some(({ text }) => text.includes("--max-failures reached"));
  report.sawFailure =
    !!report.counts.invalid || (!report.hasSummary && progress.some(({ text }) => COMPILE_ERROR.test(text)));
  return report;
}

export const exunit: Runner = {
  signature: anyOf(OPENING, FINISHED, FAILURE, SETUP_FAILURE, TRACED_MODULE, TRACED_TEST),
  read,
};

export const exunitStartFailure = startFailure("exunit", COMPILE_ERROR, /\bmix test\b/);
