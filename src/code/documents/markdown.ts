/** Markdown by heading. A section runs to the next heading of its level or above. */
import MarkdownIt from "markdown-it";
import { splitLines } from "../../text/lines.ts";
import type { Definition } from "../model.ts";
import type { DocumentContents, DocumentOptions } from "./reader.ts";

const MAX_TITLE_CHARACTERS = 200;

// With HTML on, a `#` line inside a comment or a <pre> is no heading. Only block structure is needed.
const parser = new MarkdownIt("commonmark", { html: true });
parser.core.ruler.enableOnly(["normalize", "block"]);

function section(name: string, signature: string, startLine: number, endLine: number): Definition {
  return { name, kind: "heading", startLine, endLine, signature, hasBody: false, isPublic: true, children: [] };
}

async function readFrontMatter(lines: readonly string[], options: DocumentOptions): Promise<Definition | undefined> {
  const fence = lines[0]?.trimEnd();
  // A document may also open with a rule, which a blank line or prose follows.
  if ((fence !== "---" && fence !== "+++") || !/^(#|\[|["']?[\w$-][^:=]{0,80}[:=])/.test(lines[1] ?? ""))
    return undefined;
  const end = lines.findIndex((line, index) => index > 0 && [fence, "..."].includes(line.trimEnd()));
  if (end === -1) return undefined;
  const read = fence === "---" ? (await import("./yaml.ts")).readYaml : (await import("./toml.ts")).readToml;
  const { definitions } = read(["", ...lines.slice(1, end), ""].join("\n"), options);
  return { ...section("front matter", "front matter", 1, end + 1), children: definitions };
}

function findHeadings(lines: readonly string[], skippedLines: number) {
  // The parser would count a lone carriage return as a line break, which our line numbers do not.
  const body = lines.map((line, index) => (index < skippedLines ? "" : line.replaceAll("\r", " "))).join("\n");
  const tokens = parser.parse(body, {});
  return tokens.flatMap(({ type, level, tag, map }, index) => {
    if (type !== "heading_open" || level > 0 || !map) return [];
    const title = (tokens[index + 1]?.content ?? "").slice(0, MAX_TITLE_CHARACTERS).replace(/\s+/g, " ");
    return [{ rank: Number(tag.slice(1)), title, line: map[0] + 1 }];
  });
}

export async function readMarkdown(text: string, options: DocumentOptions): Promise<DocumentContents> {
  const lines = splitLines(text);
  const frontMatter = await readFrontMatter(lines, options);
  const definitions = frontMatter ? [frontMatter] : [];
  const open: { rank: number; definition: Definition }[] = [];
  const closeFrom = (rank: number, nextLine: number) => {
    let endLine = nextLine - 1;
    while (lines[endLine - 1]?.trim() === "") endLine--;
    for (let last = open.at(-1); last && last.rank >= rank; last = open.at(-1)) {
      last.definition.endLine = endLine;
      open.pop();
    }
  };
  for (const { rank, title, line } of findHeadings(lines, frontMatter?.endLine ?? 0)) {
    closeFrom(rank, line);
    const definition = section(title, `${"#".repeat(rank)} ${title}`, line, line);
    (open.at(-1)?.definition.children ?? definitions).push(definition);
    open.push({ rank, definition });
  }
  closeFrom(1, lines.length + 1);
  return { definitions, unread: [] };
}
