import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { toJSONSchema } from "zod/mini";
import { loadSettings } from "../../src/system/settings.ts";
import { settingsSchema } from "../../src/system/settings-schema.ts";
import { makeFolder, REPO } from "../support/thresh.ts";

const TEXT = '{\n\t// zones für große Modelle\n\t"zones": { "yellow": 100, "red": 200, },\n}\n';
const load = (content) => loadSettings(makeFolder({ "thresh.jsonc": content }));

test.for([
  ["UTF-8", TEXT],
  ["CRLF and a BOM", `\ufeff${TEXT.replaceAll("\n", "\r\n")}`],
  ["UTF-16 LE", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["UTF-16 BE", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ["Latin-1", Buffer.from(TEXT, "latin1")],
])("a file saved as %s gives the same setting", async ([, content]) => {
  expect((await load(content)).zones).toEqual({ yellow: 100, red: 200 });
});

test.for([
  ['{\n  "timeout": 5\n  "deny": []\n}', /thresh\.jsonc:3:3 is not valid JSON/],
  ['{ "maxTokenz": 5 }', /maxTokenz/],
  ['{ "guard": { "tombstones": "often" } }', /guard\.tombstones.*auto/],
  ['{ "zones": { "yellow": 9, "red": 3 } }', /zones\.red/],
])("a mistake is named: %s", async ([content, message]) => {
  await expect(load(content)).rejects.toThrow(message);
});

test("a project overrides the user's budgets and adds denies, but widens nothing", async () => {
  const user = { maxTokens: 500, timeout: 9, deny: ["a"], roots: ["/srv/shared"] };
  vi.stubEnv("XDG_CONFIG_HOME", makeFolder({ "thresh/thresh.jsonc": JSON.stringify(user) }));
  onTestFinished(() => vi.unstubAllEnvs());
  const project = { maxTokens: 700, deny: ["b"], roots: ["/"], search: { embeddings: true } };
  const root = makeFolder({ "thresh.jsonc": JSON.stringify(project), "packages/a/index.js": "" });
  expect(await loadSettings(path.join(root, "packages", "a"))).toMatchObject({
    maxTokens: 700,
    timeoutSeconds: 9,
    deny: ["a", "b"],
    roots: ["/srv/shared"],
    search: { embeddings: false },
  });
});

test("the published JSON Schema is current (npx tsx scripts/write-schema.ts)", () => {
  const published = JSON.parse(readFileSync(path.join(REPO, "docs", "thresh.schema.json"), "utf8"));
  expect(published).toEqual(toJSONSchema(settingsSchema));
});
