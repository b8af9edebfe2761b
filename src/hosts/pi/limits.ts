import { COMMON_LIMITS } from "../../deliver/baseline.ts";
import type { ResultLimits } from "../host.ts";

/** Pi 1.10 keeps 2,000 lines or 50 KB of its own tools' results, and cuts the middle out of an MCP reply over 20 KB. */
export const PI_LIMITS: ResultLimits = { ...COMMON_LIMITS, reply: { bytes: 20_000 } };
