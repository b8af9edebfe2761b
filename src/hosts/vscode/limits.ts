import { COMMON_LIMITS } from "../../deliver/baseline.ts";
import type { ResultLimits } from "../host.ts";

/** VS Code's local agent moves a result over 8 KB to a file. This was read in its code, not run. */
export const VSCODE_LIMITS: ResultLimits = { ...COMMON_LIMITS, reply: { bytes: 8000 } };
