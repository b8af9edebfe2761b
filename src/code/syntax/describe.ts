/** Words a nested definition for the symbol model: its name and owner, range, signature and doc line. */
import type { Definition } from "../model.ts";
import type { Extent, Found } from "./capture.ts";
import type { Manifest } from "./languages.ts";
import type { Nest } from "./nest.ts";
import { clip, type SourceText } from "./source-text.ts";

const MAX_VALUE_CHARACTERS = 60;
/** For what has no body to leave out: a field's type, a macro, a union. Functions are never cut. */
const MAX_CHARACTERS: Partial<Record<Found["kind"], number>> = { value: 1000, type: 600, test: 200 };
const MAX_LINE_CHARACTERS = 120;
const MAX_NAMES_CHARACTERS = 4000;

const unquote = (text: string) => text.replace(/^(["'`])(.*)\1$/s, "$2");

/** `Stack<T>::push`, `(s *Stack[T])` and `Stack.prototype.push` all name the owner `Stack`. */
function namesOf({ kind, name, owner }: Found, { ownerNoise }: Manifest): Pick<Definition, "name" | "owner"> {
  if (kind === "test" || kind === "module" || /^["'`[]/.test(name))
    return { name: unquote(name).replace(/\s+/g, " "), owner };
  const [, path = "", operator] = /^(.*?)(\boperator\b.*)?$/s.exec(owner ? `${owner}.${name}` : name) ?? [];
  const parts = path
    .replace(/(?<=\w)(?:<.*>|\[.*\])/s, "")
    .split(/::|[.:]/)
    .map((part) => part.trim().replace(/^[*&](?=\w)/, ""));
  const last = parts.pop();
  const owners = parts.filter((part) => part !== "" && !(ownerNoise && new RegExp(ownerNoise).test(part)));
  return { name: operator ?? (last || name), owner: owners.join(".") || undefined };
}

/** A value with members is shown up to the bracket that holds them: `const routes = router({`. */
function bodyOfValue({ found: { initial }, children: [first] }: Nest, source: SourceText): Extent | undefined {
  if (!initial || !first) return undefined;
  const opening = source.text.slice(initial.start, Math.min(first.found.start, initial.start + MAX_VALUE_CHARACTERS));
  return { start: initial.start + Math.max(0, opening.search(/[{\n]/)), end: initial.end };
}

/** `enum Side { Left, Right }` is shorter whole than as three entries. */
function isOneLiner({ found, children }: Nest, source: SourceText): boolean {
  const { startLine, endLine } = source.rangeOf(found);
  const holdsOnlyValues = children.length > 0 && children.every((child) => child.found.kind === "value");
  return holdsOnlyValues && startLine === endLine && found.end - found.start <= MAX_LINE_CHARACTERS;
}

function signatureOf(nest: Nest, { start, end }: Extent, source: SourceText) {
  const { found, children } = nest;
  const { kind, initial, lead, role } = found;
  if (isOneLiner(nest, source))
    return { signature: (lead ? `${lead} ` : "") + source.flatten(start, end).replace(/[;,]$/, ""), hasBody: false };
  const body = found.body ?? bodyOfValue(nest, source);
  const headEnd = body?.start ?? (kind === "value" && !role ? initial?.start : undefined);
  const limit = role
    ? MAX_NAMES_CHARACTERS
    : ((body && kind === "type" ? undefined : MAX_CHARACTERS[kind]) ?? Number.POSITIVE_INFINITY);
  const flatten = (from: number, to: number, max: number) =>
    clip(source.flatten(from, Math.min(to, from + max * 20)), max);
  const head = (lead ? `${lead} ` : "") + flatten(start, headEnd ?? end, limit);
  if (!body) {
    const gap = headEnd !== undefined && /\s/.test(source.text.slice(headEnd - 1, headEnd + 1)) ? " " : "";
    const value = headEnd === undefined ? "" : gap + flatten(headEnd, end, MAX_VALUE_CHARACTERS);
    return { signature: (head + value).replace(/ ?[;,]?$/, ""), hasBody: false };
  }
  // C names a type after its body: `typedef struct { ... } Point`.
  const tail = kind === "type" ? flatten(body.end, end, MAX_LINE_CHARACTERS).replace(/ ?;$/, "") : "";
  const signature = head.replace(/ ?[:={;,(]$/, "") + (/\w/.test(tail) ? ` {} ${tail}` : "");
  const inside = source.text.slice(body.start, body.end);
  const isLeftOut =
    kind === "function" || kind === "value" ? /\S/.test(inside) : children.length === 0 && /[^\s{}]/.test(inside);
  return { signature, hasBody: isLeftOut };
}

export function describe(
  nests: readonly Nest[],
  source: SourceText,
  manifest: Manifest,
  isTopLevel = true,
): Definition[] {
  const [privateName, privateSignature, exported] = [
    manifest.privateName,
    manifest.privateSignature,
    manifest.exportedSignature,
  ].map((pattern) => (pattern === undefined ? undefined : new RegExp(pattern, "u")));

  let isPrivateSection = false;
  const definitions = nests.map((each): Definition => {
    const { found } = each;
    const { start, comments } = source.leadUpTo(found.start);
    const docstring = found.body && source.docstringIn(found.body);
    const names = namesOf(found, manifest);
    const extent = { start, end: source.codeEnd(found) };
    const { signature, hasBody } = signatureOf(each, extent, source);
    if (found.role === "label") isPrivateSection = found.name === "private";
    return {
      ...names,
      ...source.rangeOf(extent),
      kind: found.kind,
      signature,
      hasBody,
      doc: source.summarise(docstring ? [docstring] : comments),
      docStartLine: comments[0] && source.lineAt(comments[0].start),
      isPublic: !isPrivateSection && !privateName?.test(names.name) && !privateSignature?.test(signature),
      children: each.children.length > 0 ? describe(each.children, source, manifest, false) : [],
    };
  });
  // A file that marks nothing as exported is a script, or exports in some other way.
  if (!isTopLevel || !definitions.some(({ signature }) => exported?.test(signature))) return definitions;
  return definitions.map((each) => ({ ...each, isPublic: exported?.test(each.signature) ?? true }));
}
