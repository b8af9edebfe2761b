/** Answers one `symbol_slice` call: works out what each symbol asks for, and puts it on the page. */

import path from "node:path";
import type { FileScope } from "../../system/list-files.ts";
import { isFile } from "../../system/paths.ts";
import { countLines } from "../../text/lines.ts";
import type { Size } from "../../text/size.ts";
import { UserError } from "../../text/user-error.ts";
import { plural } from "../../text/words.ts";
import { listCallersByName } from "../callers/by-name.ts";
import { type CallersRequest, listCallers } from "../callers/callers.ts";
import { enclosingDefinition, type NestedDefinition, qualifiedName } from "../definitions.ts";
import { locateFiles } from "../locate-file.ts";
import { languageOf } from "../outline.ts";
import type { ProjectTree } from "../resolve/modules/project-tree.ts";
import { describeProblem, MAX_RANGE_SOURCE_BYTES, type ReadContext, readSource, type Source } from "../source.ts";
import { type Elsewhere, findFrom, startingPointsFor } from "./elsewhere.ts";
import { chooseMatches, findMatches, type OutlinedFile } from "./match.ts";
import { describeMiss, nearInProject } from "./near.ts";
import { SlicePage } from "./page.ts";
import { chooseFile, type FileMatches, findInProject, openForSearch } from "./project.ts";
import { Reach } from "./reach.ts";
import { showCandidates, showDeclarations, showDefinitions, showOtherMatches, showPlaces } from "./show.ts";
import { readLineRequest, searchTermsOf, splitAtCommas, splitOffFile } from "./spelling.ts";

const MAX_SYMBOLS = 100;
const MAX_SYMBOL_CHARACTERS = 1000;
/** The most commas tried as part of one heading, key or title. */
const MAX_COMMAS_IN_NAME = 6;
/** Shown on each side of a line that no definition encloses. */
const CONTEXT_LINES = 10;

export interface SliceRequest {
  /** Each text may name several symbols, separated by commas. */
  symbols: readonly string[];
  /** Where to look. Absent means the whole project. */
  scopes?: readonly FileScope[];
  callers?: boolean;
  /** Lists the callers without the source. */
  callersOnly?: boolean;
  replyLimit: Size;
}

class Slicer {
  readonly page: SlicePage;
  readonly #reader: ReadContext;
  readonly #reach: Reach;
  readonly #wantsCallers: boolean;
  readonly #wantsBody: boolean;

  /** True while the symbol at hand names its own file, so that `path` says where to look for its callers. */
  #isNarrowed = false;
  readonly #opened = new Map<string, Promise<OutlinedFile>>();

  constructor({ scopes, callers = false, callersOnly = false, replyLimit }: SliceRequest, reader: ReadContext) {
    this.page = new SlicePage(replyLimit);
    this.#reader = reader;
    this.#reach = new Reach(scopes, reader);
    this.#wantsCallers = callers || callersOnly;
    this.#wantsBody = !callersOnly;
  }

