import { COMMON_LIMITS, type HostLimits } from "../../deliver/baseline.ts";
import { sizeLimit } from "../../text/reply-limit.ts";

/** Codex 0.177 cuts the middle out of a longer reply. A direct tool gets 48,000 bytes, but older entries are not direct. */
export const CODEX_LIMITS: HostLimits = { ...COMMON_LIMITS, reply: sizeLimit({ bytes: 40_000 }) };
