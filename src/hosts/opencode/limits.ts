import { COMMON_LIMITS } from "../../deliver/baseline.ts";
import type { ResultLimits } from "../host.ts";

/** OpenCode 1.19 and 2.2 keep 2,000 lines or 50 KB of every result. */
export const OPENCODE_LIMITS: ResultLimits = { ...COMMON_LIMITS, reply: { bytes: 51_200, lines: 2000 } };