  /** Splits at commas, but keeps together the parts that spell a heading, key or title. */
  async split(text: string): Promise<string[]> {
    const parts = splitAtCommas(text);
    if (parts.length > MAX_SYMBOLS) throw new UserError(`Over ${MAX_SYMBOLS} symbols. Ask for fewer in one call.`);
    const symbols: string[] = [];
    for (let from = 0, to = 0; from < parts.length; from = to) {
      const joined = () => parts.slice(from, to).join(",").trim();
      to = Math.min(parts.length, from + 1 + MAX_COMMAS_IN_NAME);
      while (to > from + 1 && !(await this.#isOneName(joined(), to - from === parts.length))) to--;
      symbols.push(joined());
    }
    return symbols;
  }

  async add(text: string): Promise<void> {
    if (text.length > MAX_SYMBOL_CHARACTERS)
      throw new UserError(`A symbol is over ${MAX_SYMBOL_CHARACTERS} characters. Pass its name alone.`);
    const { file, symbol } = await this.#place(text);
    this.#isNarrowed = symbol !== text && this.#reach.hasPath;
    const request = readLineRequest(symbol);
    if (!request) return file ? this.#addFromFile(symbol, file) : this.#addFromProject(symbol);
    if (!file)
      throw new UserError(`${symbol} is a line number, so it needs one file. Pass path, or write FILE:${symbol}.`);
    const source = readSource(this.#reader.workspace, file, MAX_RANGE_SOURCE_BYTES);
    const firstLine = request.kind === "line" ? request.line : request.range.startLine;
    const lineCount = countLines(source.text);
    const isInFile = firstLine >= 1 && firstLine <= lineCount;
    // A key or a heading may look like a number: the status `404`, the year `2024`.
    if (!isInFile && (await this.#names(symbol, file))) return this.#addFromFile(symbol, file);
    if (!isInFile)
      throw new UserError(
        `${source.name} has ${plural(lineCount, "line")}, so ${symbol} is outside it. Pass lines within the file.`,
      );
    return request.kind === "line" ? this.#addLine(source, firstLine) : this.page.addSlices(source, [request.range]);
  }

  async #isOneName(text: string, isWholeText: boolean): Promise<boolean> {
    if (text.length > MAX_SYMBOL_CHARACTERS) return false;
    const holdsComma = ({ matches }: Pick<FileMatches, "matches">) =>
      matches.some((match) => qualifiedName(match).includes(","));
    const { file, symbol } = await this.#place(text).catch(() => ({ file: this.#reach.file, symbol: text }));
    if (file) {
      const searched = await this.#tryOpen(file);
      return searched !== undefined && holdsComma({ matches: findMatches(symbol, searched) });
    }
    // A search of the project is made only for prose: `a, b` is two names.
    return (
      isWholeText &&
      /\w \w/.test(text) &&
      (await findInProject(text, this.#reach.scopes, this.#reader)).found.some(holdsComma)
    );
  }

  /** The file that `text` is to be found in, where it or the call names one. */
  async #place(text: string): Promise<{ file?: string; symbol: string }> {
    const { workspace } = this.#reader;
    const startsWithFile = ({ file, symbol }: { file: string; symbol: string }) =>
      languageOf(file) !== undefined ||
      (readLineRequest(symbol) !== undefined && /[./]/.test(file)) ||
      isFile(workspace.locate(file));
    const split = readLineRequest(text) ? undefined : splitOffFile(text).find(startsWithFile);
    if (!split || (this.#reach.file && (await this.#names(text, this.#reach.file))))
      return { file: this.#reach.file, symbol: text };
    return { file: await this.#locate(split.file), symbol: split.symbol };
  }

  /** The one file whose path is, or ends in, `written`. */
  async #locate(written: string): Promise<string> {
    const { workspace } = this.#reader;
    const isExact = isFile(workspace.locate(written)) && this.#wantsCallers;
    if (!isExact && this.#reach.file?.endsWith(path.sep + path.normalize(written))) return this.#reach.file;
    const files = await locateFiles(written, workspace.base, workspace);
    if (files.length <= 1) return files[0] ?? workspace.resolve(written, { mayBeInPackage: true });
    const names = files.slice(0, 10).map((each) => workspace.display(each));
    throw new UserError(`${written} may be any of ${names.join(", ")}. Pass its whole path.`);
  }

  #open(file: string): Promise<OutlinedFile> {
    const open = async () => openForSearch(readSource(this.#reader.workspace, file));
    const searched = this.#opened.get(file) ?? open();
    this.#opened.set(file, searched);
    return searched;
  }

  #tryOpen(file: string): Promise<OutlinedFile | undefined> {
    return this.#open(file).catch((error) => void describeProblem(error));
  }

  /** True when `text` is, letter for letter, the end of a qualified name in `file`. */
  async #names(text: string, file: string): Promise<boolean> {
    const searched = await this.#tryOpen(file);
    return searched !== undefined && findMatches(text, searched).some((match) => qualifiedName(match).endsWith(text));
  }

  async #addLine(source: Source, line: number): Promise<void> {
    const searched = await this.#tryOpen(source.file);
    const around = enclosingDefinition(searched?.definitions ?? [], line);
    if (searched && around) return this.#addDefinitions(searched, [around]);
    this.page.addSlices(source, [{ startLine: Math.max(1, line - CONTEXT_LINES), endLine: line + CONTEXT_LINES }]);
    this.page.addNote(
      `${searched ? "no definition encloses" : "the file has no outline to place"} line ${line}, so these are the lines around it`,
    );
  }

  async #addFromFile(symbol: string, file: string): Promise<void> {
    const searched = await this.#open(file);
    const matches = findMatches(symbol, searched);
    if (matches.length > 0) return this.#addMatches(symbol, [{ searched, matches }]);
    const elsewhere = await findFrom(
      symbol,
      [searched.source],
      () => this.#reach.newTree(file, { opensPackages: true }),
      this.#reader,
    );
    if (!elsewhere) throw new UserError(describeMiss(symbol, searched));
    if (elsewhere.kind !== "nowhere") return this.#addElsewhere(elsewhere);
    const { found } = await findInProject(symbol, this.#reach.projectAround(file), this.#reader);
    if (found.length === 0) throw new UserError(`${symbol} not found in ${searched.source.name}: ${elsewhere.reason}.`);
    return this.#addElsewhere({
      kind: "matches",
      symbol,
      found,
      note: `${elsewhere.reason}, so this was matched by name`,
    });
  }

  async #addFromProject(symbol: string): Promise<void> {
    const { found, unsearched } = await findInProject(symbol, this.#reach.scopes, this.#reader);
    const rest = `${plural(unsearched, "more file")} with that name in them were not searched: pass a path`;
    if (found.length > 0) {
      await this.#addMatches(symbol, found);
      if (unsearched > 0) this.page.addNote(rest);
      return;
    }
    const newTree = () => this.#reach.newTree(this.#reach.scopes[0]?.path, { opensPackages: true });
    const starts = await startingPointsFor(symbol, this.#reach.scopes, await newTree(), this.#reader);
    const elsewhere = await findFrom(symbol, starts, newTree, this.#reader);
    if (elsewhere && elsewhere.kind !== "nowhere") return this.#addElsewhere(elsewhere);
    const advice = elsewhere?.reason ?? (unsearched > 0 ? rest : undefined);
    const where = this.#reach.hasPath ? "that path" : "the project";
    throw new UserError(`${symbol} not found in ${where}. ${advice ? `${advice}.` : await this.#suggest(symbol)}`);
  }

  async #suggest(symbol: string): Promise<string> {
    const near = await nearInProject(symbol, this.#reach.scopes, this.#reader);
    const unsearched = "Ignored files and dependencies are searched only when path names them.";
    return near.length > 0 ? `Did you mean ${near.join(", ")}? ${unsearched}` : unsearched;
  }

  async #addElsewhere(elsewhere: Exclude<Elsewhere, { kind: "nowhere" }>): Promise<void> {
    if (elsewhere.kind === "matches") await this.#addMatches(elsewhere.symbol, elsewhere.found, elsewhere.note);
    else if (elsewhere.kind === "definitions")
      await this.#addDefinitions(elsewhere.searched, elsewhere.chosen, elsewhere);
    else {
      await this.#addLine(elsewhere.source, elsewhere.line);
      this.page.addNote(elsewhere.note);
    }
  }

  async #addMatches(symbol: string, found: readonly FileMatches[], note?: string): Promise<void> {
    const inFile = chooseFile(found);
    const chosen = inFile ? chooseMatches(symbol, inFile.matches) : [];
    if (!inFile || chosen.length === 0) {
      showCandidates(this.page, symbol, found);
      if (note) this.page.addNote(note);
      const { word } = searchTermsOf(symbol);
      if (this.#wantsCallers && word)
        this.page.addLines(
          await listCallersByName(word, [], this.#reach.callersOf(this.#reach.file, this.#isNarrowed), this.#reader),
        );
      return;
    }
    await this.#addDefinitions(inFile.searched, chosen, { note });
    const rivals = inFile.matches.filter((match) => !chosen.includes(match));
    const declaring = found.filter((each) => each !== inFile);
    showOtherMatches(this.page, rivals);
    showDeclarations(this.page, declaring);
  }

  /** `tree` is the one through which the definitions were reached, and which may therefore read their package. */
  async #addDefinitions(
    searched: OutlinedFile,
    chosen: readonly NestedDefinition[],
    origin: { note?: string; tree?: ProjectTree; field?: CallersRequest["field"] } = {},
  ): Promise<void> {
    const { source } = searched;
    if (this.#wantsBody) await showDefinitions(this.page, searched, chosen);
    else showPlaces(this.page, searched, chosen);
    if (origin.note) this.page.addNote(origin.note);
    if (!this.#wantsCallers) return;
    const tree = origin.tree?.packageHolding(source.file)
      ? origin.tree
      : await this.#reach.newTree(source.file, { opensPackages: false });
    const request = {
      source,
      chosen,
      field: origin.field,
      scopes: this.#reach.callersOf(source.file, this.#isNarrowed),
      isNarrowed: this.#isNarrowed,
      tree,
    };
    this.page.addLines(await listCallers({ ...request, room: this.page.roomLeft }, this.#reader));
  }
}

/** A symbol that cannot be sliced becomes a note, unless all of them fail. `sources` are the files shown from. */
export async function sliceSymbols(
  request: SliceRequest,
  reader: ReadContext,
): Promise<{ text: string; sources: Source[] }> {
  const slicer = new Slicer(request, reader);
  const symbols = new Set<string>();
  for (const text of request.symbols) for (const symbol of await slicer.split(text)) symbols.add(symbol);
  if (symbols.size === 0) throw new UserError("symbol names nothing. Pass a name, a line or a range.");
  const problems: string[] = [];
  for (const symbol of symbols) {
    reader.signal?.throwIfAborted();
    await slicer.add(symbol).catch((error) => problems.push(describeProblem(error)));
  }
  const distinct = [...new Set(problems)];
  if (problems.length === symbols.size) throw new UserError(distinct.join("\n"));
  for (const problem of distinct) slicer.page.addNote(problem);
  return { text: slicer.page.text, sources: slicer.page.sources };
}
