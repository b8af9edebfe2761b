/**
 * Finds the heading that each entry of a log stands under. An entry is never shown without its headings: under
 * another section's heading, an error would blame the wrong host, package or step.
 */
import { anyOf, indentOf, isBlank } from "../scan.ts";
import { firstTextOf, type LogEntry } from "./entries.ts";
import { TIMESTAMP } from "./salience.ts";

/** The match is the heading's style. Headings of one style are siblings, as in reStructuredText. */
const MARKED_HEADING = anyOf(
  /^(?:[=*─━-]{2,}>?|#{1,6}|>{1,3}|[▶▸►➜])(?= ?[^\s=*─━#>-])(?<!^--)/,
  /^(?:::group::|##\[group\]|(?:TASK|PLAY)(?= \[)|Step(?= \d+\/\d+)|\[(?=[^\]]+\]$)|\[INFO\] Building(?= (?!jar|war)))/,
  /^(?:g?make(?:\[\d+\])?|ninja): Entering directory/,
);
const UNDERLINE = /^(?:={3,}|-{3,}|─{3,})$/;
const LEADING_STAMP = new RegExp(String.raw`^\[?(?:${TIMESTAMP.source})\]? +(?:\[?INFO\]?:? +)?`);
const LEFT_DIRECTORY = /^g?make(?:\[\d+\])?: Leaving directory/;

/** Deeper chains are more likely decorated lines than sections. */
const MAX_DEPTH = 3;
const MAX_PACKAGES = 50;

function markedStyle(entry: LogEntry, next: LogEntry | undefined): string | undefined {
  const text = firstTextOf(entry).slice(0, 200).replace(LEADING_STAMP, "");
  const mark = MARKED_HEADING.exec(text)?.[0];
  // npm names the package and then echoes its script, in the same style.
  if (mark === ">" && !/^> (?:\S+@\S* |Task )/.test(text)) return undefined;
  // A rule that pads a title to a fixed width varies in length.
  if (mark) return mark.replace(/([=*─━-])\1{2,}/, "$1$1$1");
  const below = next && firstTextOf(next);
  return below && UNDERLINE.test(below) && !UNDERLINE.test(text) ? `underlined ${below[0]}` : undefined;
}

/** The headings that are open at one point of a log, outermost first. */
class OpenHeadings {
  #open: { style: string; entry: LogEntry }[] = [];

  get innermost(): LogEntry | undefined {
    return this.#open.at(-1)?.entry;
  }

  /** Ends the open section of this style, with all that are inside it. */
  close(style: string): void {
    const depth = this.#open.findIndex((each) => each.style === style);
    if (depth !== -1) this.#open.length = depth;
  }

  open(style: string, entry: LogEntry): void {
    this.close(style);
    this.#open.length = Math.min(this.#open.length, MAX_DEPTH - 1);
    entry.heading = this.innermost;
    this.#open.push({ style, entry });
  }
}

/** An indented entry belongs to the nearest line above it that is indented less. */
function linkByIndentation(entries: readonly LogEntry[]): void {
  const parents: LogEntry[] = [];
  for (const entry of entries) {
    const text = firstTextOf(entry);
    if (isBlank(text)) continue;
    while (parents.length > 0 && indentOf(firstTextOf(parents.at(-1) as LogEntry)) >= indentOf(text)) parents.pop();
    const parent = parents.at(-1);
    const isLinked = parent?.role === "plain" && !entry.diagnostic && parents.length <= MAX_DEPTH;
    // The spaces before a right-aligned number are not nesting.
    if (isLinked && parent.heading === entry.heading && !/^ +[\d.,]+%?\s/.test(text)) entry.heading = parent;
    parents.push(entry);
  }
}

/** Openers that outnumber a project's packages are the steps of a build, which add nothing to a diagnostic's place. */
function headingFor(entry: LogEntry, nearest: LogEntry | undefined, openers: ReadonlySet<LogEntry>) {
  const isBuildStep = entry.diagnostic && nearest && openers.size > MAX_PACKAGES && openers.has(nearest);
  return isBuildStep ? nearest.heading : nearest;
}

/** Sets each entry's `heading`. `openers` are unmarked lines that each start a section, such as `Checking db-3`. */
export function linkHeadings(entries: readonly LogEntry[], openers: ReadonlySet<LogEntry> = new Set()): void {
  const headings = new OpenHeadings();
  for (const [index, entry] of entries.entries()) {
    const text = firstTextOf(entry);
    if (LEFT_DIRECTORY.test(text)) headings.close(text.replace(/Leaving directory.*/, "Entering directory"));
    const mayHead = entry.role === "plain" || entry.role === "noise";
    const style = mayHead ? markedStyle(entry, entries[index + 1]) : undefined;
    if (style || openers.has(entry)) headings.open(style ?? "opener", entry);
    else entry.heading = headingFor(entry, headings.innermost, openers);
  }
  linkByIndentation(entries);
}

/** The headings above `entry`, innermost first. */
export function headingsOf(entry: LogEntry): LogEntry[] {
  return entry.heading ? [entry.heading, ...headingsOf(entry.heading)] : [];
}
