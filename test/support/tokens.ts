// Exact o200k_base counts, to check estimates and budgets against.
import { getEncoding } from "js-tiktoken";

let tokenizer = null;

/** The tokenizer is quadratic in a run's length, so long runs are counted in pieces. */
export function countTokens(text) {
  tokenizer ??= getEncoding("o200k_base");
  const pieces = text.replace(/\p{L}{256}|[^\s\p{L}\p{N}]{256}|\s{256}/gu, "$&\uffff").split("\uffff");
  return pieces.reduce((sum, piece) => sum + tokenizer.encode(piece, [], []).length, 0);
}
