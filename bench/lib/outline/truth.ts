// What other parsers say a file defines: for each file, a list of { name, start, end?, parameters }.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { npmInstalled, REPO, run, SCRATCH } from "../harness.ts";

const HERE = path.join(REPO, "bench", "lib", "outline");

export const byPython = (files) => JSON.parse(run("python3", [path.join(HERE, "definitions.py"), ...files]));

export const byGo = (files) =>
  JSON.parse(run("go", ["run", path.join(HERE, "definitions.go")], { input: files.join("\n") }));

const OUTSIDE_SCRIPTS = /(?:^|<\/script>).*?(?:<script[^>]*>|$)/gs;

export function byTypeScript(files) {
  const ts = createRequire(import.meta.url)(path.join(npmInstalled("typescript@5.9.3"), "typescript"));
  const isType = (node) =>
    [ts.isClassDeclaration, ts.isInterfaceDeclaration, ts.isEnumDeclaration, ts.isTypeAliasDeclaration].some((is) =>
      is(node),
    );
  const isValue = (node) =>
    [ts.isPropertyDeclaration, ts.isPropertySignature, ts.isEnumMember, ts.isVariableDeclaration].some((is) =>
      is(node),
    ) &&
    !(node.initializer && (ts.isFunctionLike(node.initializer) || /^require\(/.test(node.initializer.getText()))) &&
    (!ts.isVariableDeclaration(node) || ts.isVariableStatement(node.parent.parent));
  return files.map((file) => {
    const text = readFileSync(file, "utf8");
    const code = /\.(vue|svelte)$/.test(file) ? text.replace(OUTSIDE_SCRIPTS, (part) => part.replace(/./g, "")) : text;
    const source = ts.createSourceFile(file.replace(/\.(vue|svelte)$/, ".ts"), code, ts.ScriptTarget.Latest, true);
    const lineOf = (offset) => source.getLineAndCharacterOfPosition(offset).line + 1;
    const found = [];
    const add = (name, node, parameters = []) => {
      const names = parameters.flatMap((each) => (ts.isIdentifier(each.name) ? [each.name.text] : []));
      found.push({ name, start: lineOf(node.getStart()), end: lineOf(node.end), parameters: names });
    };
    const addFunction = (node) => {
      const isExpression = ts.isArrowFunction(node) || ts.isFunctionExpression(node);
      const holder = isExpression ? node.parent : node;
      const name = ts.isConstructorDeclaration(node) ? "constructor" : holder.name?.text;
      if (name && (!isExpression || holder.initializer === node)) add(name, holder, node.parameters);
    };
    const visit = (node) => {
      if (ts.isFunctionLike(node)) return addFunction(node);
      if ((isType(node) || isValue(node)) && node.name?.text) add(node.name.text, node);
      const isInlineType = ts.isTypeLiteralNode(node) && !ts.isTypeAliasDeclaration(node.parent);
      if (!isInlineType) ts.forEachChild(node, (child) => void visit(child));
    };
    visit(source);
    return found;
  });
}

/** For languages that Ctags does not know: the lines that `pattern` matches, outside block comments. */
export const byPattern = (pattern) => (files) =>
  files.map((file) =>
    readFileSync(file, "utf8")
      .replace(/^ *\/\*.*?\*\//gms, (comment) => comment.replace(/./g, ""))
      .split("\n")
      .flatMap((line, index) => {
        const name = pattern.exec(line)?.[1];
        return name ? [{ name, line: index + 1, parameters: [] }] : [];
      }),
  );

/** Kinds that are no definition in our sense. */
const SKIPPED_KINDS = /^(package|alias|local|label|heredoc|library|unknown|script)$/;
const LONG_STRING = /""".*?"""|<<-?[\\'"]?EOF\b.*?\n\s*EOF\b/gs;
const COPY = path.join(SCRATCH, "source");
const isFunction = (kind) => /^(function|method|singletonMethod)$/.test(kind);
const indentOf = (line) => line.search(/\S/);

/** Ctags gives the line of a name, in some languages an end, and a signature whose words are taken as parameters. */
export function byCtags(files, language) {
  const flags = [`--language-force=${language}`, "--output-format=json", "--fields=+neS", "--extras=-{anonymous}"];
  const prototypes = /^C(\+\+)?$/.test(language) ? [`--kinds-${language}=+px`] : [];
  return files.map((file) => {
    // Ctags would take the examples in doc strings and here-documents for definitions.
    const text = readFileSync(file, "utf8").replace(LONG_STRING, (string) => `""${string.replace(/./g, "")}`);
    const lines = text.split("\n");
    writeFileSync(COPY, text);
    const tags = run("ctags", [...flags, ...prototypes, "-o", "-", COPY])
      .split("\n")
      .flatMap((line) => (line ? [JSON.parse(line)] : []));
    const functions = tags.filter(({ kind }) => isFunction(kind));
    // Where Ctags gives no end, a function ends at the next line that is no deeper than its own.
    const endOf = ({ line, end }) =>
      end ??
      lines.findIndex(
        (each, index) => index >= line && /^\s*[^\s{)]/.test(each) && indentOf(each) <= indentOf(lines[line - 1]),
      );
    const bodies = functions.map((tag) => [tag.line, endOf(tag)]);
    for (const [index, line] of lines.entries()) {
      // Kotlin's initializers and accessors are bodies too.
      if (/^\s*(init|get\(\)|set\(\w+\)) \{/.test(line)) bodies.push([index + 1, endOf({ line: index + 1 })]);
    }
    const isLocal = (tag) =>
      isFunction(tag.scopeKind) || bodies.some(([start, end]) => start < tag.line && tag.line <= end);
    return tags
      .filter(
        (tag) => !SKIPPED_KINDS.test(tag.kind) && !isLocal(tag) && !/^(<lambda>|AnonymousClass|__anon)/.test(tag.name),
      )
      .filter((tag) => !(language === "PHP" && tag.kind === "variable" && !tag.scope))
      .map((tag) => ({
        name: tag.name
          .replace(/^operator .*/, "operator")
          .replace(/=$/, "")
          .replace(/^Companion$/, "companion"),
        line: tag.line,
        end: /^(function|method|class|struct|enum)$/.test(tag.kind) ? tag.end : undefined,
        parameters: tag.signature?.match(/^\(.*\)/)?.[0].match(/\b[A-Za-z_]\w*(?=\s*[,)=])/g) ?? [],
      }));
  });
}
