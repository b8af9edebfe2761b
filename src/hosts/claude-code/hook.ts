/**
 * Claude Code's plain PostToolUse hook, for where the plugin's mod does not run. It sees only calls that have run, so it
 * can neither rewrite nor allow a command. On any fault it prints nothing, which leaves the result as it was.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { viewText } from "../../deliver/baseline.ts";
import { Session } from "../../deliver/session.ts";
import { recordBeat } from "../../store/heartbeat.ts";
import { loadSettings } from "../../system/settings.ts";
import { isRecord, valueAt } from "../../system/values.ts";
import { bookDefinitions } from "../hooks/booking.ts";
import { type HookContext, recordingFaults } from "../hooks/context.ts";
import { noteRead } from "../hooks/read.ts";
import { findAgentTools } from "./agent-tools.ts";
import { CLAUDE_CODE_LIMITS } from "./limits.ts";
import { hasPlainEnding, printedOutputOf } from "./messages.ts";
import { bookUsage } from "./usage.ts";

const HOOK = "claude-code";

function textAt(input: unknown, ...path: string[]): string | undefined {
  const value = valueAt(input, path);
  return typeof value === "string" ? value : undefined;
}

async function answerShell(input: unknown, response: Record<string, unknown>, context: HookContext) {
  if (!hasPlainEnding(response)) return undefined;
  const output = printedOutputOf(response);
  const savedFile = textAt(response, "persistedOutputPath");
  const { shell } = CLAUDE_CODE_LIMITS;
  const result = {
    command: textAt(input, "tool_input", "command") ?? "",
    cwd: textAt(input, "cwd") ?? process.cwd(),
    ending: { kind: "exit", code: 0 } as const,
    output,
    savedFile,
    hostText: savedFile ? output.slice(0, shell.previewCharacters) : viewText(output, shell, "head"),
  };
  const stdout = await (await import("../hooks/shell.ts")).reduceShellWithZone(result, context);
  // The other fields hold the host's own hints. With the persisted ones, the replacement would be wrapped as a preview.
  const fields = Object.entries(response).filter(([name]) => !name.startsWith("persisted"));
  return (
    stdout && {
      updatedToolOutput: { interrupted: false, isImage: false, ...Object.fromEntries(fields), stdout, stderr: "" },
    }
  );
}

/** Claude Code numbers a replaced read's lines anew, so this hook cannot thin one. Notes go beside the result. */
function answerRead(response: unknown, context: HookContext) {
  const [file, text] = [textAt(response, "file", "filePath"), textAt(response, "file", "content")];
  if (file === undefined || text === undefined) return undefined;
  const count = (name: string) => Number(valueAt(response, ["file", name]));
  const read = { file, text, lineCount: count("numLines"), isWhole: count("numLines") >= count("totalLines") };
  const notes = noteRead(read, context);
  return notes && { additionalContext: notes };
}

async function answer(input: unknown) {
  const response = valueAt(input, ["tool_response"]);
  // Copilot CLI runs Claude Code's hooks too, with a result of another shape. It has a hook of its own.
  if (!isRecord(response)) return undefined;
  const project = process.env.CLAUDE_PROJECT_DIR ?? textAt(input, "cwd") ?? process.cwd();
  const session = new Session({ id: textAt(input, "session_id") ?? HOOK, limits: CLAUDE_CODE_LIMITS });
  recordBeat(HOOK, "fired", project);
  bookDefinitions(session);
  const [transcript = "", agent] = [textAt(input, "transcript_path"), textAt(input, "agent_id")];
  bookUsage(transcript, session);
  const context = {
    session,
    settings: await loadSettings(project),
    agent,
    ...findAgentTools({ transcript, id: agent, type: textAt(input, "agent_type") }),
  };
  const tool = textAt(input, "tool_name");
  if (tool === "Bash" || tool === "PowerShell") return answerShell(input, response, context);
  return tool === "Read" ? answerRead(response, context) : undefined;
}

async function main(): Promise<void> {
  const input = readFileSync(0, "utf8");
  const { THRESH_MOD, CLAUDE_PID } = process.env;
  // The mod has taken this host's results, and two must never act on one.
  if (THRESH_MOD && THRESH_MOD === CLAUDE_PID) return;
  const output = await answer(JSON.parse(input));
  if (output) writeFileSync(1, JSON.stringify({ hookSpecificOutput: { hookEventName: "PostToolUse", ...output } }));
}

void recordingFaults(HOOK, process.env.CLAUDE_PROJECT_DIR ?? process.cwd(), main);
