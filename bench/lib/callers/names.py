"""Prints the functions, classes and uses of names in the files given, for a language server to be asked about."""
import ast
import json
import re
import sys


def read(file):
    text = open(file, encoding="utf-8").read()
    lines = text.split("\n")
    found = {"functions": [], "classes": [], "uses": []}

    def spot(node):
        """The name that an expression ends in, with the column that a language server counts."""
        while isinstance(node, ast.Subscript):
            node = node.value
        if not isinstance(node, (ast.Name, ast.Attribute)):
            return None
        name = node.id if isinstance(node, ast.Name) else node.attr
        before = lines[node.end_lineno - 1].encode()[: node.end_col_offset].decode()
        return {"file": file, "line": node.end_lineno, "column": len(before) - 1, "name": name}

    def identify(definition):
        column = re.search(r"(def|class)\s+", lines[definition.lineno - 1]).end()
        return f"{file}:{definition.lineno}:{column}"

    def visit(node, owner):
        for child in ast.iter_child_nodes(node):
            inner = owner
            if isinstance(child, ast.ClassDef):
                inner = identify(child)
                found["classes"].append({"id": inner, "bases": [each for each in map(spot, child.bases) if each]})
            elif isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
                inner = "local"
                if owner != "local":
                    found["functions"].append({"place": f"{file}:{child.lineno}", "id": identify(child), "name": child.name, "owner": owner})
            elif isinstance(child, (ast.Name, ast.Attribute)):
                found["uses"].append(spot(child))
            visit(child, inner)

    visit(ast.parse(text), file)
    return found


json.dump([read(file) for file in sys.argv[1:]], sys.stdout)
