/** Turns the events of `go test -json` back into the lines of `go test -v`, one package after another. */
import type { Line } from "../../../text/lines.ts";
import { listAt } from "../../scan.ts";

export const GO_EVENT = /^\{"(?:Time":"[^"]+","|ImportPath":"[^"]+",")?Action":"[a-z-]+"/;

function parseEvent(text: string): Record<string, unknown> | undefined {
  try {
    return GO_EVENT.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

export function unwrapEvents(lines: readonly Line[]): Line[] {
  const packages = new Map<unknown, Line[]>();
  const speakers = new Map<unknown, unknown>();
  const unfinished = new Set<Line>();
  for (const line of lines) {
    const event = parseEvent(line.text);
    const own = listAt(packages, event?.Package);
    if (!event) own.push(line);
    if (typeof event?.Output !== "string") continue;
    const last = own.at(-1);
    const text = event.Output.replace(/\r?\n$/, "");
    if (last && unfinished.delete(last)) {
      last.text = (last.text + text).slice(0, 4000);
    } else {
      const isNewSpeaker = typeof event.Test === "string" && event.Test !== speakers.get(event.Package);
      if (isNewSpeaker) own.push({ number: line.number, text: `=== NAME  ${event.Test}` });
      own.push({ ...line, text: text.slice(0, 4000) });
    }
    speakers.set(event.Package, event.Test);
    if (!event.Output.endsWith("\n")) unfinished.add(own.at(-1) as Line);
  }
  return [...packages.values()].flat();
}
