/** Recognises the shell idioms that pass a failure on, where a `;` or a `||` would otherwise lose it. */
import type { AndOr, PipelineNode, Statement } from "unbash";

type ListItem = PipelineNode | AndOr;

/** The argument of an `exit`, which is `$?` where it has none. Undefined for any other command. */
function exitArgumentOf(node: ListItem | undefined): string | undefined {
  if (node?.type !== "Command" || node.name?.value !== "exit") return undefined;
  return (node.args[0]?.text ?? "$?").replace(/["{}]/g, "");
}

/** Whether the right side of a `||` ends the shell with a failure: `exit`, `exit 1`, `{ echo failed; exit 1; }`. */
export function exitsWithFailure(node: ListItem | undefined): boolean {
  if (node?.type !== "BraceGroup") return /^(?:\$\?|[1-9]\d?)$/.test(exitArgumentOf(node) ?? "");
  return /^[1-9]\d?$/.test(exitArgumentOf(node.body.commands.at(-1)?.command) ?? "");
}

/** Whether the shell exits with the code of the statement at `index`: `x; exit $?`, or `x; code=$?; …; exit $code`. */
export function isExitCodePassedOn(statements: readonly Statement[], index: number): boolean {
  const next = statements[index + 1]?.command;
  if (exitArgumentOf(next) === "$?") return true;
  const saved = next?.type === "Command" && !next.name ? next.prefix[0] : undefined;
  if (saved?.type !== "Assignment" || !saved.text.endsWith("=$?")) return false;
  return exitArgumentOf(statements.at(-1)?.command) === `$${saved.name}`;
}
