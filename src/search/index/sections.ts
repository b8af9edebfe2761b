/** Sections of the text formats that have no outline: reStructuredText, AsciiDoc, Org and INI-like files. */
import path from "node:path";
import type { Definition } from "../../code/model.ts";

const UNDERLINE = /^([=\-~^"*+#`])\1{2,}\s*$/;

type TitleReader = (line: string, next: string) => string | undefined;

const underlined: TitleReader = (line, next) =>
  /\p{L}/u.test(line) && UNDERLINE.test(next) && next.length >= line.trim().length ? line.trim() : undefined;
const matching = (pattern: RegExp) => (line: string) => pattern.exec(line)?.[1]?.trim();

const READERS: [extensions: RegExp, read: TitleReader][] = [
  [/^\.(?:rst|rest|txt|text)$/, underlined],
  [/^\.(?:adoc|asciidoc|rdoc)$/, matching(/^={1,6} (.+)/)],
  [/^\.org$/, matching(/^\*{1,6} (.+)/)],
  [/^\.(?:ini|cfg|conf|service)$/, matching(/^\[(.+)\]/)],
];

/** A file's sections, not nested: each runs to the next title of any level. */
export function findSections(fileName: string, lines: readonly string[]): Definition[] {
  const extension = path.extname(fileName).toLowerCase();
  const read = READERS.find(([extensions]) => extensions.test(extension))?.[1];
  if (!read) return [];
  const titles = lines.flatMap((line, index) => {
    const name = read(line, lines[index + 1] ?? "");
    return name ? [{ name, signature: line.trim(), startLine: index + 1 }] : [];
  });
  return titles.map((title, index) => ({
    ...title,
    kind: "heading",
    endLine: (titles[index + 1]?.startLine ?? lines.length + 1) - 1,
    hasBody: false,
    isPublic: true,
    children: [],
  }));
}
