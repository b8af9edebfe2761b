/** Goes through the files that may use a definition, under its own name or another, and judges each use. */
import path from "node:path";
import { type FileScope, listFilesHolding } from "../../system/list-files.ts";
import { extensionsOf, isSubtype, methodsOf, namesAsBase, typesOfScope } from "../resolve/hierarchy.ts";
import { stemOf } from "../resolve/modules/project-tree.ts";
import { type Occurrence, occurrenceAt, offsetsOf } from "../resolve/occurrences.ts";
import type { Resolver } from "../resolve/resolver.ts";
import { type Binding, hasProperty, type Scope, type ScopedFile, textOf } from "../resolve/scopes.ts";
import { isSecondaryFile, type ReadContext, type Source, takeTurns } from "../source.ts";
import { familyOf, findLanguage } from "../syntax/languages.ts";
import { findMentions, type Mention, mentionsAt } from "./mentions.ts";
import { findAliases, isSeenOutside, isWholeExport } from "./other-names.ts";
import { type CallSubject, type Judgement, moduleNameOf, nameOfType } from "./subject.ts";

export interface Spot {
  source: Source;
  offset: number;
}

/** A type or a member, with its own name, which tells it from others on its line. */
export type Implementation = Spot & { name: string };

export interface Findings {
  uses: (Spot & { judgement: Judgement; qualifier?: string })[];
  /** For a constructor, the subclasses of its class. */
  implementations: Implementation[];
  isOfConstructor: boolean;
  /** The name in quotes, as reflection and mocks write it. */
  strings: Spot[];
  /** Imports and exports that pass the subject on. */
  imports: Spot[];
  /** For each other function or member with the subject's name: the name of its class, or none. */
  namesakes: string[];
  /** The lines that hold one of the names searched for, in files that were not parsed. */
  unexamined: Spot[];
}

export interface SearchArea {
  scopes: readonly FileScope[];
  /** The rest of the project, which is searched only for the aliases and subtypes that `scopes` may use. */
  around: readonly FileScope[];
}

interface Search {
  /** A word, or a pattern, that a file must hold. */
  text: string;
  match: "word" | "pattern";
}

