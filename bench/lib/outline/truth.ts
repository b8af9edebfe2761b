// What other parsers say a file defines: for each file, a list of { name, start, end?, parameters }.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { npmInstalled, REPO, run } from "../harness.ts";

const HERE = path.join(REPO, "bench", "lib", "outline");

export const byPython = (files) => JSON.parse(run("python3", [path.join(HERE, "definitions.py"), ...files]));

export const byGo = (files) =>
  JSON.parse(run("go", ["run", path.join(HERE, "definitions.go")], { input: files.join("\n") }));

export function byTypeScript(files) {
  const ts = createRequire(import.meta.url)(path.join(npmInstalled("typescript@5.9.3"), "typescript"));
  const isType = (node) =>
    [ts.isClassDeclaration, ts.isInterfaceDeclaration, ts.isEnumDeclaration, ts.isTypeAliasDeclaration].some((is) =>
      is(node),
    );
  return files.map((file) => {
    const source = ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true);
    const lineOf = (offset) => source.getLineAndCharacterOfPosition(offset).line + 1;
    const found = [];
    const add = (name, node, parameters = []) => {
      const names = parameters.flatMap((each) => (ts.isIdentifier(each.name) ? [each.name.text] : []));
      found.push({ name, start: lineOf(node.getStart()), end: lineOf(node.end), parameters: names });
    };
    const visit = (node) => {
      if (isType(node) && node.name) add(node.name.text, node);
      if (!ts.isFunctionLike(node)) {
        const isInlineType = ts.isTypeLiteralNode(node) && !ts.isTypeAliasDeclaration(node.parent);
        return isInlineType || void ts.forEachChild(node, (child) => void visit(child));
      }
      const isValue = ts.isArrowFunction(node) || ts.isFunctionExpression(node);
      const holder = isValue ? node.parent : node;
      const name = ts.isConstructorDeclaration(node) ? "constructor" : holder.name?.text;
      if (name && (!isValue || holder.initializer === node)) add(name, holder, node.parameters);
    };
    visit(source);
    return found;
  });
}

/** Kinds that are no definition in our sense, or that Ctags also reports inside function bodies. */
const SKIPPED_KINDS = /^(package|alias|local|label|heredoc|namespace|variable|constant|library|unknown|table|script)$/;

export function byCtags(files, language) {
  const flags = [
    `--language-force=${language}`,
    "--output-format=json",
    "--fields=+ne",
    "--extras=-{anonymous}",
    "-o",
    "-",
  ];
  const prototypes = language.startsWith("C") && language !== "C#" ? [`--kinds-${language}=+p`] : [];
  const tags = run("ctags", [...flags, ...prototypes, ...files])
    .split("\n")
    .flatMap((line) => (line ? [JSON.parse(line)] : []));
  return files.map((file) =>
    tags
      .filter((tag) => tag.path === file && !SKIPPED_KINDS.test(tag.kind) && !/^(function|method)$/.test(tag.scopeKind))
      .filter((tag) => !/^(<lambda>|AnonymousClass|__anon)/.test(tag.name))
      .map((tag) => ({
        name: tag.name.replace(/^operator .*/, "operator").replace(/=$/, ""),
        start: tag.line,
        parameters: [],
      })),
  );
}
