import { COMMON_LIMITS, type HostLimits } from "../../deliver/baseline.ts";

/** Claude Code 2.1 shows a 2 KB preview of long output, and 10,000 characters of a failing command's. */
export const CLAUDE_CODE_LIMITS: HostLimits = {
  shell: { maxLines: Number.POSITIVE_INFINITY, maxCharacters: 30_000, previewCharacters: 2048 },
  failedShell: { maxLines: Number.POSITIVE_INFINITY, maxCharacters: 10_000 },
  read: COMMON_LIMITS.read,
};
