import { COMMON_LIMITS, type HostLimits } from "../../deliver/baseline.ts";
import { sizeLimit } from "../../text/reply-limit.ts";

/** OpenCode 1.19 and 2.2 keep 2,000 lines or 50 KB of every result. */
export const OPENCODE_LIMITS: HostLimits = { ...COMMON_LIMITS, reply: sizeLimit({ bytes: 51_200, lines: 2000 }) };
