/** What a host would have shown of a text. Savings are measured against this, not against the raw size. */
import { countLines, splitLines } from "../text/lines.ts";
import { DEFAULT_REPLY_LIMIT, sizeLimit } from "../text/reply-limit.ts";
import { type Size, takeEnd } from "../text/size.ts";

/** What a host shows of the results of one of its own tools. */
export interface View {
  limit: Size;
  /** Set when a longer text is moved to a file, and replaced by a preview of this size. */
  previewCharacters?: number;
}

export interface HostLimits {
  shell: View;
  failedShell: View;
  read: View;
  /** The largest reply of an MCP tool that the host passes to the model whole. */
  reply: Size;
}

const COMMON_VIEW: View = { limit: sizeLimit({ bytes: 51_200, lines: 2000 }) };

/** The limits that several hosts share, which also stand in for those whose own are unknown. */
export const COMMON_LIMITS: HostLimits = {
  shell: COMMON_VIEW,
  failedShell: COMMON_VIEW,
  read: COMMON_VIEW,
  reply: DEFAULT_REPLY_LIMIT,
};

/** No view shows more, so a caller need only pass this much of a huge output. */
export const MAX_VIEW_BYTES = 90_000;

export function viewText(text: string, { limit, previewCharacters }: View, end: "head" | "tail"): string {
  const isOver = text.length > limit.characters || Buffer.byteLength(text) > limit.bytes;
  const room = previewCharacters ? sizeLimit({ characters: previewCharacters }) : limit;
  const part = isOver ? takeEnd(text, room, end) : text;
  if (countLines(part) <= limit.lines) return part;
  const lines = splitLines(part);
  return (end === "head" ? lines.slice(0, limit.lines) : lines.slice(-limit.lines)).join("\n");
}
