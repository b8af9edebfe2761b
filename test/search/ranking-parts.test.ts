import { describe, expect, test } from "vitest";
import { Bm25Index } from "../../src/search/bm25.ts";
import { fuseRankings } from "../../src/search/fuse.ts";
import { termsOf, wholeTermOf, wordsOf } from "../../src/search/terms.ts";

describe("terms", () => {
  test.each([
    ["parseHTTPHeaders2", ["parse", "http", "headers", "2"]],
    ["__MAX_RETRY_COUNT", ["max", "retry", "count"]],
    ["userIDs", ["user", "ids"]],
    ["créerÉlève", ["creer", "eleve"]],
    ["用户登录", ["用户", "户登", "登录"]],
  ])("%s is split into words", (identifier, words) => expect(wordsOf(identifier)).toEqual(words));

  test("an identifier is also kept whole, in any naming style", () => {
    expect(termsOf("getUser")).toEqual(["get", "user", "getus"]);
    expect(termsOf("GET_USER")).toEqual(termsOf("getUser"));
    expect(wholeTermOf("get_user")).toBe("getus");
  });

  test("inflections agree, and stopwords and operators give nothing", () => {
    expect(termsOf("how are the redirects followed")).toEqual(termsOf("redirect following"));
    expect(termsOf(`"" && (*) -> the`)).toEqual([]);
  });
});

test("BM25 prefers rare terms, short documents and heavy fields", () => {
  const search = (documents, query) =>
    new Bm25Index(documents, (text: string) =>
      text.split("|").map((part, index) => ({ terms: termsOf(part), weight: index === 0 ? 3 : 1 })),
    )
      .search(termsOf(query))
      .map(({ item }) => item);
  expect(search(["file open", "file read", "socket close"], "file socket")[0]).toBe("socket close");
  expect(search(["file open read write", "file open", "other"], "file")).toEqual(["file open", "file open read write"]);
  expect(search(["page|click", "click|page"], "click")[0]).toBe("click|page");
  expect(search([], "click")).toEqual([]);
});

test("fusion favours what both rankings hold, and obeys weights", () => {
  const fuse = (...rankings) => fuseRankings(rankings).map(({ item }) => item);
  expect(fuse({ items: ["a", "b"] }, { items: ["c", "b"] })).toEqual(["b", "a", "c"]);
  expect(fuse({ items: ["a"] }, { items: ["c"], weight: 2 })).toEqual(["c", "a"]);
});
