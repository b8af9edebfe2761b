import { COMMON_LIMITS } from "../../deliver/baseline.ts";
import type { ResultLimits } from "../host.ts";

/** Claude Code 2.1 shows a 2 KB preview of long output, and 10,000 characters of a failing command's. */
export const CLAUDE_CODE_LIMITS: ResultLimits = {
  shell: { maxLines: Number.POSITIVE_INFINITY, maxCharacters: 30_000, previewCharacters: 2048 },
  failedShell: { maxLines: Number.POSITIVE_INFINITY, maxCharacters: 10_000 },
  read: COMMON_LIMITS.read,
  // 45,000 characters of ASCII pass. Claude Code also limits tokens, which bytes follow better in other scripts.
  reply: { bytes: 45_000 },
};
