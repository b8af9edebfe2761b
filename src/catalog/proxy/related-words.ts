/**
 * Words that mean about the same in software, since a request seldom uses the verb in a tool's name.
 * A row is one meaning, and a word may be in several. Nothing here names a server or a product.
 */
import { termsOf } from "../../search/terms.ts";

const MEANINGS = [
  "create add new make insert post",
  "write save store persist record",
  "get read retrieve fetch show view display load see inspect",
  "list enumerate show all",
  "search find lookup look query locate grep",
  "update edit modify change patch alter set replace amend",
  "delete remove drop erase destroy discard forget clear wipe purge trash rid",
  "move rename relocate transfer",
  "copy clone duplicate fork",
  "run execute evaluate invoke eval",
  "start begin launch open",
  "stop end close quit finish terminate kill shut disconnect",
  "send submit push upload publish attach",
  "download export dump",
  "navigate go visit open browse",
  "click press tap hit",
  "type enter fill input",
  "select choose pick switch",
  "wait pause sleep until",
  "merge combine join integrate",
  "check verify validate audit test",
  "approve accept confirm review",
  "connect link relation relationship associate",
  "count number many total",
  "directory folder dir",
  "repository repo project",
  "issue bug ticket",
  "comment reply note remark",
  "user person people member account",
  "image picture photo screenshot",
  "documentation docs manual guide reference",
  "database db",
  "table collection",
  "row record document entry",
  "schema structure shape field",
  "size big large space",
  "info information metadata detail stats statistics",
  "status state",
  "log console output",
  "history log commit",
  "error failure exception",
  "page tab site website",
  "dialog alert popup prompt modal",
  "request call traffic",
  "performance speed slow fast profile",
  "script code javascript",
  "settings config configuration option preference",
  "message mail email",
  "event meeting appointment",
  "multiple several many batch bulk",
  "previous back earlier",
  "memory remember recall",
];

const related = new Map<string, Set<string>>();
for (const terms of MEANINGS.map(termsOf)) {
  for (const term of terms) related.set(term, new Set([...(related.get(term) ?? []), ...terms]));
}

export function relatedTerms(term: string): string[] {
  return [...(related.get(term) ?? [])].filter((each) => each !== term);
}
