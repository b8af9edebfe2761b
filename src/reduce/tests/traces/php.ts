/** Reads an error as PHPUnit prints it: the message, a place on each line, and the same for each cause. */
import type { Frame, Trace } from "../report.ts";

const FRAME = /^((?:\/|[A-Z]:\\|phar:\/\/).*\.(?:php|phpt|inc)|\S*\/phpunit):(\d+)$/;
const LIBRARY = /[\\/]vendor[\\/]|^phar:|^\/usr\/(?:share\/php|bin)\//;

function readFrame(text: string): Frame | undefined {
  const [, file, line] = FRAME.exec(text) ?? [];
  return file === undefined ? undefined : { file, line: Number(line), isLibrary: LIBRARY.test(file) };
}

/** The error, then its causes. */
export function readPhpError(texts: readonly string[]): Trace[] {
  const links: string[][] = [[]];
  for (const text of texts) {
    if (text === "Caused by") links.push([]);
    else links.at(-1)?.push(text);
  }
  return links.map((link) => ({
    frames: link.flatMap((text) => readFrame(text) ?? []).reverse(),
    message: link.filter((text) => !FRAME.test(text) && text !== "@@ @@"),
  }));
}
