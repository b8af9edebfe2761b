"""Prints each file's classes, functions and variables outside function bodies, by Python's own parser."""
import ast
import json
import sys


def walk(node):
    for child in ast.iter_child_nodes(node):
        is_function = isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef))
        if is_function or isinstance(child, ast.ClassDef):
            parameters = [each.arg for each in ast.walk(child.args) if isinstance(each, ast.arg)] if is_function else []
            start = min(each.lineno for each in [child, *child.decorator_list])
            yield {"name": child.name, "start": start, "end": child.end_lineno, "parameters": parameters}
        targets = child.targets if isinstance(child, ast.Assign) else [child.target] if isinstance(child, ast.AnnAssign) else []
        for target in targets:
            if isinstance(target, ast.Name):
                yield {"name": target.id, "start": child.lineno, "end": child.end_lineno, "parameters": []}
        if not is_function:
            yield from walk(child)


print(json.dumps([list(walk(ast.parse(open(file, "rb").read()))) for file in sys.argv[1:]]))
