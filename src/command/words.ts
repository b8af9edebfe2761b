/** Small steps over a program's arguments that the tables in this folder share. */
import type { ProgramCall } from "./model.ts";

export const wordSet = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

export function toProgramCall([name = "", ...args]: readonly string[]): ProgramCall {
  const fileName = name.split(/[\\/]/).at(-1) ?? "";
  return { program: fileName.toLowerCase().replace(/\.(?:exe|cmd|bat)$/, ""), args };
}

/** The index of the first argument that is neither an option nor the value of one of `valueOptions`. */
export function firstOperandIndex(args: readonly string[], valueOptions?: ReadonlySet<string>): number {
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? "";
    if (valueOptions?.has(word)) at++;
    else if (!/^[-+]|^\w+=/.test(word)) return at;
  }
  return args.length;
}

/** The arguments that are neither options nor the values of `valueOptions`. */
export function operandsOf(args: readonly string[], valueOptions?: ReadonlySet<string>): string[] {
  return args.filter((word, at) => !/^[-+]|^\w+=/.test(word) && !valueOptions?.has(args[at - 1] ?? ""));
}
