// Our translations of hosts' patterns: .gitignore's, which three hosts use, against git's own reading, and OpenCode's.
import { spawnSync } from "node:child_process";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fromIgnorePattern } from "../../src/hosts/deny-patterns.ts";
import { readDeniesIn } from "../../src/hosts/opencode/permissions.ts";
import { Workspace } from "../../src/system/workspace.ts";
import { makeFolder, writeFiles } from "../support/thresh.ts";

const NAMES = [
  "a",
  "aa",
  "(a)",
  "a|b",
  "{a,b}",
  "a+",
  "@(a)",
  "!(a)",
  "$a^",
  "a.b",
  ".a",
  "a b",
  "é",
  "a]",
  "'a'",
  '"a"',
];
const WILDCARDS = ["*a", "a*", "?a", "[ab]+", "[!b]a", "*(a)", "?(a)", "\\(a\\)", "*.*"];
const FILES = NAMES.flatMap((first) => [first, ...NAMES.flatMap((last) => [`${first}/${last}`, `x/${first}/${last}`])]);

test("a translated pattern denies the files that git would ignore", () => {
  const segment = fc.constantFrom(...NAMES, ...WILDCARDS);
  const pattern = fc
    .tuple(fc.constantFrom("", "/", "**/"), fc.array(segment, { minLength: 1, maxLength: 2 }))
    .map(([prefix, segments]) => prefix + segments.join("/"))
    .filter((text) => !text.startsWith("!"));
  const patterns = [...WILDCARDS, ...fc.sample(pattern, { seed: 1, numRuns: 20 })];

  // Each pattern has a folder of its own, so that one run of git answers for all.
  const top = makeFolder();
  spawnSync("git", ["init", "-q", top]);
  writeFiles(top, Object.fromEntries(patterns.map((text, index) => [`${index}/.gitignore`, text])));
  const input = patterns.flatMap((_, index) => FILES.map((file) => `${index}/${file}`)).join("\0");
  const words = ["-c", "core.excludesFile=", "check-ignore", "--stdin", "-z"];
  const ignored = new Set(spawnSync("git", words, { cwd: top, input, encoding: "utf8" }).stdout.split("\0"));
  expect(ignored.size).toBeGreaterThan(patterns.length);

  const workspace = (text) => new Workspace(["/0"], [fromIgnorePattern(text)]);
  for (const [index, text] of patterns.entries()) {
    const ours = workspace(text);
    const differing = FILES.filter((file) => ours.isDenied(path.join("/0", file)) !== ignored.has(`${index}/${file}`));
    // Picomatch drops a double quote, so it becomes `?`, which denies a little more.
    expect(text.includes('"') ? differing.filter((file) => ignored.has(`${index}/${file}`)) : differing, text).toEqual(
      [],
    );
  }
});

test("whatever a pattern of OpenCode matches is denied, since its stars span folders", () => {
  const text = fc.array(fc.constantFrom("a", "b.", "/c", "(d)/"), { maxLength: 3 }).map((pieces) => pieces.join(""));
  const piece = fc.record({ plain: text, stars: fc.constantFrom("*", "**"), matched: text });
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 3 }), text, (pieces, end) => {
      const resource = pieces.map(({ plain, stars }) => plain + stars).join("") + end;
      const file = pieces.map(({ plain, matched }) => plain + matched).join("") + end;
      fc.pre(/[a-d]/.test(resource) && !/^\/|\/\/|\/$/.test(file) && file !== "");
      const deny = readDeniesIn([{ action: "read", resource, effect: "deny" }]);
      expect(new Workspace(["/0"], deny).isDenied(`/0/${file}`), `${resource} ${deny} ${file}`).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a pattern of OpenCode with a star inside a name denies no more than it matches", () => {
  const deny = readDeniesIn([{ action: "read", resource: "config/prod*.yml", effect: "deny" }]);
  const files = ["config/prod.yml", "config/prod/eu/db.yml", "config/prod/db.json", "config/dev.yml"];
  expect(files.filter((file) => new Workspace(["/0"], deny).isDenied(`/0/${file}`))).toEqual(files.slice(0, 2));
});

test.for([
  ["*keys?a.py", "x/keys/a.py"],
  ["*keys?a.py", "x/keys-a.py"],
  ["*a.py *", "a.py"],
])("OpenCode's %j denies %s", ([resource, file]) => {
  const deny = readDeniesIn([{ action: "read", resource, effect: "deny" }]);
  expect(new Workspace(["/0"], deny).isDenied(`/0/${file}`)).toBe(true);
});
