"""Parsed code, and edits that replace one stretch of its text and keep the rest as it was typed."""

import ast
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

Located = ast.expr | ast.stmt | ast.keyword | ast.arg
# What to write in place of a node, and how unlikely that is: see `Edit.cost`.
Rewrite = tuple[float, str]

_NOT_INSIDE = ast.stmt | ast.expr_context | ast.operator
_ATOMS = ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.List | ast.ListComp


class Edit(Struct, frozen=True):
    """Replaces code[start:end] with the text."""

    start: int
    end: int
    text: str
    # The line that it is about, from 1.
    line: int
    # About 1 to make or undo an everyday slip, such as + for -, and up to 5 for a far-fetched one.
    cost: float

    def apply(self, code: str) -> str:
        return code[: self.start] + self.text + code[self.end :]

    def tidied(self, code: str) -> "Edit":
        """The same edit without needless brackets, for people to read."""
        meaning = ast.dump(parse(self.apply(code)))
        opened = []
        for at, character in enumerate(self.text):
            if character == "(":
                opened.append(at)
            elif character == ")" and opened:
                left, text = opened.pop(), self.text
                shorter = replace(self, text=text[:left] + text[left + 1 : at] + text[at + 1 :])
                with suppress(SyntaxError):
                    if ast.dump(parse(shorter.apply(code))) == meaning:
                        return shorter.tidied(code)
        return self


class ParsedCode:
    def __init__(self, code: str) -> None:
        """The code's lines end in \\n. Raises SyntaxError."""
        self.code = code
        self.tree = parse(code)
        self.lines = code.split("\n")
        # Where each line starts in the code.
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.statements = list(statements(self.tree))
        imports = (node for node, _ in self.statements if isinstance(node, ast.Import))
        names = (alias.asname or alias.name for node in imports for alias in node.names)
        self._modules = {"np", *(name.partition(".")[0] for name in names)}
        self._is_ascii = code.isascii()

    def span(self, node: Located) -> tuple[int, int]:
        return (
            self._offset(node.lineno, node.col_offset),
            self._offset(node.end_lineno or 0, node.end_col_offset or 0),
        )

    def text(self, node: Located) -> str:
        start, end = self.span(node)
        return self.code[start:end]

    def operand(self, node: ast.expr) -> str:
        """Its text, in brackets unless it can stand beside any operator as it is."""
        return self.text(node) if isinstance(node, _ATOMS) else f"({self.text(node)})"

    def sites(self, statement: ast.stmt) -> Iterator[ast.expr]:
        """Its expressions that are worth editing: all but `self` and the names of modules."""
        for node in expressions(statement):
            is_name, text = isinstance(node, ast.Name | ast.Attribute), self.text(node)
            if text != "self" and not (is_name and text.partition(".")[0] in self._modules):
                yield node

    def edit(self, node: Located, text: str, cost: float) -> Edit:
        return Edit(*self.span(node), text, node.lineno, cost)

    def joint_edit(self, texts: Mapping[ast.expr, str], cost: float) -> Edit:
        """One edit that replaces several nodes, none of them inside another."""
        nodes = sorted(texts, key=self.span)
        start = at = self.span(nodes[0])[0]
        text = ""
        for node in nodes:
            first, last = self.span(node)
            text, at = text + self.code[at:first] + texts[node], last
        return Edit(start, at, text, nodes[0].lineno, cost)

    def _offset(self, line: int, column: int) -> int:
        # The tree counts columns in UTF-8 bytes.
        if not self._is_ascii:
            column = len(self.lines[line - 1].encode()[:column].decode())
        return self.starts[line - 1] + column


def parse(code: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code)


def statements(node: ast.AST, owner: ast.AST | None = None) -> Iterator[tuple[ast.stmt, ast.AST]]:
    """Every statement inside the node, in order, with the function or module that it runs in."""
    owner = node if owner is None or isinstance(node, ast.FunctionDef) else owner
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child, owner
        if not isinstance(child, ast.expr):
            yield from statements(child, owner)


@lru_cache(maxsize=4096)
def expressions(node: ast.AST) -> tuple[ast.expr, ...]:
    """The values that a statement itself computes, outermost first.

    Leaves out its body, annotations, messages and the names of the functions that it calls.
    """
    if isinstance(node, ast.JoinedStr | ast.Raise | ast.pattern) or _is_print(node):
        return ()
    found: list[ast.expr] = []
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list", "bases", "msg"):
            continue
        for child in value if isinstance(value, list) else [value]:
            if not isinstance(child, ast.AST) or isinstance(child, _NOT_INSIDE):
                continue
            if isinstance(child, ast.expr) and field != "func" and _is_value(child):
                found.append(child)
            if not isinstance(child, ast.Name | ast.Constant):
                found += expressions(child)
    return tuple(found)


def variable(node: ast.AST) -> str | None:
    """The name of `x` or of `self.x`."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name("self"), name):
            return f"self.{name}"
    return None


def _is_print(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and variable(node.func) == "print"


def _is_value(node: ast.expr) -> bool:
    match node:
        case ast.Slice() | ast.Starred() | ast.JoinedStr() | ast.Constant(str()):
            return False
        case ast.Tuple(items) if any(isinstance(item, ast.Slice) for item in items):
            return False
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and not _is_print(node)
