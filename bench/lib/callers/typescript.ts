// What the TypeScript compiler says each name in a folder refers to. judges.ts describes the result.
import { createRequire } from "node:module";
import path from "node:path";
import { npmInstalled } from "../harness.ts";

export function judgeByTypeScript(root, files) {
  const ts = createRequire(import.meta.url)(path.join(npmInstalled("typescript@5.9.3"), "typescript"));
  const options = {
    allowJs: true,
    checkJs: true,
    strict: true,
    jsx: ts.JsxEmit.Preserve,
    target: ts.ScriptTarget.ESNext,
  };
  const modules = { module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };
  const types = { typeRoots: [path.join(npmInstalled("@types/node@20.19.43"), "@types")] };
  const program = ts.createProgram(
    files.map((file) => path.join(root, file)),
    { ...options, ...modules, ...types },
  );
  const checker = program.getTypeChecker();

  const placeOf = (node) => {
    const source = node.getSourceFile();
    return `${path.relative(root, source.fileName)}:${source.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
  };
  const idOf = (declaration) => `${placeOf(declaration)}:${declaration.kind}:${declaration.pos}`;
  const unalias = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);

  /** The symbol that `{ a }`, `{ a: a }` or `const { a } = b` only hands on. */
  function handedOn(declaration) {
    if (ts.isShorthandPropertyAssignment(declaration)) return checker.getShorthandAssignmentValueSymbol(declaration);
    if (ts.isBindingElement(declaration) && ts.isObjectBindingPattern(declaration.parent))
      return checker
        .getTypeAtLocation(declaration.parent)
        .getProperty((declaration.propertyName ?? declaration.name).getText());
    const value = declaration.initializer?.name ?? declaration.initializer;
    const isSameName = value && ts.isIdentifier(value) && value.text === declaration.name?.text;
    return isSameName ? checker.getSymbolAtLocation(value) : undefined;
  }

  function declarationsOf(symbol, depth = 0) {
    const own = checker.getRootSymbols(unalias(symbol)).flatMap((each) => each.declarations ?? []);
    const further = depth < 4 ? own.flatMap((each) => handedOn(each) ?? []) : [];
    return [...own, ...further.flatMap((each) => declarationsOf(each, depth + 1))];
  }

  function basesOf(holder, name, depth = 0) {
    const heritage = (holder.heritageClauses ?? [])
      .flatMap((clause) => clause.types)
      .map((node) => checker.getTypeAtLocation(node));
    const contextual = ts.isObjectLiteralExpression(holder)
      ? checker.getContextualType(holder)?.getNonNullableType()
      : undefined;
    return [...heritage, ...(contextual ? [contextual] : [])].flatMap((type) => {
      const member = type.getProperty(name);
      const above = depth < 10 ? (type.symbol?.declarations ?? []).filter((each) => each !== holder) : [];
      return [
        ...(member ? declarationsOf(member).map(idOf) : []),
        ...above.flatMap((each) => basesOf(each, name, depth + 1)),
      ];
    });
  }

  function kindOf(declaration) {
    const { parent, initializer } = declaration;
    const isTopLevel = (statement) => ts.isSourceFile(statement.parent) || ts.isModuleBlock(statement.parent);
    const isMethod = ts.isMethodDeclaration(declaration) || ts.isMethodSignature(declaration);
    if (isMethod && (ts.isClassLike(parent) || ts.isInterfaceDeclaration(parent))) return "method";
    if (ts.isFunctionDeclaration(declaration) && isTopLevel(declaration)) return "function";
    const holdsFunction = ts.isVariableDeclaration(declaration) && initializer && ts.isFunctionLike(initializer);
    return holdsFunction && isTopLevel(parent.parent) ? "function" : undefined;
  }

  const isPassingOn = (node) =>
    ts.findAncestor(node, (each) => ts.isImportDeclaration(each) || ts.isExportDeclaration(each)) ||
    ts.isExportAssignment(node.parent) ||
    ts.isBindingElement(node.parent) ||
    (/^(?:module\.)?exports\b/.test(ts.findAncestor(node, ts.isStatement)?.getText().slice(0, 20) ?? "") &&
      !ts.isCallExpression(node.parent) &&
      !ts.findAncestor(node, ts.isFunctionLike));

  const judged = { definitions: [], uses: [] };
  function visitName(node) {
    const { parent, text: name } = node;
    const symbol = checker.getSymbolAtLocation(node);
    const declarations = symbol ? declarationsOf(symbol) : [];
    const kind = parent.name === node ? kindOf(parent) : undefined;
    if (kind) {
      const bases = kind === "method" ? basesOf(parent.parent, name) : [];
      judged.definitions.push({ place: placeOf(node), name, kind, same: declarations.map(idOf), bases });
    }
    const isDeclared =
      parent.name === node && !ts.isPropertyAccessExpression(parent) && !ts.isShorthandPropertyAssignment(parent);
    if (!isDeclared || ts.isBindingElement(parent))
      judged.uses.push({
        place: placeOf(node),
        name,
        targets: declarations.map(idOf),
        isImport: Boolean(isPassingOn(node)),
      });
  }
  const visit = (node) =>
    ts.isIdentifier(node) || ts.isPrivateIdentifier(node)
      ? visitName(node)
      : ts.forEachChild(node, (child) => void visit(child));
  for (const file of files) visit(program.getSourceFile(path.join(root, file)));
  return judged;
}
