/** The text without pointers of each result that has some, for a host that keeps a result after what it points at is gone. */
import { keyOf, readStateJson, statePath, writeStateFile } from "./state.ts";

const pathOf = (callId: string) => statePath("whole", keyOf(callId));

export function saveWholeText(callId: string, text: string): void {
  try {
    writeStateFile(pathOf(callId), JSON.stringify(text));
  } catch {
    // Without it, such a pointer is replaced by a line that says to ask again.
  }
}

export function readWholeText(callId: string): string | undefined {
  const text = readStateJson(pathOf(callId));
  return typeof text === "string" ? text : undefined;
}
