/** Says what one occurrence of a word in a file is: a declaration, an import, a use, or only text. */
import type { Node } from "web-tree-sitter";
import { followAliases } from "./aliases.ts";
import { lookUpName } from "./names.ts";
import { type Binding, hasProperty, type ScopedFile, textOf } from "./scopes.ts";
import { namedChildrenOf, type Shape, syntaxOf } from "./shapes.ts";
import { LIST } from "./steps.ts";
import { declared, type Meaning, type Resolving, unknown } from "./values.ts";

export interface Occurrence {
  /** `header`: an import or a list of exports. `string`: the name in quotes, as reflection and mocks write it. */
  role: "use" | "declaration" | "header" | "string";
  /** What is declared here. An assignment may declare a name and use it too. */
  declares: readonly Binding[];
  /** What it means in the end, and the aliases on the way there. */
  meanings: Meaning[];
  passed: Binding[];
  /** The text before the dot, where the word is a member. */
  qualifier?: string;
  /** Set where it is called. */
  argumentCount?: number;
}

/** Where `word` stands alone in `text`. */
export function offsetsOf(word: string, text: string, limit = Number.POSITIVE_INFINITY): number[] {
  const isWordCharacter = (at: number) => /[\p{L}\p{N}_]/u.test(text[at] ?? "");
  const offsets: number[] = [];
  for (
    let at = word ? text.indexOf(word) : -1;
    at !== -1 && offsets.length < limit;
    at = text.indexOf(word, at + word.length)
  ) {
    if (!isWordCharacter(at - 1) && !isWordCharacter(at + word.length)) offsets.push(at);
  }
  return offsets;
}

/** The outermost shape that has `node` as its name: the member access or call that it ends, or else its own. */
function shapeNamedBy(node: Node, file: ScopedFile): Shape | undefined {
  let found: Shape | undefined;
  let around: Node | null = node;
  for (let level = 0; around && level < 4; level++, around = around.parent) {
    const shape = syntaxOf(around, file);
    if (shape?.name?.id === node.id) found = shape;
    // The start of a path, `a` in `a::b`, is looked for where the path says.
    else if (found && shape?.object?.id === found.node.id && shape.properties["object-space"])
      return { ...found, properties: { space: shape.properties["object-space"] } };
    if (around.endIndex > node.endIndex && level > 1) break;
  }
  return found;
}

function meaningsOfLabel(resolver: Resolving, file: ScopedFile, word: string, offset: number): Meaning[] | undefined {
  const label = file.labels.get(offset);
  if (!label) return undefined;
  const owners = resolver.evaluate(label.owner, { file, asType: !file.rules.isDynamic });
  const isKeyedByValues = owners.some(
    (each) => each.kind === "library" && (each.name === LIST || each.holds.length > 0),
  );
  if (isKeyedByValues && !file.rules.isDynamic) return undefined;
  const members = resolver.findMember(
    owners.filter(({ kind }) => kind === "object"),
    word,
    label.space,
    file,
  );
  return members.filter((each) => each.kind === "declared" && each.binding.kind !== "function");
}

type Reading = Pick<Occurrence, "meanings" | "qualifier" | "argumentCount"> & { space?: string };

/** For code that the grammar does not take apart: a macro's arguments, a component's template, a syntax error. */
function readByText(resolver: Resolving, file: ScopedFile, word: string, offset: number): Reading {
  const before = file.source.text.slice(Math.max(0, offset - 80), offset);
  const [, qualifier] = /([\w$]*)[)\]?!]*\s*(?:(?<!\.)\.|::)$/.exec(before) ?? [];
  if (qualifier === undefined) return { meanings: lookUpName(resolver, file, word, offset, undefined) };
  // A path needs no types to be followed, unless it starts with one of the macro's own variables.
  const [head, ...names] = /(?<![\w:>$])(?:\$(?=crate\b))?((?:\w+::)+)$/.exec(before)?.[1]?.split("::") ?? [];
  const start = head === undefined || head === "Self" ? [] : lookUpName(resolver, file, head, offset, "type");
  const meanings = names.reduce((found, name) => {
    const objects = resolver.valuesOf(found, { file, asType: true });
    return resolver.findMember(objects, name || word, name ? "type" : undefined, file);
  }, start);
  // A macro's names are looked up where it is used, so one that this file does not declare may be anything.
  const isKnown = meanings.length > 0 && !start.some((each) => "gap" in each && each.gap);
  return { meanings: isKnown ? meanings : [unknown()], qualifier };
}

