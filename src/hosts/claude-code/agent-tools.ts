/** Works out which of our tools an agent has, which the plain hook is not told. */
import path from "node:path";
import { rawOutputOf, readChunks } from "../../store/capture.ts";
import type { AgentTools } from "../hooks/context.ts";

/** The built-in agents that inherit MCP tools. */
const AGENTS_WITH_OUR_TOOLS = ["general-purpose", "claude", "Explore", "Plan"];

/** A tool's name as a whole JSON string. In a message's text, the closing quote would be escaped. */
const OUR_TOOL = /"(mcp__(?:plugin_thresh_core|thresh)__)(recall|symbol_slice)"/g;

/** Claude Code 2.1 records an agent's tools in its transcript, after the first result. */
const TOOL_LIST = /"type":"prompt_snapshot".*"tools":\[/;

/** A transcript with no list this far in is from a version that records none, and is not read to its end. */
const MAX_BYTES_BEFORE_LIST = 4 * 1024 * 1024;

export interface HookedAgent {
  /** The main conversation's transcript. */
  transcript: string;
  /** Absent for the main agent. */
  id?: string;
  type?: string;
}

function transcriptOf({ transcript, id }: HookedAgent): string {
  return id ? path.join(transcript.replace(/\.jsonl$/, ""), "subagents", `agent-${id}.jsonl`) : transcript;
}

/** Undefined while the transcript lists no tools. A server that connects late is named further on. */
function readRecordedTools(file: string): AgentTools | undefined {
  const prefixes = new Map<string | undefined, string | undefined>();
  let hasList = false;
  let openLine = "";
  let readBytes = 0;
  for (const chunk of readChunks(rawOutputOf(file))) {
    const text = openLine + Buffer.from(chunk).toString("latin1");
    for (const [, prefix, tool] of text.matchAll(OUR_TOOL)) prefixes.set(tool, prefix);
    hasList ||= TOOL_LIST.test(text);
    readBytes += chunk.length;
    if (hasList ? prefixes.size === 2 : readBytes > MAX_BYTES_BEFORE_LIST) break;
    openLine = text.slice(text.lastIndexOf("\n") + 1);
  }
  return hasList ? { hasRecall: prefixes.has("recall"), toolPrefix: prefixes.get("symbol_slice") } : undefined;
}

function guessTools({ type = "claude" }: HookedAgent): AgentTools {
  const toolPrefix = process.env.CLAUDE_PLUGIN_ROOT ? "mcp__plugin_thresh_core__" : "mcp__thresh__";
  return AGENTS_WITH_OUR_TOOLS.includes(type) ? { hasRecall: true, toolPrefix } : { hasRecall: false };
}

export function findAgentTools(agent: HookedAgent): AgentTools {
  return readRecordedTools(transcriptOf(agent)) ?? guessTools(agent);
}
