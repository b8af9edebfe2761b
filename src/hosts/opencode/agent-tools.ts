/** Works out which of our tools an agent of OpenCode 1 has, which its hooks are not told. */

/** A rule as the running host reports it, after merging every config. */
export interface ResolvedRule {
  permission: string;
  pattern: string;
  action: string;
}

function matchesWildcard(name: string, pattern: string): boolean {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replaceAll("*", ".*")
    .replaceAll("?", ".");
  return new RegExp(`^${source}$`).test(name);
}

/** OpenCode hides a tool when the last rule that matches its name denies it outright. */
export function isOffered(tool: string, rules: readonly ResolvedRule[]): boolean {
  const rule = rules.findLast(({ permission }) => matchesWildcard(tool, permission));
  return !(rule?.pattern === "*" && rule.action === "deny");
}
