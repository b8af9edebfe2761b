/** The way in to callers: by the resolver where it knows the language and the definition, and else by name. */

import type { FileScope } from "../../system/list-files.ts";
import { isInside } from "../../system/paths.ts";
import type { Size } from "../../text/size.ts";
import { type NestedDefinition, qualifiedName } from "../definitions.ts";
import type { ProjectTree } from "../resolve/modules/project-tree.ts";
import { Resolver } from "../resolve/resolver.ts";
import { searchTermsOf } from "../slice/spelling.ts";
import type { ReadContext, Source } from "../source.ts";
import { findLanguage } from "../syntax/languages.ts";
import { listCallersByName } from "./by-name.ts";
import { type Findings, UseFinder } from "./find-uses.ts";
import { reportUses } from "./report.ts";
import { bindingsOfDefinitions, CallSubject } from "./subject.ts";

/** The source parsed for one list: about a second and a half. Whoever says where to look waits longer, and memory sets that limit. */
const PARSED_CHARACTERS = { usual: 2_200_000, narrowed: 5_000_000 };

export interface CallersRequest {
  source: Source;
  /** One definition, or its overloads. */
  chosen: readonly NestedDefinition[];
  /** Set for a field that no outline lists, such as one that a constructor assigns. `chosen` is then the definition around it. */
  field?: { name: string; qualifiedName: string; line: number };
  scopes: readonly FileScope[];
  /** True when `scopes` were given to list the callers there, the undecided ones too. */
  isNarrowed: boolean;
  tree: ProjectTree;
  /** What is left of the reply. */
  room: Size;
}

function withinScopes(findings: Findings, scopes: readonly FileScope[]): Findings {
  const isWanted = ({ source }: { source: Source }) => scopes.some((scope) => isInside(scope.path, source.file));
  const { uses, implementations, strings, imports, unexamined } = findings;
  return {
    ...findings,
    uses: uses.filter(isWanted),
    implementations: implementations.filter(isWanted),
    strings: strings.filter(isWanted),
    imports: imports.filter(isWanted),
    unexamined: unexamined.filter(isWanted),
  };
}

/** Undefined where the resolver cannot say what the definition is, or how it is called. */
async function findUses(
  { source, chosen, field, scopes, isNarrowed, tree }: CallersRequest,
  reader: ReadContext,
): Promise<Findings | undefined> {
  const manifest = findLanguage(source.file, source.text);
  if (!manifest?.resolver) return undefined;
  const definitions = chosen.map(({ definition }) => definition);
  const { injected } = manifest.resolver;
  if (injected && definitions.some(({ signature }) => new RegExp(injected).test(signature))) return undefined;
  return Resolver.using(tree, manifest, async (resolver) => {
    const file = resolver.files.open(source.file);
    const extents = field ? [{ name: field.name, startLine: field.line, endLine: field.line }] : definitions;
    const [first, ...others] = file ? bindingsOfDefinitions(file, extents) : [];
    if (!first) return undefined;
    const finder = new UseFinder(resolver, new CallSubject(resolver, [first, ...others]), reader);
    const around = isNarrowed ? reader.workspace.projectAround(source.file).map((path) => ({ path })) : [];
    const findings = await finder.find(
      { scopes, around },
      isNarrowed ? PARSED_CHARACTERS.narrowed : PARSED_CHARACTERS.usual,
    );
    // Uses inside an installed package are not the project's.
    return isNarrowed || tree.opensPackages ? withinScopes(findings, scopes) : findings;
  });
}

export async function listCallers(request: CallersRequest, reader: ReadContext): Promise<string[]> {
  const { source, chosen, field, scopes, isNarrowed } = request;
  const [first] = chosen;
  const { word } = searchTermsOf(field?.name ?? first?.definition.name ?? "");
  if (!first || !word)
    return [`[callers are matched by name, and ${first?.definition.name} has no word to search for]`];
  const findings = await findUses(request, reader);
  if (!findings) return listCallersByName(word, isNarrowed ? [] : [source.file], scopes, reader);
  return reportUses(findings, {
    name: field?.qualifiedName ?? qualifiedName(first),
    source,
    listsAll: isNarrowed,
    room: request.room,
  });
}
