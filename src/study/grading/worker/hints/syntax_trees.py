"""The syntax of code that has run, and the part of it that raised an error."""

import ast
import linecache
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from types import TracebackType

from study.grading.cells import CodeCell, cells_of


def source_of(file: str) -> str:
    return "".join(linecache.getlines(file))


def parse_cell(cell: CodeCell) -> list[ast.stmt]:
    """The cell's statements, with the line numbers that they have in the assembled code."""
    return ast.increment_lineno(ast.parse(cell.code), cell.offset).body


def statements_of(file: str) -> list[ast.stmt]:
    """The file's top-level statements, without the cells that Python cannot read."""
    return _statements(source_of(file), file)


@lru_cache(maxsize=8)
def _statements(code: str, file: str) -> list[ast.stmt]:
    statements = []
    for cell in cells_of(code, Path(file)) or [CodeCell(0, 0, code)]:
        with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
            statements += parse_cell(cell)
    return statements


def nodes_around(file: str, line: int) -> list[ast.stmt | ast.expr]:
    """The statements and expressions that take up any of that line, the outermost first."""
    return [
        node
        for statement in statements_of(file)
        if statement.lineno <= line <= (statement.end_lineno or 0)
        for node in ast.walk(statement)
        if isinstance(node, ast.stmt | ast.expr) and node.lineno <= line <= (node.end_lineno or 0)
    ]


def failed_nodes(entry: TracebackType) -> list[ast.stmt | ast.expr]:
    """The operation at which a traceback's entry stopped, then the nodes that enclose it."""
    code = entry.tb_frame.f_code
    first, last, start, end = next(islice(code.co_positions(), entry.tb_lasti // 2, None))
    if first is None or start is None:
        return []
    return [
        node
        for node in reversed(nodes_around(code.co_filename, first))
        if (node.lineno, node.col_offset) <= (first, start)
        and (node.end_lineno, node.end_col_offset) >= (last, end)
    ]


def in_global_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The node and those within it, except where a name would not be a global."""
    yield node
    if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from in_global_scope(child)
