/** Delivers a reduction of a text that is already in memory, such as a diff. */
import { saveOutput } from "../store/outputs.ts";
import { splitLines } from "../text/lines.ts";
import { keep, type Reduction } from "../text/reduction.ts";
import { bodyRoom, ZONE_NOTE_SIZE } from "../text/reply-limit.ts";
import { minus, type Size, textFits } from "../text/size.ts";
import { codeOf } from "../text/user-error.ts";
import { renderBody } from "./render.ts";

/** The end of a status line, once `save` has stored the copy. A handle is offered only for a copy that exists. */
export function offerRecall(save: () => string): { note: string; handle?: string } {
  try {
    const handle = save();
    return { note: `recall ${handle}`, handle };
  } catch (error) {
    return { note: `cut lines could not be stored (${codeOf(error) ?? "error"} in the state folder)` };
  }
}

/** `status` and the body. When lines were cut, `raw`, which the markers' numbers refer to, is stored. */
export function deliverText(status: string, reduction: Reduction, raw: string, replyLimit: Size): string {
  const body = renderBody(reduction, bodyRoom(replyLimit), { clipLines: false });
  const isCut = body !== reduction.map((span) => span.text ?? "\0").join("\n");
  const notes = isCut ? [offerRecall(() => saveOutput(Buffer.from(raw))).note] : [];
  return [[status, ...notes].join(", "), body].filter(Boolean).join("\n");
}

/** The last guard. It passes any reply that fits, with room for a note. A longer one is stored and cut. */
export function holdReplyLimit(text: string, replyLimit: Size): string {
  if (textFits(text, minus(replyLimit, ZONE_NOTE_SIZE))) return text;
  return deliverText("over the reply limit", [keep(splitLines(text).join("\n"), { startLine: 1 })], text, replyLimit);
}
