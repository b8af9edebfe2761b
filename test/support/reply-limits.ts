// What each host passes whole, stated apart from the descriptors, and text in scripts of different widths.
import { expect } from "vitest";

/** By the name that the host gives as an MCP client. */
export const CLIENT_LIMITS = {
  "a client that we do not know": { bytes: 45_000, lines: 2000 },
  "claude-ai": { bytes: 45_000, lines: 2000 },
  "claude-code": { bytes: 45_000 },
  "codex-mcp-client": { bytes: 40_000 },
  "copilot-cli": { bytes: 20_000 },
  "cursor-vscode": { bytes: 45_000, lines: 2000 },
  "gemini-cli-mcp-client": { bytes: 64_000, characters: 40_000 },
  opencode: { bytes: 51_200, lines: 2000 },
  pi: { bytes: 20_000 },
  "Visual Studio Code": { bytes: 8000 },
};

/** Eight letters of one, two, three and four bytes. */
export const SCRIPTS = {
  latin: "abcdefgh",
  cyrillic: "жзиклмнп",
  chinese: "订单价格库存用户",
  emoji: "😀🎉🚀🔥🌍🍎🐍🧪",
};

/** A word that differs for each `seed`, also where digits are ignored. */
export function wordIn(script, seed, length = 6) {
  const letters = [...SCRIPTS[script]];
  return Array.from({ length }, (_, at) => letters[(Math.floor(seed / 8 ** (at % 5)) + at) % 8]).join("");
}

/** The share of the client's limit that `text` takes, in the unit of which it takes most. */
export function shareOfLimit(text, client) {
  const { bytes, characters = Infinity, lines = Infinity } = CLIENT_LIMITS[client];
  return Math.max(Buffer.byteLength(text) / bytes, text.length / characters, text.split("\n").length / lines);
}

/** The reply fits, splits no character, and shows no sign of the two cuts that are made after a tool has finished. */
export function expectPlanned(text, client) {
  expect(shareOfLimit(text, client), text.slice(0, 200)).toBeLessThanOrEqual(1);
  expect(text.isWellFormed()).toBe(true);
  expect(text).not.toMatch(/^over the reply limit|^\[… \d+ more lines\]$/m);
}
