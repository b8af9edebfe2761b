import { COMMON_LIMITS, type HostLimits } from "../../deliver/baseline.ts";
import { sizeLimit } from "../../text/reply-limit.ts";

/** Gemini CLI 0.72 cuts a result at whichever of these comes first. */
export const GEMINI_LIMITS: HostLimits = { ...COMMON_LIMITS, reply: sizeLimit({ characters: 40_000, bytes: 64_000 }) };
