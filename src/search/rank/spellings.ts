/** The short forms that programmers write for the words that people ask with, and forms that stemming keeps apart. */
import { termsOf } from "../terms.ts";

const GROUPS = `
address addr | allocate alloc | application app | argument arg | asynchronous async | attribute attr
authentication auth | authorization authorisation auth | buffer buf | calculate calc | callback cb | certificate cert
character char | command cmd | compare comparison cmp | configuration config conf cfg | connection conn | context ctx
convert conversion | current cur | database db | delete del | dependency dep | destination dest dst | dictionary dict
directory dir folder | document doc | element elem | environment env | error err | evaluate eval | exception exc
execute exec | expression expr | extension ext | format fmt | function func fn | generate gen | image img
index idx indices | information info | initialize initialise init | iterate iterator iter | length len | library lib
manager mgr | maximum max | memory mem | message msg | minimum min | number num | object obj | option opt
package pkg | parameter param | parse parser | password passwd pwd | pointer ptr | position pos | previous prev
property prop | reference ref | regex regexp | repository repo | request req | response resp res | source src
specification spec | statement stmt | statistics stats | string str | synchronous synchronize sync | temporary temp tmp
transaction tx txn | utility util | value val | variable var | websocket ws | register registration registry
resolve resolution resolver | serialize serialise | normalize normalise | optimize optimise | color colour
send sent | build built builder | write written writer | read reader | load loader | handle handler | route router
compile compiler | match matcher | child children | verify verification | subscribe subscription | receive recv
`;

const spellings = new Map<string, Set<string>>();
for (const terms of GROUPS.split(/[|\n]/).map(termsOf)) {
  for (const term of terms) spellings.set(term, new Set([...(spellings.get(term) ?? []), ...terms]));
}

export function otherSpellingsOf(term: string): string[] {
  return [...(spellings.get(term) ?? [])].filter((other) => other !== term);
}
