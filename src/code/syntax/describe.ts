/** Describes a nested definition for the symbol model: its name and owner, range, signature and doc line. */
import type { Definition } from "../model.ts";
import type { CapturedDefinition, Extent } from "./capture.ts";
import type { Manifest } from "./languages.ts";
import type { DefinitionNode } from "./nest.ts";
import { clip, type SourceText } from "./source-text.ts";

const MAX_VALUE_CHARACTERS = 60;
/** The longest signature, by kind, for definitions with no body to leave out, such as a field or a union. A function's is never cut. */
const MAX_CHARACTERS: Partial<Record<CapturedDefinition["kind"], number>> = { value: 1000, type: 600, test: 200 };
const MAX_LINE_CHARACTERS = 120;
const MAX_NAMES_CHARACTERS = 4000;

const unquote = (text: string) => text.replace(/^(["'`])(.*)\1$/s, "$2");

/** `Stack<T>::push`, `(s *Stack[T])` and `Stack.prototype.push` all name the owner `Stack`. */
function namesOf(
  { kind, name, owner }: CapturedDefinition,
  { ownerNoise }: Manifest,
): Pick<Definition, "name" | "owner"> {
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
function bodyOfValue(
  { found: { initial }, children: [first] }: DefinitionNode,
  source: SourceText,
): Extent | undefined {
  if (!initial || !first) return undefined;
  const opening = source.text.slice(initial.start, Math.min(first.found.start, initial.start + MAX_VALUE_CHARACTERS));
  return { start: initial.start + Math.max(0, opening.search(/[{\n]/)), end: initial.end };
}

/** True for a one-line definition such as `enum Side { Left, Right }`, which is shorter whole than as three entries. */
function isOneLiner({ found, children }: DefinitionNode, source: SourceText): boolean {
  const { startLine, endLine } = source.rangeOf(found);
  const holdsOnlyValues = children.length > 0 && children.every((child) => child.found.kind === "value");
  return holdsOnlyValues && startLine === endLine && found.end - found.start <= MAX_LINE_CHARACTERS;
}

type Signature = Pick<Definition, "signature" | "hasBody">;

/** The source from `start` to `end` on one line, cut at `maxCharacters`. */
function flattenUpTo(source: SourceText, start: number, end: number, maxCharacters: number): string {
  return clip(source.flatten(start, Math.min(end, start + maxCharacters * 20)), maxCharacters);
}

const isNameList = ({ role }: CapturedDefinition) => role === "names" || role === "label";

function headLimitOf(found: CapturedDefinition, hasBody: boolean): number {
  if (isNameList(found)) return MAX_NAMES_CHARACTERS;
  return (hasBody && found.kind === "type" ? undefined : MAX_CHARACTERS[found.kind]) ?? Number.POSITIVE_INFINITY;
}

/** A definition with no body is shown whole, but for a long initial value. */
function signatureWithoutBody(found: CapturedDefinition, { start, end }: Extent, source: SourceText): Signature {
  const valueStart = found.kind === "value" && !isNameList(found) ? found.initial?.start : undefined;
  let signature = flattenUpTo(source, start, valueStart ?? end, headLimitOf(found, false));
  if (valueStart !== undefined) {
    const gap = /\s/.test(source.text.slice(valueStart - 1, valueStart + 1)) ? " " : "";
    signature += gap + flattenUpTo(source, valueStart, end, MAX_VALUE_CHARACTERS);
  }
  return { signature: signature.replace(/ ?[;,]?$/, ""), hasBody: false };
}

function signatureBefore(
  body: Extent,
  { found, children }: DefinitionNode,
  { start, end }: Extent,
  source: SourceText,
): Signature {
  const { kind } = found;
  const head = flattenUpTo(source, start, body.start, headLimitOf(found, true)).replace(/ ?[:={;,(]$/, "");
  // C names a type after its body: `typedef struct { ... } Point`.
  const tail = kind === "type" ? flattenUpTo(source, body.end, end, MAX_LINE_CHARACTERS).replace(/ ?;$/, "") : "";
  const inside = source.text.slice(body.start, body.end);
  const hasBody =
    kind === "function" || kind === "value" ? /\S/.test(inside) : children.length === 0 && /[^\s{}]/.test(inside);
  return { signature: /\w/.test(tail) ? `${head} {} ${tail}` : head, hasBody };
}

function signatureOf(nest: DefinitionNode, extent: Extent, source: SourceText): Signature {
  if (isOneLiner(nest, source))
    return { signature: source.flatten(extent.start, extent.end).replace(/[;,]$/, ""), hasBody: false };
  const body = nest.found.body ?? bodyOfValue(nest, source);
  return body ? signatureBefore(body, nest, extent, source) : signatureWithoutBody(nest.found, extent, source);
}

export function describeDefinitions(
  nests: readonly DefinitionNode[],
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
    const { signature: ownWords, hasBody } = signatureOf(each, extent, source);
    const signature = found.lead ? `${found.lead} ${ownWords}` : ownWords;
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
      children: each.children.length > 0 ? describeDefinitions(each.children, source, manifest, false) : [],
    };
  });
  // A file that marks nothing as exported is a script, or exports in some other way.
  if (!isTopLevel || !definitions.some(({ signature }) => exported?.test(signature))) return definitions;
  return definitions.map((each) => ({ ...each, isPublic: exported?.test(each.signature) ?? true }));
}
