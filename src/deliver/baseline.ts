/** What a host would have shown of a text. Savings are measured against this, not against the raw size. */
import { splitLines } from "../text/lines.ts";

export interface View {
  maxLines: number;
  maxCharacters: number;
  /** Set when a longer text is replaced by a preview of this size. */
  previewCharacters?: number;
}

export interface HostLimits {
  shell: View;
  failedShell: View;
  read: View;
}

const COMMON_VIEW: View = { maxLines: 2000, maxCharacters: 51_200 };

/** The limits that several hosts share, which also stand in for those whose own are unknown. */
export const COMMON_LIMITS: HostLimits = { shell: COMMON_VIEW, failedShell: COMMON_VIEW, read: COMMON_VIEW };

/** No view shows more, so a caller need only pass this much of a huge output. */
export const MAX_VIEW_BYTES = 64 * 1024;

export function viewText(text: string, view: View, end: "head" | "tail"): string {
  const size = text.length > view.maxCharacters ? (view.previewCharacters ?? view.maxCharacters) : text.length;
  const part = end === "head" ? text.slice(0, size) : text.slice(text.length - size);
  const lines = splitLines(part);
  if (lines.length <= view.maxLines) return part;
  return (end === "head" ? lines.slice(0, view.maxLines) : lines.slice(-view.maxLines)).join("\n");
}
