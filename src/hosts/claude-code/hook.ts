/**
 * Claude Code's PostToolUse hook. It sees only calls that have run, so it can neither rewrite nor allow a command.
 * On any fault it prints nothing, which leaves the result as it was.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { viewText } from "../../deliver/baseline.ts";
import { Session } from "../../deliver/session.ts";
import { recordBeat } from "../../store/heartbeat.ts";
import { loadSettings } from "../../system/settings.ts";
import { valueAt } from "../../system/values.ts";
import { bookDefinitions, type HookContext, noteRead } from "../native-tools.ts";
import { CLAUDE_CODE_LIMITS } from "./limits.ts";
import { bookUsage } from "./transcript.ts";

type Field = (...path: string[]) => string | undefined;

async function answerBash(input: unknown, field: Field, context: HookContext) {
  const flag = (name: string) => valueAt(input, ["tool_response", name]);
  // With an interpretation, the exit status was not 0, and Claude Code 2.1 does not say what it was.
  if (["isImage", "interrupted", "backgroundTaskId", "returnCodeInterpretation"].some(flag)) return undefined;
  const output = [field("tool_response", "stdout"), field("tool_response", "stderr")].filter(Boolean).join("\n");
  const savedFile = field("tool_response", "persistedOutputPath");
  const result = {
    command: field("tool_input", "command") ?? "",
    cwd: field("cwd") ?? process.cwd(),
    ending: { kind: "exit", code: 0 } as const,
    output,
    savedFile,
    hostText: savedFile
      ? output.slice(0, CLAUDE_CODE_LIMITS.shell.previewCharacters)
      : viewText(output, CLAUDE_CODE_LIMITS.shell, "head"),
  };
  const stdout = await (await import("../native-shell.ts")).reduceShell(result, context);
  // With the persisted fields, the replacement would be wrapped as a preview.
  return stdout && { updatedToolOutput: { stdout, stderr: "", interrupted: false, isImage: false } };
}

/** Claude Code numbers a replaced read's lines anew, so notes go beside the result and an outline never in its place. */
function answerRead(input: unknown, field: Field, context: HookContext) {
  const [file, text] = [field("tool_response", "file", "filePath"), field("tool_response", "file", "content")];
  if (file === undefined || text === undefined) return undefined;
  const count = (name: string) => Number(valueAt(input, ["tool_response", "file", name]));
  const notes = noteRead(
    { file, text, lineCount: count("numLines"), isWhole: count("numLines") >= count("totalLines") },
    context,
  );
  return notes && { additionalContext: notes };
}

async function answer(input: unknown) {
  const field: Field = (...path) => {
    const value = valueAt(input, path);
    return typeof value === "string" ? value : undefined;
  };
  const project = process.env.CLAUDE_PROJECT_DIR ?? field("cwd") ?? process.cwd();
  const session = new Session({ id: field("session_id") ?? "claude-code", limits: CLAUDE_CODE_LIMITS });
  const agent = field("agent_id");
  recordBeat("claude-code", "fired", project);
  bookDefinitions(session);
  bookUsage(field("transcript_path") ?? "", session);
  const context = { session, settings: await loadSettings(project), toolPrefix: "mcp__thresh__", agent };
  if (field("tool_name") === "Bash") return answerBash(input, field, context);
  return field("tool_name") === "Read" ? answerRead(input, field, context) : undefined;
}

async function main(): Promise<void> {
  const output = await answer(JSON.parse(readFileSync(0, "utf8")));
  if (output) writeFileSync(1, JSON.stringify({ hookSpecificOutput: { hookEventName: "PostToolUse", ...output } }));
}

main().catch(() => {});
