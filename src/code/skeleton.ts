/** Writes an outline: a header, the imports, then an entry for each definition that starts with its line range. */
import { formatRange } from "../text/lines.ts";
import type { Definition, FileOutline } from "./model.ts";

const MAX_IMPORTS = 15;

/** Past this many, the rest of the unread ranges are named as one. */
const MAX_UNREAD_RANGES = 12;

export interface OutlineDetail {
  /** Levels of nesting to show. Default: all. */
  depth?: number;
  /** Doc lines and imports. Default: shown. `brief` keeps the imports, and the doc lines of classes and modules. */
  docs?: boolean | "brief";
  publicOnly?: boolean;
}

/** Without what its own entry shows: the members of a one-line enum, the struct of `typedef struct a { ... } A`. */
function membersOf({ kind, children, signature, startLine, endLine }: Definition): readonly Definition[] {
  if (kind !== "key" && startLine === endLine && children.every((child) => signature.includes(child.signature)))
    return [];
  const [only] = children;
  const isShown = kind === "type" && children.length === 1 && only && signature.includes(`${only.signature} {}`);
  return isShown ? only.children : children;
}

function entriesOf(definitions: readonly Definition[], detail: OutlineDetail, level: number): string[] {
  const { depth = Number.POSITIVE_INFINITY, docs = true, publicOnly } = detail;
  const shown = definitions.filter((each) => each.isPublic || !publicOnly);
  return shown.flatMap((each, index) => {
    // One declaration of several names is one entry. The last of them holds its members.
    const next = shown[index + 1];
    if (each.children.length === 0 && next?.startLine === each.startLine && next.signature === each.signature)
      return [];
    const members = membersOf(each);
    const children = level + 1 < depth ? entriesOf(members, detail, level + 1) : [];
    const isElided = each.hasBody || (members.length > 0 && children.length === 0);
    const doc =
      each.doc && (docs === "brief" ? each.children.length > 0 : docs) && each.kind !== "value"
        ? `  # ${each.doc}`
        : "";
    return [`${" ".repeat(level)}${formatRange(each)} ${each.signature}${isElided ? " ..." : ""}${doc}`, ...children];
  });
}

/** Names from one package share it: `java.util.{List, Map}`. */
function describeImports(imports: readonly string[]): string {
  const more = imports.length > MAX_IMPORTS ? ` and ${imports.length - MAX_IMPORTS} more` : "";
  const packages = new Map<string, string[]>();
  for (const name of imports.slice(0, MAX_IMPORTS)) {
    const prefix = /^\w[\w.:\\]*(?:\.|::|\\)(?=[A-Z]\w*$)/.exec(name)?.[0] ?? name;
    packages.set(prefix, [...(packages.get(prefix) ?? []), name.slice(prefix.length)]);
  }
  const groups = [...packages].map(
    ([prefix, names]) => prefix + (names.length > 1 ? `{${names.join(", ")}}` : names[0]),
  );
  return `imports ${groups.join(", ")}${more}`;
}

function describeUnread({ unread }: FileOutline): string {
  const ranges = unread.slice(0, MAX_UNREAD_RANGES).map((range, index) => {
    return index === MAX_UNREAD_RANGES - 1 ? { ...range, endLine: unread.at(-1)?.endLine ?? range.endLine } : range;
  });
  return `[partial parse: unread lines ${ranges.map(formatRange).join(", ")} may hold more definitions]`;
}

export function renderSkeleton(header: string, outline: FileOutline, detail: OutlineDetail = {}): string {
  return [
    header,
    ...(outline.unread.length > 0 ? [describeUnread(outline)] : []),
    ...(outline.imports.length > 0 && detail.docs !== false ? [describeImports(outline.imports)] : []),
    ...entriesOf(outline.definitions, detail, 0),
  ].join("\n");
}
