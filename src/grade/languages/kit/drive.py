"""Runs a teacher's driver on what a student's script defines, without starting the script."""

from __future__ import annotations

import ast
import contextlib
import importlib.abc
import importlib.machinery
import io
import sys
import types
from collections.abc import Sequence


class NoInput(io.StringIO):
    """Reading raises what `except Exception` does not catch, so that no loop asks again."""

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        raise SystemExit


def starts_the_program(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(statement, ast.While) or (isinstance(call, ast.Call) and isinstance(call.func, ast.Name))


def load(path: str) -> types.ModuleType:
    module = sys.modules["solution"] = types.ModuleType("solution")
    module.__file__ = path
    with open(path, "rb") as file:
        statements = ast.parse(file.read(), path).body
    keyboard, sys.stdin = sys.stdin, NoInput()
    for statement in statements:
        if not starts_the_program(statement):
            # A missing package is the machine's fault, and must be seen.
            is_import = isinstance(statement, (ast.Import, ast.ImportFrom))
            forgiven = (SystemExit,) if is_import else (SystemExit, Exception)
            with contextlib.suppress(*forgiven), contextlib.redirect_stdout(io.StringIO()):
                exec(compile(ast.Module([statement], []), path, "exec"), vars(module))
    sys.stdin = keyboard
    return module


class AnyName(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """A module that the driver imports, and that nobody has, is the student's under another name."""

    def __init__(self, names: set[str]) -> None:
        self.names = names

    def find_spec(self, name: str, *_: object, **__: object) -> importlib.machinery.ModuleSpec | None:
        return importlib.machinery.ModuleSpec(name, self) if name in self.names else None

    def exec_module(self, module: types.ModuleType) -> None:
        sys.modules[module.__name__] = sys.modules["solution"]


def drive(path: str, drivers: Sequence[Sequence[str]]) -> None:
    name, text = drivers[int(sys.argv.pop(1))]
    driver, module = ast.parse(text, name), load(path)
    sys.modules.setdefault(path.rsplit(".", 1)[0], module)
    imported = {node.name for node in ast.walk(driver) if isinstance(node, ast.alias)}
    imported |= {node.module or "" for node in ast.walk(driver) if isinstance(node, ast.ImportFrom)}
    sys.meta_path.append(AnyName(imported))
    own = {key: value for key, value in vars(module).items() if callable(value)}
    exec(compile(driver, name, "exec"), {**own, "__name__": "__main__"})
