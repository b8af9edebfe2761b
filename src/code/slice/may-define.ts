/** Tells from text alone that a file only uses a name, which spares the parse of most files that hold a common one. */

const CONTEXT_CHARACTERS = 120;
const COMMENT_OR_IMPORT =
  /^\s*(?:\/\/|\/\*(?!.*\*\/)|\* |# (?! *define )|import\s|from\s|use\s|using [\w.]+;|#include)/;
const DECLARES = /\b(?:def|defp|factory|fun|function|class|module|namespace)\s[^(=]*$/;
const STARTS_VALUE =
  /(?:[=!|+]| \?| &&|\b(?:return|new|await|if|in|throw|raise|except|instanceof|extends|implements))\s*$/;

/** Arguments up to two brackets deep, then the end of a statement or the start of the next. */
const CALL_ALONE = /^\((?:[^():]|::|\((?:[^()]|\([^()]*\))*\))*\)(?:[;,.)]|[ \t\r]*\n\s*(?!throws\b)[\w}])/;

/** `before` is the start of the name's line, and `following` the text after the name. */
function mayDefineAt(before: string, following: string): boolean {
  const [after = ""] = following.split("\n", 1);
  if (/\w$/.test(before) || /^\w/.test(after) || COMMENT_OR_IMPORT.test(before)) return false;
  if (DECLARES.test(before)) return true;
  if (after.startsWith(".") || /\brequire\(/.test(after)) return false;
  const isStatement = /^\s+$/.test(before) && CALL_ALONE.test(following.replace(/"(?:[^"\\\n]|\\.)*"/g, ""));
  const isTypeInUse =
    /\b(?:struct|union|enum) $/.test(before) && /^\s*(?:[*&),]|(?!where|final|implements)\w+\s*[;,=)[])/.test(after);
  const isAnnotation = /(?:[\w?)]:|->) $/.test(before) && !/^\s*[({]/.test(after);
  if (isStatement || isTypeInUse || isAnnotation) return false;
  const isMember = /(?:\.|->)$/.test(before);
  if (isMember) return /^\s*=(?!=)/.test(after);
  const isCallInList = /[(,]\s*$/.test(before) && after.startsWith("(") && !after.includes("{");
  const isLoneArgument = before.endsWith("(") && /^\)(?!\s*\()/.test(after);
  return !isCallInList && !isLoneArgument && !STARTS_VALUE.test(before);
}

/** False only when every mention of `word` in `text` is plainly a use. In doubt it is true, which costs one parse. */
export function mayDefine(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + word.length)) {
    const before = text.slice(Math.max(0, at - CONTEXT_CHARACTERS), at);
    const after = text.slice(at + word.length, at + word.length + 3 * CONTEXT_CHARACTERS);
    if (mayDefineAt(before.slice(before.lastIndexOf("\n") + 1), after)) return true;
  }
  return false;
}
