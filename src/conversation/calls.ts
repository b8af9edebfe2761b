/** Tells what a tool call is from its name and arguments. Hosts differ in spelling, not in which tools they have. */
import type { CallKind, ToolCall } from "./events.ts";

const TOOL_NAMES: Record<Exclude<CallKind, "other">, string[]> = {
  read: ["read", "view"],
  shell: ["bash", "shell", "powershell", "smart_exec", "test_compress"],
  search: ["grep", "rg"],
  list: ["glob", "find", "ls", "list"],
  edit: ["edit", "multiedit", "notebookedit", "patch", "apply_patch"],
  write: ["write", "create"],
  lookup: ["code_skeleton", "symbol_slice", "code_search", "diff_compact", "recall"],
};

const KINDS = new Map(
  Object.entries(TOOL_NAMES).flatMap(([kind, names]) => names.map((name) => [name, kind as CallKind] as const)),
);

/** Hosts put the server's name before its tools' names: `thresh_recall`, `mcp__plugin_thresh_core__recall`. */
const OUR_PREFIX = /^(?:mcp_+)?(?:plugin_)?thresh(?:_core)?[_-]+/;

export function isThreshTool(name: string): boolean {
  return OUR_PREFIX.test(name) || name === "recall";
}

export function bareToolName(name: string): string {
  return name.replace(OUR_PREFIX, "").toLowerCase();
}

export function describeCall(id: string, name: string, input: unknown): ToolCall {
  const args: Record<string, unknown> = typeof input === "object" ? { ...input } : { input };
  const text = (...keys: string[]) => keys.map((key) => args[key]).find((value) => typeof value === "string");
  const count = (key: string) => (Number(args[key]) > 0 ? Number(args[key]) : undefined);
  return {
    id,
    kind: KINDS.get(bareToolName(name)) ?? "other",
    name,
    args,
    path: text("file_path", "filePath", "path", "notebook_path"),
    command: text("command"),
    offset: count("offset"),
    limit: count("limit"),
  };
}

/** Equal for two calls that ask for the same thing. A command's description and time limit do not count. */
export function requestKeyOf({ kind, name, args, command }: ToolCall): string {
  if (kind === "shell") return JSON.stringify([command, args.workdir ?? args.cwd]);
  return JSON.stringify([name, Object.entries(args).sort(([a], [b]) => (a < b ? -1 : 1))]);
}

/** Every value in a call's arguments, a line each: what the model wrote to make the call. */
export function writtenTextOf(value: unknown): string {
  return typeof value === "object" && value !== null ? Object.values(value).map(writtenTextOf).join("\n") : `${value}`;
}

const PATCH_OPENING = "*** Begin Patch";

function patchLinesOf({ args }: ToolCall): string[] {
  const patch = Object.values(args).find((value) => typeof value === "string" && value.includes(PATCH_OPENING));
  return typeof patch === "string" ? patch.split("\n") : [];
}

/** The texts under one of `keys`, in the call itself and in each of its `edits`. */
function editTextsOf({ args }: ToolCall, keys: readonly string[]): string[] {
  const edits: unknown[] = [args, ...(Array.isArray(args.edits) ? args.edits : [])];
  return edits
    .flatMap((edit) => keys.map((key): unknown => Object(edit)[key]))
    .filter((text) => typeof text === "string");
}

/** The lines of a file that an edit has to quote exactly. */
export function quotedLinesOf(call: ToolCall): string[] {
  const quoted = editTextsOf(call, ["old_string", "oldString", "oldText", "old_str"]);
  const patched = patchLinesOf(call).filter((line) => /^[ -]/.test(line));
  return [...quoted.flatMap((text) => text.split("\n")), ...patched.map((line) => line.slice(1))];
}

/** The lines that an edit or a write puts into a file. */
export function insertedLinesOf(call: ToolCall): string[] {
  const inserted = editTextsOf(call, ["new_string", "newString", "newText", "new_str", "content", "file_text"]);
  const patched = patchLinesOf(call).filter((line) => line.startsWith("+"));
  return [...inserted.flatMap((text) => text.split("\n")), ...patched.map((line) => line.slice(1))];
}

export function writtenFilesOf(call: ToolCall): string[] {
  if (call.path !== undefined) return [call.path];
  return patchLinesOf(call).flatMap((line) => /^\*\*\* (?:Update|Add|Delete) File: (.+)/.exec(line)?.[1]?.trim() ?? []);
}
