/** Fits the sections of a compound command's output in one reply. Data gives way first, so that no failure has to. */
import type { Span } from "../../text/reduction.ts";
import { asciiSize, isWithin, maxSize, minSize, minus, type Size, scaleSize } from "../../text/size.ts";
import { cutData } from "../data.ts";
import { fitParts, type PartReducer, roomTakenBy, sizeOfSpans } from "../size.ts";

/** A marker and a few lines. Shorter data is never worth cutting. */
const MIN_DATA_SIZE = asciiSize(400, 10);

/** The share of the room that stays free for `deliver` to annotate failures. */
const ANNOTATION_SHARE = 0.1;

/** Data is read once, and can only be cut further. Other sections can be reduced again for less room. */
export type SectionToFit = { data: Span[] } | { reduce: PartReducer };

export function fitSections(sections: readonly SectionToFit[], room: Size): Span[] {
  const data = sections.flatMap((section) => ("data" in section ? [section.data] : []));
  const keptForData = data.map((spans) => minSize(roomTakenBy(spans.slice(0, 100)), MIN_DATA_SIZE));
  const others = fitParts(
    sections.map((section) => ("reduce" in section ? section.reduce : () => [])),
    keptForData.reduce(minus, room),
  );
  const inOrder = (fitted: readonly Span[][]) =>
    sections.flatMap(
      (section, index) => ("data" in section ? fitted[data.indexOf(section.data)] : others[index]) ?? [],
    );
  if (data.length === 0 || isWithin(roomTakenBy(inOrder(data)), room)) return inOrder(data);

  const left = minus(scaleSize(room, 1 - ANNOTATION_SHARE), sizeOfSpans(others.flat()));
  const cuts = data.map((spans) => (share: Size) => cutData(spans, maxSize(share, MIN_DATA_SIZE)));
  return inOrder(fitParts(cuts, left));
}
