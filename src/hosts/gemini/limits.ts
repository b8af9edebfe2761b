import { COMMON_LIMITS } from "../../deliver/baseline.ts";
import type { ResultLimits } from "../host.ts";

/** Gemini CLI 0.72 cuts a result at whichever of these comes first. */
export const GEMINI_LIMITS: ResultLimits = { ...COMMON_LIMITS, reply: { characters: 40_000, bytes: 64_000 } };
