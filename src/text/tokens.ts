/** A cheap, linear estimate of o200k_base tokens. Budgets use it, so that no reply waits for a tokenizer. */

export function estimateTokens(text: string): number {
  return text.match(/ ?[A-Z]?[a-z]{1,8}| ?[A-Z]{1,4}|\d{1,3}| ?[!-/:-@[-`{-~]{1,3}\n?|\s{1,32}|./gsu)?.length ?? 0;
}
