/** Counts the warnings of runtimes and compilers that print them among a runner's own lines. */
import type { Line } from "../../text/lines.ts";
import { anyOf } from "../scan.ts";

/** The first line of a warning of Python, Node, Rails, a C compiler or linker, and javac under Maven. */
const WARNING_HEAD = anyOf(
  /\.py:\d+: \w*Warning: /,
  /\(node:\d+\) (?:\[\w+\] )?\w*Warning: /,
  /DEPRECAT(?:ED|ION WARNING): /,
  /^\S+: warning: (?!no tests to run)/,
  /^\[WARNING\] .+\.(?:java|kt):(?:\[\d+,\d+\]| \(\d+, \d+\)) /,
);

export function countWarnings(lines: readonly Line[]): number {
  return lines.filter(({ text }) => WARNING_HEAD.test(text)).length;
}
