/** Tells minified text, which is not worth a parse, from code that people wrote. */
import { countLines } from "../../text/lines.ts";

/** Hand-written code averages 40 characters a line. */
const MINIFIED = { minCharacters: 5000, averageLine: 500 };

export function isMinified(text: string): boolean {
  return text.length > MINIFIED.minCharacters && text.length / countLines(text) > MINIFIED.averageLine;
}
