import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { filesIn, placesIn, pythonFunction, searchServer } from "../search/support.ts";
import { connectBuilt, runBuilt } from "../support/built.ts";
import { installEmbeddings } from "../support/embeddings.ts";
import { copyFixture, makeFolder, writeFiles } from "../support/thresh.ts";

beforeAll(installEmbeddings);

const whenReady = (search, query) => expect.poll(() => search(query), { timeout: 120_000, interval: 300 });

/** An add-on folder with the real runtime and these model files. */
function addOnWith(files) {
  const folder = makeFolder(files);
  symlinkSync(path.join(process.env.THRESH_EMBEDDINGS_DIR, "runtime"), path.join(folder, "runtime"));
  return { THRESH_EMBEDDINGS_DIR: folder };
}

test("a query that shares no word with the code finds it, and the vectors persist", () => {
  const cwd = copyFixture("search/shop");
  const words = ["search", "sign in with credentials", "--explain"];
  expect(runBuilt(words, { cwd, env: { XDG_CONFIG_HOME: makeFolder() } }).stdout).toMatch(
    /^No matches.*embeddings off/,
  );
  expect(runBuilt(["index", "update"], { cwd }).stderr).toMatch(/vectors \[#+\] 9\/9 files/);
  expect(runBuilt(["index", "status"], { cwd }).stdout).toContain("9 of 9 files ready");
  const { stdout } = runBuilt(words, { cwd });
  expect(stdout).toContain("by words and meaning");
  expect(placesIn(stdout)[0]).toBe("src/web/session.ts:4-6");
  expect(stdout).toContain("rank none by words, 1 by meaning");
  expect(runBuilt(["search", "volcano eruption forecast"], { cwd }).stdout).toMatch(/^(No matches|\d weak)/);
});

test("a server answers by words until its vectors are ready, then follows edits", async () => {
  const filler = Array.from({ length: 40 }, (_, index) => [`m${index}.py`, pythonFunction(`step${index}`)]);
  const folder = makeFolder({ ...Object.fromEntries(filler), "a.py": pythonFunction("bake_bread") });
  const { search } = await searchServer(folder);
  expect(await search("bake bread")).toMatch(/by words only \(embeddings \d+% ready\)\na\.py/);
  await whenReady(search, "cook a loaf").toMatch(/by words and meaning.*\na\.py:1-2/);
  writeFiles(folder, { "a.py": pythonFunction("repair_automobile") });
  expect(filesIn(await search("cook a loaf"))).not.toContain("a.py");
  await whenReady(search, "fix the car").toMatch(/by words and meaning.*\na\.py:1-2/);
});

test("a damaged model leaves search by words, and says how to repair it", () => {
  const env = addOnWith({ "model/model_quantized.onnx": "junk", "model/tokenizer.json": "{}" });
  const { stdout } = runBuilt(["search", "compute_tax"], { cwd: copyFixture("search/shop"), env });
  expect(stdout).toMatch(/by words only \(the embedding model failed.*embeddings install.*\nsrc\/billing\/invoice/);
});

test("the model is fetched only when the user's setting is on, and a wrong file is not kept", async () => {
  const requests = [];
  const hub = createServer((request, response) => response.end(`file ${requests.push(request.url)}`)).listen(
    0,
    "127.0.0.1",
  );
  await once(hub, "listening");
  onTestFinished(() => hub.close());
  const env = { ...addOnWith({}), HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}` };
  const folder = makeFolder({ "a.py": pythonFunction("ship"), "thresh.jsonc": '{ "search": { "embeddings": true } }' });
  // A process loads the model once, so each of these servers needs one of its own.
  const startSearch = async (variables) => {
    const { call } = await connectBuilt(folder, { args: ["serve", "--search"], env: variables });
    return async (query) => (await call("code_search", { query })).text;
  };
  const searchWhileOff = await startSearch({ ...env, XDG_CONFIG_HOME: makeFolder() });
  expect([await searchWhileOff("ship"), requests]).toEqual([expect.stringContaining("embeddings off"), []]);
  await whenReady(await startSearch(env), "ship").toMatch(/wrong checksum.*\na\.py/);
  expect(existsSync(path.join(env.THRESH_EMBEDDINGS_DIR, "model"))).toBe(false);
});

test("install and remove keep the rest of the user's settings", () => {
  const config = makeFolder();
  const file = path.join(config, "thresh", "thresh.jsonc");
  const before = '{\n  // mine\n  "timeout": 30\n}\n';
  mkdirSync(path.dirname(file));
  writeFileSync(file, before);
  expect(runBuilt(["embeddings", "install"], { env: { XDG_CONFIG_HOME: config } }).status).toBe(0);
  expect(readFileSync(file, "utf8")).toContain('"embeddings": true');
  const addOn = makeFolder({ "model/tokenizer.json": "{}" });
  runBuilt(["embeddings", "remove"], { env: { XDG_CONFIG_HOME: config, THRESH_EMBEDDINGS_DIR: addOn } });
  expect([readFileSync(file, "utf8"), existsSync(path.join(addOn, "model"))]).toEqual([before, false]);
});
