import { COMMON_LIMITS } from "../../deliver/baseline.ts";
import type { ResultLimits } from "../host.ts";

/** Codex 0.177 cuts the middle out of a longer reply. A direct tool gets 48,000 bytes, but older entries are not direct. */
export const CODEX_LIMITS: ResultLimits = { ...COMMON_LIMITS, reply: { bytes: 40_000 } };
