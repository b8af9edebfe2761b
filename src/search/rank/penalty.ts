/** How much a file is marked down for what it is, whatever it says: a test, an example, a list of re-exports. */
import type { IndexedFile } from "../index/file-set.ts";
import { termsOf } from "../terms.ts";
import type { Query } from "./query.ts";

export interface FilePenalty {
  factor: number;
  reason?: string;
}

interface Role {
  reason: string;
  factor: number;
  /** A query with one of these words wants such files. */
  askedBy: string[];
  applies(file: IndexedFile): boolean;
}

const named = (pattern: RegExp) => (file: IndexedFile) => pattern.test(file.name);

/** `v1/main.py` beside `main.py`, or beside a `v2` folder. */
function isOlderVersion({ name, set }: IndexedFile): boolean {
  const [, before = "", version = "", after = ""] = /^(.*?)(?<![^/])v(\d+)\/(.*)$/.exec(name) ?? [];
  if (version === "") return false;
  const successors = [before + after, `${before}v${Number(version) + 1}/${after}`];
  return successors.some((each) => set.byName.has(each));
}

const ROLES: Role[] = [
  {
    reason: "test",
    factor: 0.45,
    askedBy: termsOf("test spec fixture mock"),
    applies: named(
      /(?:^|\/)(?:tests?|__tests__|__mocks__|specs?|e2e|testdata|fixtures?)\/|[._-](?:tests?|spec)\.\w+$|(?:^|\/)(?:test_[^/]*|conftest\.py|tests?\.\w+)$|[a-z](?:Tests?|Spec|IT)\.\w+$/,
    ),
  },
  {
    reason: "example",
    factor: 0.5,
    askedBy: termsOf("example sample demo benchmark story"),
    applies: (file) =>
      file.entry.index === "code" &&
      // In Java, `com/example/` is a package.
      /(?:^|\/)(?<!(?:com|org)\/)(?:_?examples?|samples?|demos?|docs?|docs_src|bench(?:es|marks?)?|playground)\/|\.stories\./.test(
        file.name,
      ),
  },
  {
    reason: "generated",
    factor: 0.5,
    askedBy: termsOf("generated dist"),
    applies: (file) =>
      file.entry.trait === "generated" ||
      /(?:^|\/)(?:dist|generated|third_party|_vendor)\/|\.(?:pb|gen|g)\.\w+$|_pb2\.py$/.test(file.name),
  },
  {
    reason: "re-exports",
    factor: 0.5,
    askedBy: termsOf("export index"),
    applies: (file) => file.entry.trait === "re-exports",
  },
  {
    reason: "declarations",
    factor: 0.7,
    askedBy: termsOf("declaration typings stub"),
    applies: named(/\.d\.[cm]?ts$|\.pyi$/),
  },
  {
    reason: "legacy",
    factor: 0.6,
    askedBy: termsOf("legacy deprecated compatibility compat old v1 v2 v3"),
    applies: (file) => /(?:^|\/)_?(?:legacy|deprecated|compat)\//.test(file.name) || isOlderVersion(file),
  },
  {
    reason: "changelog",
    factor: 0.6,
    askedBy: termsOf("changelog release version history"),
    applies: named(/(?:^|\/)(?:changelog|changes|history|news)(?:\.(?:md|rst|txt))?$/i),
  },
];

const roles = new WeakMap<IndexedFile, Role[]>();

function rolesOf(file: IndexedFile): Role[] {
  const found = roles.get(file) ?? ROLES.filter((role) => role.applies(file));
  roles.set(file, found);
  return found;
}

export function penaltiesFor(query: Query): (file: IndexedFile) => FilePenalty {
  const asked = new Set(termsOf(query.text));
  const unwanted = new Set(ROLES.filter(({ askedBy }) => !askedBy.some((term) => asked.has(term))));
  return (file) => rolesOf(file).find((role) => unwanted.has(role)) ?? { factor: 1 };
}
