/** Reads rules of the form `Tool(pattern)`, which Claude Code and Cursor spell alike. */

/** The pattern in each rule for `tool`. A rule with none, such as `Bash`, gives `*`. */
export function patternsFor(tool: string, rules: readonly string[]): string[] {
  return rules.flatMap((rule) => {
    const [, name, pattern] = /^([^(]+)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
    return name === tool || name === "*" ? [pattern || "*"] : [];
  });
}

/** Some users deny every read to steer agents to Thresh's tools. That names no secret, so it is not copied. */
export function isBlanket(pattern: string): boolean {
  return /^(\.?\/+)?[*/]+$/.test(pattern);
}
