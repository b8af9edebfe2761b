import type { HostLimits } from "../../deliver/baseline.ts";
import { sizeLimit } from "../../text/reply-limit.ts";

/** Copilot CLI 1.0 moves any result over 20 KB to a file, and shows a short preview. */
const VIEW = { limit: sizeLimit({ bytes: 20_000 }), previewCharacters: 500 };

export const COPILOT_LIMITS: HostLimits = { shell: VIEW, failedShell: VIEW, read: VIEW, reply: VIEW.limit };
