/** Answers one `symbol_slice` call: works out what each symbol asks for, and puts it on the page. */
import path from "node:path";
import type { FileScope } from "../../system/list-files.ts";
import { isFile } from "../../system/paths.ts";
import { countLines } from "../../text/lines.ts";
import { UserError } from "../../text/user-error.ts";
import { plural } from "../../text/words.ts";
import { enclosingDefinition, type Nested, qualifiedName } from "../definitions.ts";
import { locateFiles } from "../locate-file.ts";
import { languageOf } from "../outline.ts";
import { describeProblem, MAX_RANGE_SOURCE_BYTES, type Reader, readSource, type Source } from "../source.ts";
import { listCallers } from "./callers.ts";
import { chooseMatches, findMatches, type Searched } from "./match.ts";
import { describeMiss, nearInProject } from "./near.ts";
import { SlicePage } from "./page.ts";
import { chooseFile, type FileMatches, findInProject, openForSearch } from "./project.ts";
import { showCandidates, showDeclarations, showDefinitions, showRivals } from "./show.ts";
import { readLineRequest, searchTermsOf, splitAtCommas, splitOffFile } from "./spelling.ts";

const MAX_SYMBOLS = 100;
const MAX_SYMBOL_CHARACTERS = 1000;
/** The most commas tried as part of one heading, key or title. */
const MAX_COMMAS_IN_NAME = 6;
/** Shown on each side of a line that no definition encloses. */
const CONTEXT_LINES = 10;

export interface SliceRequest {
  /** Each may hold several, by commas. */
  symbols: readonly string[];
  /** Absent: the whole project. */
  scopes?: readonly FileScope[];
  callers?: boolean;
}

class Slicer {
  readonly page = new SlicePage();
  readonly #reader: Reader;
  readonly #project: readonly FileScope[];
  readonly #scopes: readonly FileScope[];
  /** Set when the call names exactly one file. */
  readonly #file: string | undefined;
  readonly #wantsCallers: boolean;
  readonly #opened = new Map<string, Promise<Searched>>();

  constructor({ scopes, callers = false }: SliceRequest, reader: Reader) {
    reader.workspace.requireBase();
    this.#reader = reader;
    this.#project = reader.workspace.roots.map((root) => ({ path: root }));
    this.#scopes = scopes ?? this.#project;
    this.#file = scopes?.length === 1 ? scopes.map((scope) => scope.path).find(isFile) : undefined;
    this.#wantsCallers = callers;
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
    const { file, symbol } = await this.#place(text).catch(() => ({ file: this.#file, symbol: text }));
    if (file) {
      const searched = await this.#tryOpen(file);
      return searched !== undefined && holdsComma({ matches: findMatches(symbol, searched) });
    }
    // A search of the project is made only for prose: `a, b` is two names.
    return (
      isWholeText &&
      /\w \w/.test(text) &&
      (await findInProject(text, this.#scopes, this.#reader)).found.some(holdsComma)
    );
  }

  /** The file that `text` is to be found in, where it or the call names one. */
  async #place(text: string): Promise<{ file?: string; symbol: string }> {
    const { workspace } = this.#reader;
    for (const { file, symbol } of readLineRequest(text) ? [] : splitOffFile(text)) {
      const looksLikeFile =
        languageOf(file) !== undefined || (readLineRequest(symbol) !== undefined && /[./]/.test(file));
      if (!looksLikeFile && !isFile(workspace.locate(file))) continue;
      if (this.#file && (await this.#names(text, this.#file))) break;
      if (this.#file?.endsWith(path.sep + path.normalize(file))) return { file: this.#file, symbol };
      const [only, ...others] = await locateFiles(file, workspace.base, workspace);
      if (others.length === 0) return { file: only ?? workspace.resolve(file), symbol };
      const names = [only ?? "", ...others].slice(0, 10).map((each) => workspace.display(each));
      throw new UserError(`${file} may be any of ${names.join(", ")}. Pass its whole path.`);
    }
    return { file: this.#file, symbol: text };
  }

  #open(file: string): Promise<Searched> {
    const open = async () => openForSearch(readSource(this.#reader.workspace, file));
    const searched = this.#opened.get(file) ?? open();
    this.#opened.set(file, searched);
    return searched;
  }

  #tryOpen(file: string): Promise<Searched | undefined> {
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
    throw new UserError(describeMiss(symbol, searched));
  }

  async #addFromProject(symbol: string): Promise<void> {
    const { found, unsearched } = await findInProject(symbol, this.#scopes, this.#reader);
    const rest = `${plural(unsearched, "more file")} with that name in them were not searched: pass a path`;
    if (found.length > 0) {
      await this.#addMatches(symbol, found);
      if (unsearched > 0) this.page.addNote(rest);
      return;
    }
    const near = unsearched > 0 ? [] : await nearInProject(symbol, this.#scopes, this.#reader);
    const where = this.#scopes === this.#project ? "the project" : "that path";
    const advice =
      unsearched > 0 ? `${rest}.` : "Ignored files and dependencies are searched only when path names them.";
    throw new UserError(
      `${symbol} not found in ${where}. ${near.length > 0 ? `Did you mean ${near.join(", ")}?` : advice}`,
    );
  }

  async #addMatches(symbol: string, found: readonly FileMatches[]): Promise<void> {
    const inFile = chooseFile(found);
    const chosen = inFile ? chooseMatches(symbol, inFile.matches) : [];
    if (!inFile || chosen.length === 0) {
      showCandidates(this.page, symbol, found);
      return this.#addCallers(symbol, []);
    }
    await this.#addDefinitions(inFile.searched, chosen);
    const rivals = inFile.matches.filter((match) => !chosen.includes(match));
    const declaring = found.filter((each) => each !== inFile);
    showRivals(this.page, rivals);
    showDeclarations(this.page, declaring);
  }

  async #addDefinitions(searched: Searched, chosen: readonly Nested[]): Promise<void> {
    await showDefinitions(this.page, searched, chosen);
    await this.#addCallers(chosen[0]?.definition.name ?? "", [searched.source.file]);
  }

  async #addCallers(name: string, definingFiles: readonly string[]): Promise<void> {
    if (!this.#wantsCallers) return;
    const { word } = searchTermsOf(name);
    if (!word) return this.page.addNote(`callers are matched by name, and ${name} has no word to search for`);
    // A path that names one file says where the definition is, not where its callers are.
    this.page.addLines(await listCallers(word, definingFiles, this.#file ? this.#project : this.#scopes, this.#reader));
  }
}

/** A symbol that cannot be sliced becomes a note, unless all of them fail. `sources` are the files shown from. */
export async function sliceSymbols(
  request: SliceRequest,
  reader: Reader,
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
