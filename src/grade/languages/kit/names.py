"""Reports the first syntax error, or name that nothing defines, in a script and the modules of its own.

Python finds these only when it gets there. None of the student's code is run.
"""

import ast
import builtins
import importlib
import sys
from pathlib import Path

USUAL_MODULES = ("math", "random", "time")


def bound_names(tree: ast.AST) -> set[str]:
    """In any scope, so that a name is reported only if it is surely unknown."""
    names = {"__file__", *dir(builtins)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add((node.asname or node.name).split(".")[0])
        else:
            names.update(str(getattr(node, field, "")) for field in ("name", "arg", "rest"))
    return names


def advice(name: str, known: set[str], folder: Path) -> str:
    spellings = sorted(other for other in known if other.lower() == name.lower())
    if spellings:
        return f"Did you mean {spellings[0]}?"
    if name in getattr(sys, "stdlib_module_names", USUAL_MODULES) or (folder / f"{name}.py").exists():
        return f"Add `import {name}`"
    homes = [module for module in USUAL_MODULES if len(name) > 1 and hasattr(importlib.import_module(module), name)]
    return f"Add `from {homes[0]} import {name}`" if homes else ""


def check(path: Path, seen: set[Path]) -> None:
    if path in seen or not path.is_file():
        return
    seen.add(path)
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError as error:
        sys.exit(f'File "{path}", line {error.lineno}\n{type(error).__name__}: {error.msg}')
    known = bound_names(tree)
    unknown = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id not in known]
    if unknown and "*" not in known:
        first = min(unknown, key=lambda node: node.lineno)
        remedy = advice(first.id, known, path.parent)
        sys.exit(f"File \"{path}\", line {first.lineno}\nNameError: name '{first.id}' is not defined. {remedy}")
    for node in ast.walk(tree):
        if isinstance(node, (ast.alias, ast.ImportFrom)):
            module = node.name if isinstance(node, ast.alias) else node.module or ""
            check(path.parent / f"{module.replace('.', '/')}.py", seen)


check(Path(sys.argv[1]), set())
