/** Translates hosts' path patterns into our deny patterns, which are picomatch's globs. */
import { asClass, literalGlob, PICOMATCH_ONLY } from "../system/globs.ts";
import type { ConfigReader } from "./config-reader.ts";
import { isBlanket } from "./rules.ts";

/** A pattern whose only special characters are `*`, `?`, `[...]` and a backslash that escapes. */
export function fromShellPattern(pattern: string): string {
  const token = new RegExp(String.raw`\\(.)|\[[!^]?[^\]/]+\]|\[|${PICOMATCH_ONLY.source}`, "gs");
  return pattern.replace(token, (match, escaped?: string) => {
    if (escaped !== undefined) return literalGlob(escaped);
    return match.length > 1 ? match.replace(/^\[!/, "[^") : asClass(match);
  });
}

/** For a host that may take `{a,b}` as alternatives: the pattern as it is, and once for each alternative. */
export function withBracesExpanded(pattern: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(pattern) ?? [];
  const expanded = choices?.split(",").flatMap((choice) => withBracesExpanded(before + choice + after)) ?? [];
  return [pattern, ...expanded];
}

/** A pattern of .gitignore: it starts at the project if it has a slash before its end, and else at any depth. */
export function fromIgnorePattern(pattern: string): string {
  const glob = fromShellPattern(pattern);
  const isAnchored = /\/./.test(glob) && !glob.startsWith("**/");
  return isAnchored ? `./${glob.replace(/^\.?\//, "")}` : glob;
}

/** The patterns of a file in the format of .gitignore. Its `!` exceptions are not made, so ours deny a little more. */
export function readIgnoreFile(configs: ConfigReader, file: string): string[] {
  return configs
    .text(file)
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter((line) => /^[^#!]/.test(line) && !isBlanket(line))
    .map(fromIgnorePattern);
}

export function isAbsoluteGlob(glob: string): boolean {
  return /^([a-z]:)?\//i.test(glob);
}
