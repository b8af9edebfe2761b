/** What a single line says about itself: that it reports an error, a warning, or routine work. */
import { anyOf, compileOnce } from "../scan.ts";

/** Only the two ends of a long line are searched, which bounds what the patterns can cost. */
function ends(text: string): string {
  return text.length > 600 ? `${text.slice(0, 400)} ${text.slice(-200)}` : text;
}

const ERROR_WORDS =
  /(?<![\w./\\=-])(?:errors?|err!|fatal|fail(?:s|ed|ing|ures?)?|panic(?:ked)?|exception|traceback|critical|abort(?:ed|ing)|segfault|segmentation fault|core dumped|denied|refused|timed out|killed|out of memory|not found|no such|cannot|can't|could not|couldn't|unable to|undefined reference|not ok|assertion|mismatch|conflict|rejected|deadlock)(?![\w/\\-]|\.\w)/i;
const ERROR_SHAPES = anyOf(
  /(?:Error|Exception)\b(?<=(?<![\w/])[A-Z]\w{5,69})(?![./]\w)|\bE(?:ACCES|NOENT|CONN[A-Z]+|ADDRINUSE|PERM|TIMEDOUT)\b/,
  /[✗✘✖×❌]|^E: |^make.{0,8}: \*\*\*|\bSIG(?:SEGV|ABRT|KILL|BUS)\b|\b(?:level|severity|status|result)=(?:err|fatal|fail|crit)/,
  /HTTP\/[\d.]+" 5\d\d\b|^\s*[Ee]xpected\b.*\b(?:got|but|found|actual)\b/,
);
const [errorWords, errorShapes] = [compileOnce(ERROR_WORDS), compileOnce(ERROR_SHAPES)];
const mentionsError = (text: string) => errorWords().test(text) || errorShapes().test(text);

/** Mentions of errors that say there are none. */
const NO_ERROR =
  /\b(?:0|no|zero|without) (?:errors?|fail\w*)|\b(?:errors?|fail\w*)"?[:=] ?(?:0|null|nil|none|false)\b/gi;
/** Lines that report no error whatever words they hold: debug output, and the names of passing tests. */
const ROUTINE =
  /^.{0,60}?\b(?:DEBUG|TRACE)\b|^\s*(?:[✓✔√]|ok\b|\[?PASS(?:ED)?\b|\(pass\)|\[ +(?:RUN|OK) +\]|Start +\d+: )/;
const WARNING = /(?<![\w./-])(?:warn(?:ing)?s?|deprecated)\b(?![/-]|\.\w)|\wWarning\b|⚠/i;

export const TIMESTAMP =
  /\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?|(?:\d\d\/\w{3}\/\d{4}[: ])?\b\d\d:\d\d:\d\d(?:[.,]\d+)?/g;
const LOG_LINE = anyOf(TIMESTAMP, /\b(?:INFO|DEBUG|TRACE|WARN(?:ING)?|NOTICE)\b|\[(?:info|debug|warn)\]|\blevel=/);

export function isErrorLine(line: string): boolean {
  const text = ends(line);
  return mentionsError(text) && !ROUTINE.test(text) && mentionsError(text.replace(NO_ERROR, ""));
}

export function isRoutineLine(text: string): boolean {
  return ROUTINE.test(text);
}

export function isWarningLine(text: string): boolean {
  return WARNING.test(ends(text));
}

/** Whether the line carries a time or a level, as the lines of a running service do. */
export function isLogLine(text: string): boolean {
  return LOG_LINE.test(text.slice(0, 120));
}
