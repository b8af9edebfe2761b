import { COMMON_LIMITS, type HostLimits } from "../../deliver/baseline.ts";
import { sizeLimit } from "../../text/reply-limit.ts";

/** Claude Code 2.1 shows a 2 KB preview of long output, and 10,000 characters of a failing command's. */
export const CLAUDE_CODE_LIMITS: HostLimits = {
  shell: { limit: sizeLimit({ characters: 30_000 }), previewCharacters: 2048 },
  failedShell: { limit: sizeLimit({ characters: 10_000 }) },
  read: COMMON_LIMITS.read,
  // 45,000 characters of ASCII pass. Claude Code also limits tokens, which bytes follow better in other scripts.
  reply: sizeLimit({ bytes: 45_000 }),
};
