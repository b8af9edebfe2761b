/** Finds the changed lines between two texts, without git. */
import { type StructuredPatchHunk, structuredPatch } from "diff";

export interface CompareJob {
  before: string;
  after: string;
  contextLines: number;
}

/** Reordered lines take quadratic time. */
const TIMEOUT_MS = 10_000;

/** Undefined when the texts differ too much to compare in time. */
export function compareTexts({ before, after, contextLines }: CompareJob): StructuredPatchHunk[] | undefined {
  return structuredPatch("", "", before, after, "", "", { context: contextLines, timeout: TIMEOUT_MS })?.hunks;
}
