/** Reads a stack trace of the JVM. */
import type { Frame, Trace } from "../report.ts";

const FRAME = /^\s+at (?:[\w.@]*\/+)?([\w$.]+)\.[\w$<> -]+\(([\w$]+\.\w+):(\d+)\)$/;
const PLACELESS_FRAME = /^(?:\t+at |\s+at \S+\(.*\)$|\s+\.\.\. \d+ )/;
const LIBRARY =
  /^(?:java|javax|jakarta|jdk|sun|kotlin|scala|junit|worker|org\.(?:junit|opentest4j|testng|hamcrest|assertj|mockito|springframework|gradle|apache\.maven))\./;

/** A frame names only a file, so its path is taken from its class's package and the layout of Maven and Gradle. */
function readFrame(text: string): Frame | undefined {
  const [, owner = "", name, line] = FRAME.exec(text) ?? [];
  if (name === undefined) return undefined;
  const sets = /(?:Tests?|IT)\./.test(name) ? ["test", "main"] : ["main", "test"];
  const languages = name.endsWith(".kt") ? ["kotlin", "java"] : ["java"];
  const path = [...owner.split(".").slice(0, -1), name].join("/");
  const candidates = sets.flatMap((set) => languages.map((language) => `src/${set}/${language}/${path}`));
  return { file: candidates[0] ?? path, line: Number(line), isLibrary: LIBRARY.test(owner), candidates };
}

const withoutPackage = (text: string) =>
  text.replace(/^(?:Caused by: )?(?:[a-z\d]+\.)*(?=[A-Z])/, "").replace(/^\torg\.opentest4j\.\w+: /, "  ");

function readOne(texts: readonly string[]): Trace {
  // `assertAll` lists each failure in its message, and again as a suppressed error.
  const said = new Set(texts.map((text) => text.trim()));
  const isRepeat = (text: string) =>
    text.startsWith("\tSuppressed: ") && said.has(text.replace("Suppressed: ", "").trim());
  const message = texts.filter((text) => !FRAME.test(text) && !PLACELESS_FRAME.test(text) && !isRepeat(text));
  return { frames: texts.flatMap((text) => readFrame(text) ?? []).reverse(), message: message.map(withoutPackage) };
}

/** The error, then its causes. The first line of each must not be indented. */
export function readJavaError(texts: readonly string[]): Trace[] {
  const links: string[][] = [[]];
  for (const text of texts) {
    if (text.startsWith("Caused by: ")) links.push([]);
    links.at(-1)?.push(text);
  }
  return links.map(readOne);
}
