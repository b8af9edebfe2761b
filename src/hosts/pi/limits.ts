import { COMMON_LIMITS, type HostLimits } from "../../deliver/baseline.ts";
import { sizeLimit } from "../../text/reply-limit.ts";

/** Pi 1.10 keeps 2,000 lines or 50 KB of its own tools' results, and cuts the middle out of an MCP reply over 20 KB. */
export const PI_LIMITS: HostLimits = { ...COMMON_LIMITS, reply: sizeLimit({ bytes: 20_000 }) };