function isQuotedName(text: string, offset: number, word: string): boolean {
  const before = text.slice(Math.max(0, offset - 200), offset);
  return /["'`](?:[\w.]+[.:])?$/.test(before) && /["'`]/.test(text[offset + word.length] ?? "");
}

function countArguments(shape: Shape, file: ScopedFile): number | undefined {
  const { node } = shape;
  const call = shape.kind === "call" ? shape : node.parent && syntaxOf(node.parent, file);
  const list = call === shape || call?.callee?.id === node.id ? call?.node.childForFieldName("arguments") : undefined;
  // A spread stands for any number of arguments.
  const isCountable = list && !/\*\w|\.\.\.|\bfor\b/.test(textOf(list, file).slice(0, 2000));
  return isCountable ? namedChildrenOf(list).length : undefined;
}

function readUse(resolver: Resolving, file: ScopedFile, node: Node, word: string, offset: number): Reading | undefined {
  const labelled = meaningsOfLabel(resolver, file, word, offset);
  if (labelled) return { meanings: labelled };
  const isWholeNode = textOf(node, file).replace(/^#/, "") === word;
  if (!isWholeNode && node.childCount > 0 && file.manifest.script) return readByText(resolver, file, word, offset);
  const shape = isWholeNode ? shapeNamedBy(node, file) : undefined;
  if (!shape) return isQuotedType(node, file) ? readByText(resolver, file, word, offset) : undefined;
  const isAfterDot = /(?:(?<!\.)\.|::)$/.test(file.source.text.slice(Math.max(0, offset - 3), offset));
  if (!shape.object && isAfterDot) return readByText(resolver, file, word, offset);
  const space = shape.properties.space ?? undefined;
  const meanings = resolver.meaningsOf(shape.node, { file }, space);
  return (
    meanings && {
      meanings,
      space,
      qualifier: shape.object && textOf(shape.object, file),
      argumentCount: countArguments(shape, file),
    }
  );
}

/** True inside a string that is an annotation, or part of one. */
function isQuotedType(node: Node, file: ScopedFile): boolean {
  const quoted = node.parent;
  return (
    quoted?.parent != null &&
    syntaxOf(quoted, file)?.kind === "quoted" &&
    hasProperty(syntaxOf(quoted.parent, file) ?? { properties: {} }, "annotation")
  );
}

/** Undefined in a comment, and in a string that is more than the name. */
export function occurrenceAt(
  resolver: Resolving,
  file: ScopedFile,
  word: string,
  offset: number,
): Occurrence | undefined {
  const node = file.root.descendantForIndex(offset, offset + word.length) ?? file.root;
  const declares = file.declarations.get(node.startIndex)?.filter(({ name }) => name.replace(/^#/, "") === word) ?? [];
  const passed: Binding[] = [];
  const bare = { declares, meanings: [], passed };
  if (file.headers.some((header) => header.startIndex <= offset && offset < header.endIndex))
    return { ...bare, role: "header" };
  if (declares.some((each) => hasProperty(each, "assigns")))
    return { ...bare, role: "use", meanings: declared(declares) };
  const isAlsoUse = declares.every(
    (each) => hasProperty(each, "also-use") || (each.kind === "field" && each.value !== undefined),
  );
  const reading = isAlsoUse ? readUse(resolver, file, node, word, offset) : undefined;
  if (reading) {
    const meanings = followAliases(resolver, reading.meanings, reading.space, passed);
    return {
      role: "use",
      declares,
      meanings,
      passed,
      qualifier: reading.qualifier,
      argumentCount: reading.argumentCount,
    };
  }
  if (declares.length > 0) return { ...bare, role: "declaration" };
  return !node.isExtra && isQuotedName(file.source.text, offset, word) ? { ...bare, role: "string" } : undefined;
}
