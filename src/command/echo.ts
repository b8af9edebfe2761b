/** Works out what an `echo` or a plain `printf` prints, so that its line can be found in the output. */
import type { Command, CommandArgument, WordPart } from "unbash";

/** In `CommandPart.echoed`, these stand for text that only the shell knows. */
export const ECHOED_EXPANSION = "\0";
export const ECHOED_EXIT_CODE = "\x01";

function textOfPart(part: WordPart): string {
  if (part.type === "DoubleQuoted") return part.parts.map(textOfPart).join("");
  if (part.type === "Literal" || part.type === "SingleQuoted" || part.type === "AnsiCQuoted") return part.value;
  return part.text === "$?" || /^\$\{PIPESTATUS\[0]}$/.test(part.text) ? ECHOED_EXIT_CODE : ECHOED_EXPANSION;
}

function textOfWord(word: CommandArgument): string {
  if (word.type === "Assignment") return ECHOED_EXPANSION;
  return word.parts ? word.parts.map(textOfPart).join("") : word.value;
}

export function readEchoed({ name, args }: Command): string | undefined {
  if (name?.value !== "echo" && name?.value !== "printf") return undefined;
  const words = args.map(textOfWord);
  const [first = ""] = words;
  const expandEscapes = (text: string) => text.replaceAll("\\n", "\n").replaceAll("\\t", "\t");
  if (name.value === "printf") return expandEscapes(first).replace(/%[-\d.]*[a-z]/g, ECHOED_EXPANSION);
  if (!/^-[neE]+$/.test(first)) return words.join(" ");
  const text = words.slice(1).join(" ");
  return first.includes("e") ? expandEscapes(text) : text;
}