/** `listFilesHolding` cuts a pattern at this length. */
const MAX_PATTERN_CHARACTERS = 1000;
const escapeForPattern = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const wordOf = (name: string) => name.replace(/^#/, "");
/** Arguments, or the `::new` of a reference to a constructor, after any type arguments. */
const STARTS_CALL = /^\s*(?:<[^()]*>|\[[^()]*\])?(?:\(|::new\b)/;
/** A line that may give a name another, or a subtype. */
const MAY_RENAME = /\b(?:as|default|exports|require|class|extends|implements)\b|^\s*\w+: \w+,?\s*$/;
/** A constructor may be called with no name: `super(a)`, `this(a)`, `new this(a)`, `cls(a)`. */
const NAMELESS_CALL = /(?<![\w$.])(?:super(?!\([^()]*\)\s*\.)|this|cls)(?=\s*\()/g;

function joinSearches(searches: readonly Search[]): Search {
  const [first] = searches;
  if (first && searches.length === 1) return first;
  const textsOf = (kind: Search["match"]) => searches.filter(({ match }) => match === kind).map(({ text }) => text);
  const words = textsOf("word").map(escapeForPattern).join("|");
  return {
    text: [...textsOf("pattern"), ...(words ? [`(?:^|\\W)(?:${words})(?:\\W|$)`] : [])].join("|"),
    match: "pattern",
  };
}

/** How many of the first `searches` can run as one. A base class may have hundreds of subclasses to look for. */
function countJoinable(searches: readonly Search[]): number {
  let count = 1;
  while (count < searches.length && joinSearches(searches.slice(0, count + 1)).text.length <= MAX_PATTERN_CHARACTERS)
    count++;
  return count;
}

function linesMatching({ text: code }: Source, searches: readonly Search[]): Mention[] {
  const mentions = searches.flatMap(({ text, match }) =>
    match === "word"
      ? findMentions(code, text)
      : mentionsAt(
          code,
          [...code.matchAll(new RegExp(text, "g"))].map(({ index }) => index),
        ),
  );
  return [...new Map(mentions.map((mention) => [mention.line, mention])).values()];
}

export class UseFinder {
  readonly #found: Omit<Findings, "isOfConstructor"> = {
    uses: [],
    implementations: [],
    strings: [],
    imports: [],
    namesakes: [],
    unexamined: [],
  };
  readonly #resolver: Resolver;
  readonly #subject: CallSubject;
  readonly #reader: ReadContext;
  /** The names under which other files may reach the subject. */
  readonly #words = new Set<string>();
  readonly #searches = new Map<string, Search>();
  readonly #waiting: Search[] = [];
  /** For each file, the words that it has been examined for. */
  readonly #examined = new Map<string, Set<string>>();
  readonly #subtypes = new Set<Scope>();
  #isExportedWhole = false;

  constructor(resolver: Resolver, subject: CallSubject, reader: ReadContext) {
    this.#resolver = resolver;
    this.#subject = subject;
    this.#reader = reader;
    resolver.extraExtenders.push(subject.file.source.file);
    // Every class has an `__init__`. The files that may call this one name its class or a subclass.
    if (subject.isConstructor && subject.types.some(nameOfType)) this.#words.add(subject.name);
    else this.#addName(subject.bindings[0] as Binding);
    for (const type of subject.types) this.#followType(type);
  }

  /** Files are parsed until `maxCharacters` of source have been, those that lookups lead to included. */
  async find(area: SearchArea, maxCharacters: number): Promise<Findings> {
    const { signal } = this.#reader;
    const own = this.#subject.file;
    this.#examine(own);
    const unexamined = new Set<Source>();
    // More are added as aliases and subtypes turn up. The subject's own name goes first, alone.
    while (this.#waiting.length > 0) {
      const isFirst = this.#waiting.length === this.#searches.size;
      const searches = this.#waiting.splice(0, isFirst ? 1 : countJoinable(this.#waiting));
      for await (const source of takeTurns(await this.#sourcesFor(searches, area), signal)) {
        const isAffordable = this.#resolver.files.has(source.file) || this.#resolver.files.characters < maxCharacters;
        if (!isAffordable || !this.#examineSource(source)) unexamined.add(source);
      }
    }
    const { uses, namesakes } = this.#found;
    for (const use of uses) use.judgement = this.#subject.reconsider(use.judgement, use.qualifier, namesakes);
    const left = [...unexamined].filter(({ file }) => !this.#examined.has(file));
    return {
      ...this.#found,
      isOfConstructor: this.#subject.isConstructor,
      unexamined: left.flatMap((source) =>
        linesMatching(source, [...this.#searches.values()]).map(({ offset }) => ({ source, offset })),
      ),
    };
  }

  async #sourcesFor(searches: readonly Search[], { scopes, around }: SearchArea): Promise<Source[]> {
    const { workspace, signal } = this.#reader;
    const { text, match } = joinSearches(searches);
    const sourcesIn = async (folders: readonly FileScope[]) => {
      const lists = await Promise.all(folders.map((scope) => listFilesHolding(workspace, scope, text, signal, match)));
      return this.#rank(lists.flat());
    };
    const mayRename = (source: Source) => linesMatching(source, searches).some((line) => MAY_RENAME.test(line.text));
    return [...new Set([...(await sourcesIn(scopes)), ...(await sourcesIn(around)).filter(mayRename)])];
  }

  /** The files in the subject's family of languages. Those that name its class or module come first, since the budget may not reach the last. */
  async #rank(files: readonly string[]): Promise<Source[]> {
    const { file: own, owners } = this.#subject;
    const family = familyOf(own.manifest.name);
    const classNames = owners.map(nameOfType);
    const moduleNames = [moduleNameOf(own), stemOf(own.source.file)];
    const weigh = ({ file, name, text }: Source) => {
      const holdsAny = (words: string[]) => Number(words.some((word) => offsetsOf(word, text, 1).length > 0));
      const distance = path
        .relative(own.source.file, file)
        .split(path.sep)
        .filter((part) => part === "..").length;
      return (
        8 * holdsAny(classNames) + 4 * holdsAny(moduleNames) + 4 / Math.max(1, distance) - Number(isSecondaryFile(name))
      );
    };
    const ranked = [];
    for await (const file of takeTurns(new Set(files), this.#reader.signal)) {
      const mayBeOfFamily = familyOf(findLanguage(file)?.name) === family || path.extname(file) === "";
      const source = mayBeOfFamily ? this.#resolver.tree.readSource(file) : undefined;
      if (source && familyOf(findLanguage(file, source.text)?.name) === family)
        ranked.push({ source, weight: weigh(source) });
    }
    return ranked.sort((a, b) => b.weight - a.weight).map(({ source }) => source);
  }

  #search(text: string, match: Search["match"] = "word"): void {
    if (text === "" || this.#searches.has(text)) return;
    this.#searches.set(text, { text, match });
    this.#waiting.push({ text, match });
  }

  /** What a module exports as a whole is imported under any name, so those files are found by the module's. */
  #addName(binding: Binding): void {
    const {
      name,
      scope: { file },
    } = binding;
    if (!isWholeExport(binding)) {
      this.#words.add(wordOf(name));
      this.#search(wordOf(name));
      return;
    }
    this.#isExportedWhole = true;
    const { tree } = this.#resolver;
    const inPackage = tree.packageAt(tree.findUp(file.source.file, "package.json"))?.name ?? [];
    const names = [moduleNameOf(file), stemOf(file.source.file), inPackage].flat().map(escapeForPattern);
    this.#search(`["'](?:[^"']*/)?(?:${names.join("|")}|\\.\\.?)(?:\\.\\w+)?/?["']`, "pattern");
  }

  /** Subtypes name their base. One that only fits an interface has its methods. */
  #followType(type: Scope): void {
    const name = nameOfType(type);
    if (this.#subject.isConstructor) this.#words.add(name);
    this.#search(name);
    if (!hasProperty(type, "structural") || !this.#subject.types.includes(type)) return;
    const [longest] = methodsOf(this.#resolver, type).sort((a, b) => b.name.length - a.name.length);
    this.#search(longest?.name ?? "");
  }

  /** False when the file cannot be parsed. One in a related language with no resolver is matched by name. */
  #examineSource(source: Source): boolean {
    if (!findLanguage(source.file, source.text)?.resolver) {
      if (this.#examined.has(source.file)) return true;
      this.#examined.set(source.file, new Set());
      const judgement: Judgement = { kind: "undecided", likelihood: "possible" };
      for (const { offset } of findMentions(source.text, wordOf(this.#subject.name)))
        this.#found.uses.push({ source, offset, judgement });
      return true;
    }
    const file = this.#resolver.files.open(source.file);
    if (file) this.#examine(file);
    return file !== undefined;
  }

  #examine(file: ScopedFile): void {
    const done = this.#examined.get(file.source.file) ?? new Set();
    if (done.size === 0) this.#findSubtypes(file);
    if (done.size === 0 && this.#subject.isConstructor) this.#findNamelessCalls(file);
    this.#examined.set(file.source.file, done.add(""));
    for (const word of new Set([...this.#aliasesIn(file), ...this.#words])) {
      if (done.has(word)) continue;
      done.add(word);
      for (const offset of offsetsOf(word, file.source.text)) {
        const occurrence = occurrenceAt(this.#resolver, file, word, offset);
        if (occurrence) this.#record(occurrence, file, word, offset);
      }
    }
  }

  #findNamelessCalls(file: ScopedFile): void {
    for (const { 0: word, index: offset } of file.source.text.matchAll(NAMELESS_CALL)) {
      const node = file.root.descendantForIndex(offset, offset + word.length);
      const callees = node && textOf(node, file) === word ? this.#resolver.evaluate(node, { file }) : [];
      if (callees.some((callee) => this.#subject.isRunByCalling(callee)))
        this.#found.uses.push({ source: file.source, offset, judgement: { kind: "caller" } });
    }
  }

  /** The names that `file` gives the subject. Those that it exports are then looked for in other files too. */
  #aliasesIn(file: ScopedFile): string[] {
    const aliases = findAliases(this.#resolver, file, this.#subject, {
      words: this.#words,
      isExportedWhole: this.#isExportedWhole,
    });
    for (const alias of aliases) {
      if (isSeenOutside(alias)) this.#addName(alias);
      if (alias.kind === "import" || alias.kind === "export")
        this.#found.imports.push({ source: file.source, offset: alias.offset });
    }
    return aliases.filter((alias) => !isWholeExport(alias)).map(({ name }) => name);
  }

  #findSubtypes(file: ScopedFile): void {
    const { types } = this.#subject;
    const isNamedType = ({ kind, owner }: Scope) => kind === "class" || (kind === "object" && owner !== undefined);
    const parts = types.length > 0 ? [...file.extensions, ...[...file.scopes.values()].filter(isNamedType)] : [];
    for (const type of parts.flatMap((part) => typesOfScope(this.#resolver, part))) {
      const isNew = !this.#subtypes.has(type) && !hasProperty(type, "variant");
      if (isNew && types.some((base) => isSubtype(this.#resolver, type, base))) this.#addSubtype(type);
    }
    // `impl<T: Shape> Shape for Box<T>` is for a type that reads as the trait itself.
    const isForwarding = (part: Scope) =>
      typesOfScope(this.#resolver, part).some((type) => types.includes(type)) &&
      namesAsBase(this.#resolver, part, types);
    for (const part of parts.filter((each) => each.kind === "extension" && isForwarding(each)))
      this.#found.implementations.push({ source: file.source, offset: part.start, name: nameOfType(part) });
  }

  #addSubtype(type: Scope): void {
    this.#subtypes.add(type);
    const namesSubject = (part: Scope) => namesAsBase(this.#resolver, part, this.#subject.types);
    // What implements a Rust trait is an `impl` block, wherever its type is declared.
    const { file, binding, start } = extensionsOf(this.#resolver, type).find(namesSubject) ?? type;
    this.#found.implementations.push({ source: file.source, offset: binding?.offset ?? start, name: nameOfType(type) });
    // Where methods are declared apart from their type, nothing derives from a concrete one.
    if (type.binding && (hasProperty(type, "abstract") || !type.file.rules.extends)) this.#followType(type);
  }

  #record(occurrence: Occurrence, file: ScopedFile, word: string, offset: number): void {
    const subject = this.#subject;
    const spot = { source: file.source, offset };
    const { role, declares } = occurrence;
    const isOwnName = word === wordOf(subject.name);
    if (role === "string" && isOwnName) this.#found.strings.push(spot);
    if (isOwnName) this.#recordDeclaration(declares, spot);
    if (role !== "use" || declares.some((binding) => subject.bindings.includes(binding))) return;
    const after = file.source.text.slice(offset + word.length, offset + word.length + 200);
    const judgement = subject.judge(occurrence, file, STARTS_CALL.test(after));
    if (isOwnName || judgement.kind !== "other")
      this.#found.uses.push({ ...spot, judgement, qualifier: occurrence.qualifier });
  }

  #recordDeclaration(declares: readonly Binding[], spot: Spot): void {
    const others = declares.filter((binding) => !this.#subject.is(binding));
    const rival = others.find(({ kind, scope }) => kind === "function" || scope.kind === "class");
    if (others.some((binding) => this.#subject.isImplementedBy(binding)))
      this.#found.implementations.push({ ...spot, name: this.#subject.name });
    else if (rival && !this.#subject.implements(rival)) this.#found.namesakes.push(nameOfType(rival.scope));
  }
}
