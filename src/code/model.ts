/** The one symbol model. Outlines, slices, maps and search all read it, for code and documents alike. */
import type { LineRange } from "../text/lines.ts";

/** The range covers the definition with its decorators, but not a doc comment above it. */
export interface Definition extends LineRange {
  /** Its own name, unqualified. */
  name: string;
  kind: "module" | "class" | "type" | "function" | "value" | "test" | "heading" | "key";
  /** The owner named in the definition itself rather than by nesting: a Go receiver, `Foo::bar`, `Foo.prototype.bar`. */
  owner?: string;
  /** Decorators and the whole signature, on one line, without the body. */
  signature: string;
  /** True when a body was left out of `signature`. */
  hasBody: boolean;
  /** The first line of its documentation. */
  doc?: string;
  /** Where the doc comment above it starts. */
  docStartLine?: number;
  isPublic: boolean;
  children: Definition[];
}

/** A use of a name, found by syntax alone. For an import, the name is the module as written. */
export interface Reference {
  kind: "import" | "call" | "type" | "extends" | "implements";
  name: string;
  line: number;
  /** A name imported from the module, where that may itself be a module: `b` in Python's `from a import b`. */
  member?: string;
}

export interface FileOutline {
  /** The name of a folder in `grammars/`, or a document format. */
  language: string;
  definitions: Definition[];
  /** The imported modules, as written. */
  imports: string[];
  /** Ranges that could not be parsed, in which definitions may be missing. */
  unread: LineRange[];
  /** Present only when asked for. */
  references?: Reference[];
}

export interface OutlineOptions {
  /** Also find what the file refers to. */
  references?: boolean;
  /** Also list the functions and classes inside function bodies. */
  locals?: boolean;
}
