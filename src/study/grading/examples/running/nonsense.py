"""Watches a run for the lines that it reaches, and for signs that it works only by accident."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from study.grading.examples.running.parsed_note import called_name
from study.grading.examples.running.variants import Variant

_ELEMENTWISE: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_SPREADS_ON_PURPOSE = re.compile(r"(?i)keepdims|(?<!soft)max|min|mean|mu\b|sum|reshape")
_PRODUCT = re.compile(r"dot|matmul|@|\.T\b")

# The later rounds of a long loop show nothing new.
_MOST_WATCHED = 2000

# How much each sign adds to the doubt about the arguments.
SIGNS = {
    "a column and a row made a square": 6,
    "a slice asked for more than there is": 3,
    "a product of matrices got one number": 3,
    "a column was taken from a whole table": 2,
    "a singular matrix was inverted": 3,
    "the largest of one number was sought": 3,
    "zip left items over": 2,
    "an operation gave a nan": 2,
    "rows were paired with no other rows": 1.9,
    "a matrix of one number was inverted": 1.9,
    "a sum had only one term": 1.9,
}


class NonsenseWatch(Variant):
    def __init__(self) -> None:
        super().__init__()
        self.signs: set[str] = set()
        self.lines: set[int] = set()
        self._operations, self._has_summed = 0, False
        self._checks: dict[str, Callable[..., Any]] = {
            "zip": self._zipped,
            **dict.fromkeys(("inv", "pinv", "solve"), self._inverted),
            **dict.fromkeys(("argmax", "argmin"), self._searched),
        }

    @contextmanager
    def watching(self) -> Iterator[None]:
        self.signs.clear()
        self.lines.clear()
        self._operations, self._has_summed = 0, False
        with np.errstate(invalid="call", call=lambda *_: self.signs.add("an operation gave a nan")):
            yield

    def visit(self, node: ast.AST) -> Any:
        visited = super().visit(node)
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not isinstance(node, ast.stmt) or is_docstring or not node.col_offset:
            return visited
        return [ast.Expr(self.hook(self.lines.add, ast.Constant(node.lineno))), visited]

    @property
    def doubt(self) -> float:
        return sum(SIGNS[sign] for sign in self.signs)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        return self._watched(node, node.op, node.left, node.right)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        if len(node.ops) > 1:
            return node
        return self._watched(node, node.ops[0], node.left, node.comparators[0])

    def visit_Call(self, node: ast.Call) -> ast.expr:
        # People also wrap a product in a sum, to turn a 1 by 1 matrix into a number.
        is_sum = isinstance(node.func, ast.Attribute) and node.func.attr in ("sum", "mean", "norm")
        is_sum = is_sum and not _PRODUCT.search(ast.unparse(node))
        self.generic_visit(node)
        if is_sum:
            node.func = self.hook(lambda function: partial(self._summed, function), node.func)
        elif called_name(node) in ("multiply", "subtract") and len(node.args) == 2:
            return node if node.keywords else self.hook(self._applied, node.func, *node.args)
        elif check := self._checks.get(called_name(node)):
            node.func = self.hook(lambda function: partial(check, function), node.func)
        elif called_name(node) == "dot" and not node.keywords:
            return self.hook(self._multiplied, node.func, *node.args)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        parts = getattr(node.slice, "elts", [node.slice])
        for axis, part in enumerate(parts if isinstance(node.ctx, ast.Load) else ()):
            match part:
                case ast.Slice(None | ast.Constant(0), ast.Name() | ast.Attribute() as end):
                    node.value = self.hook(partial(self._sliced, axis), node.value, end)
                case ast.Slice(None | ast.Constant(0), ast.Constant() as end) if axis:
                    node.value = self.hook(partial(self._sliced, axis), node.value, end)
        return node

    def _watched(self, node: ast.expr, op: ast.AST, left: ast.expr, right: ast.expr) -> ast.expr:
        text = ast.unparse(node)
        if type(op) not in _ELEMENTWISE:
            return node
        if re.search(r"[\[ ](None|np\.newaxis)[,\]]|expand_dims", text):
            return self.hook(self._paired, node) if isinstance(op, ast.Sub) else node
        is_difference = isinstance(op, ast.Sub) and not _SPREADS_ON_PURPOSE.search(text)
        applied = partial(self._applied, _ELEMENTWISE[type(op)], is_difference=is_difference)
        return self.hook(applied, self.visit(left), self.visit(right))

    def _applied(
        self, function: Callable[[Any, Any], Any], one: Any, other: Any, is_difference: bool = False
    ) -> Any:
        result = function(one, other)
        self._operations += 1
        if self._operations > _MOST_WATCHED:
            return result
        is_elementwise = type(result) is np.ndarray or function in (operator.sub, np.multiply)
        shape: Any = getattr(result, "shape", ()) if is_elementwise else ()
        if len(shape) == 2 and min(shape) > 1:
            if {np.size(one), np.size(other)} == set(shape):
                self.signs.add("a column and a row made a square")
            elif is_difference and (shape[0], 1) in (np.shape(one), np.shape(other)):
                self.signs.add("a column was taken from a whole table")
        return result

    def _paired(self, result: Any) -> Any:
        shape: Any = getattr(result, "shape", ())
        if len(shape) == 3 and (1 in shape or shape[1] == shape[2]):
            self.signs.add("rows were paired with no other rows")
        return result

    def _searched(self, function: Callable[..., Any], *items: Any, **options: Any) -> Any:
        if items and isinstance(items[0], float):
            self.signs.add("the largest of one number was sought")
        return function(*items, **options)

    def _multiplied(self, dot: Callable[..., Any], *factors: Any) -> Any:
        if any(isinstance(each, int | float) for each in factors):
            self.signs.add("a product of matrices got one number")
        return dot(*factors)

    def _summed(self, function: Callable[..., Any], *items: Any, **options: Any) -> Any:
        result, owner = function(*items, **options), getattr(function, "__self__", None)
        terms = owner if isinstance(owner, np.ndarray) or not items else items[0]
        # Only the first counts, since a later one may be over a small group, such as a leaf.
        if getattr(terms, "size", 0) == getattr(result, "size", 1) and not self._has_summed:
            self.signs.add("a sum had only one term")
        self._has_summed = True
        return result

    def _zipped(self, function: Callable[..., Any], *items: Any, **options: Any) -> Any:
        lengths = [len(each) for each in items if isinstance(each, Sized)]
        # One item is left over on purpose where neighbours are paired.
        if lengths and max(lengths) - min(lengths) > 1:
            self.signs.add("zip left items over")
        return function(*items, **options)

    def _inverted(self, function: Callable[..., Any], *items: Any, **options: Any) -> Any:
        inverse = function(*items, **options)
        if items and np.size(items[0]) == 1:
            self.signs.add("a matrix of one number was inverted")
        elif items and abs(np.asarray(inverse)).max() * abs(np.asarray(items[0])).max() > 1e10:
            self.signs.add("a singular matrix was inverted")
        return inverse

    def _sliced(self, axis: int, whole: Any, end: Any) -> Any:
        shape: Any = (len(whole),) if isinstance(whole, list) else getattr(whole, "shape", ())
        if isinstance(end, int | np.integer) and axis < len(shape) and end > shape[axis]:
            self.signs.add("a slice asked for more than there is")
        return whole
