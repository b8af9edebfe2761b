import type { ResultLimits } from "../host.ts";

/** Copilot CLI 1.0 moves any result over 20 KB to a file, and shows a short preview. */
const MAX_BYTES = 20_000;
const VIEW = { maxLines: Number.POSITIVE_INFINITY, maxCharacters: MAX_BYTES };

export const COPILOT_LIMITS: ResultLimits = { shell: VIEW, failedShell: VIEW, read: VIEW, reply: { bytes: MAX_BYTES } };
