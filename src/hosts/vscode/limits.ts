import { COMMON_LIMITS, type HostLimits } from "../../deliver/baseline.ts";
import { sizeLimit } from "../../text/reply-limit.ts";

/** VS Code's local agent moves a result over 8 KB to a file. This was read in its code, not run. */
export const VSCODE_LIMITS: HostLimits = { ...COMMON_LIMITS, reply: sizeLimit({ bytes: 8000 }) };
