"""Runs a notebook's cells so that an error costs only the names that depend on it."""

import __future__

import ast
import re
from pathlib import Path
from types import ModuleType
from typing import Any

from study.grading.cells import CodeCell, cells_of
from study.grading.report import Problem
from study.grading.worker.error_messages import explain, explain_syntax
from study.grading.worker.hints.syntax_trees import in_global_scope, parse_cell

# What still runs in a cell after an error. Anything else may rely on the step that failed.
_DEFINITIONS = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef | ast.Assign
# The names in a cell that cannot be parsed. These are compiled only when there is one.
_SEEMS_BOUND = r"(?m)^(?:(?:def|class)\s+(\w+)|(\w[\w, ]*)(?::[^=\n]+)?[-+*/]?[=＝](?!=))"
_SEEMS_IMPORTED = r"(?m)^(?:from \S+ )?import (.*)"


class NotebookRun:
    """Runs a notebook. A broken statement undefines its names, even those of earlier cells.

    So the last definition counts, and code that needs a broken cell meets a NameError.
    """

    def __init__(self, path: Path, names: dict[str, Any]) -> None:
        self._path, self._names = path, names
        self._flags = 0
        # For each name that was left undefined, the error that is to blame.
        self.lost: dict[str, Problem] = {}
        self.broken_cells: dict[int, None] = {}

    def run(self, cell: CodeCell) -> None:
        statements = self._parse(cell)
        if isinstance(statements, Problem):
            bound = " ".join(map("".join, re.findall(_SEEMS_BOUND, cell.code)))
            for name in re.findall(r"\w+", bound):
                self._lose(name, statements)
            imported = " ".join(re.findall(_SEEMS_IMPORTED, cell.code))
            self.lost |= dict.fromkeys(re.findall(r"\w+", imported), statements)
            self.broken_cells[cell.number] = None
            return
        problem = None
        for statement in statements:
            before = self._names.copy()
            try:
                defines = isinstance(statement, _DEFINITIONS | ast.AnnAssign)
                problem = problem or (None if defines else self._lost_input(statement))
                if defines or not problem:
                    self._execute(statement)
                    continue
            except (Exception, SystemExit) as error:
                problem = self.blame(error) or explain(error, self._path)
                self.broken_cells[cell.number] = None
            assert problem
            self._lose_names_of(statement, problem, before)

    def run_until_error(self, cells: list[CodeCell]) -> Problem | None:
        """Runs the cells as a program. Returns a syntax error, and raises any other."""
        for statements in map(self._parse, cells):
            if isinstance(statements, Problem):
                return statements
            for statement in statements:
                self._execute(statement)
        return None

    def blame(self, error: BaseException) -> Problem | None:
        """The earlier error that explains this one, if there is any."""
        return self.lost.get(error.name or "") if isinstance(error, NameError) else None

    def _lost_input(self, statement: ast.stmt) -> Problem | None:
        """A statement that lacks an input must not start: it may empty a file, then fail."""
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        lacking = (n.id for n in names if n.id not in own and n.id not in self._names)
        return next(filter(None, map(self.lost.get, lacking)), None)

    def _parse(self, cell: CodeCell) -> list[ast.stmt] | Problem:
        try:
            return parse_cell(cell)
        except SyntaxError as error:
            return explain_syntax(error, str(self._path), cell.offset + (error.lineno or 1))

    def _execute(self, statement: ast.stmt) -> None:
        tree = ast.Module([statement], [])
        code = compile(tree, str(self._path), "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        exec(code, self._names)

    def _lose_names_of(self, statement: ast.stmt, problem: Problem, before: dict[str, Any]) -> None:
        for node in in_global_scope(statement):
            match node:
                case ast.alias(name, other):
                    self.lost[other or name.partition(".")[0]] = problem
                case (
                    ast.FunctionDef(name)
                    | ast.ClassDef(name)
                    | ast.Name(name, ast.Store())
                    | ast.Subscript(ast.Name(name), _, ast.Store())
                    | ast.Attribute(ast.Name(name), _, ast.Store())
                ) if self._names.get(name) is before.get(name):
                    self._lose(name, problem)

    def _lose(self, name: str, problem: Problem) -> None:
        self.lost[name] = problem
        if not isinstance(self._names.get(name), ModuleType):
            self._names.pop(name, None)


def without_unreadable_scratch(code: str, path: Path) -> str:
    """Blanks each cell that has a syntax error and defines no function. No line moves."""
    lines = code.split("\n")
    for cell in cells_of(code, path):
        try:
            parse_cell(cell)
        except SyntaxError:
            if "def " not in cell.code:
                count = cell.code.count("\n") + 1
                lines[cell.offset : cell.offset + count] = [""] * count
    return "\n".join(lines)
