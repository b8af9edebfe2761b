/** The one list of tools, in the order that hosts show them. */
import { codeSearch } from "./code-search.ts";
import { codeSkeleton } from "./code-skeleton.ts";
import { diffCompact } from "./diff-compact.ts";
import { recall } from "./recall.ts";
import { smartExec } from "./smart-exec.ts";
import { symbolSlice } from "./symbol-slice.ts";
import { testCompress } from "./test-compress.ts";
import { tokenLedger } from "./token-ledger.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: readonly Tool[] = [
  codeSkeleton,
  symbolSlice,
  smartExec,
  testCompress,
  diffCompact,
  tokenLedger,
  recall,
  codeSearch,
];

export interface Features {
  exec: boolean;
  search: boolean;
}

export function toolsFor({ exec, search }: Features): Tool[] {
  return TOOLS.filter((tool) => (exec || !tool.runsCommands) && (search || tool !== codeSearch));
}

/** When to use which tool. Hosts put this into the system prompt. */
export function instructionsFor({ exec, search }: Features): string {
  return [
    "Keep context small.",
    search && "Find code by meaning with code_search.",
    "Instead of reading a file over 100 lines, use code_skeleton, then symbol_slice (verbatim, safe to edit from).",
    exec && "Run all tests with test_compress, not the shell; builds and installs with smart_exec.",
    "See changes with diff_compact.",
    "If a reply was cut, use recall instead of rerunning.",
  ]
    .filter(Boolean)
    .join(" ");
}
