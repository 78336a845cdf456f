"""Versions of a note's code that are as right as it is. Where they differ, so may a rewrite."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np

from study.grading.examples.running.parsed_note import called_name
from study.grading.mutation.splicing import parse
from study.grading.mutation.variables import assigned

_PICKS_A_PLACE = {"argmax", "argmin", "argsort", "argpartition", "idxmax", "idxmin", "most_common"}
_PICKS_BY_KEY = {"max", "min", "sorted", "sort", "nsmallest", "nlargest"}
_MODULES = re.compile(r"np|numpy")
_TILT = 1e-9


class Variant(ast.NodeTransformer):
    """Rewrites code to call the hooks in `names`."""

    # Where it differs from the notes, a rewrite may be anywhere near the two.
    is_a_matter_of_degree = False

    def __init__(self) -> None:
        self.names: dict[str, Any] = {}

    def apply(self, code: str) -> ast.Module | None:
        """None if the code has nothing that this variant would change."""
        tree = ast.fix_missing_locations(self.visit(parse(code)))
        return tree if self.names else None

    def hook(self, function: Callable[..., Any], *arguments: ast.expr) -> ast.expr:
        self.names[name := f"_hook{len(self.names)}"] = function
        return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


class OtherTies(Variant):
    """Settles each tie, and each near tie, for the first or for the last of the candidates."""

    def __init__(self, sign: int) -> None:
        super().__init__()
        self._sign = sign

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name, owner = called_name(node), getattr(node.func, "value", None)
        if name in _PICKS_A_PLACE and owner and not _MODULES.fullmatch(ast.unparse(owner)):
            node.func.value = self.hook(self._tilted, owner)  # type: ignore[attr-defined]
        elif name in _PICKS_A_PLACE and node.args:
            node.args[0] = self.hook(self._tilted, node.args[0])
        elif name in _PICKS_BY_KEY:
            for keyword in node.keywords:
                if keyword.arg == "key":
                    keyword.value = self.hook(self._tilted_key, keyword.value)
        elif name == "set" and self._sign > 0:
            node.func = self.hook(lambda: _Backwards)
        return node

    def visit_If(self, node: ast.If) -> ast.If:
        """As in `if gain > best: best = gain`."""
        self.generic_visit(node)
        kept = {name for statement in node.body for name in assigned(statement)}
        for test in ast.walk(node.test):
            match test:
                case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
                    if {ast.unparse(left), ast.unparse(right).partition("[")[0]} & kept:
                        test.left = self.hook(lambda value: self._nudged(value, 1), left)
        return node

    def _nudged(self, value: Any, steps: Any) -> Any:
        try:
            return value + self._sign * _TILT * steps * (abs(value) + 1e-6)
        except TypeError:
            return value

    def _tilted(self, values: Any) -> Any:
        if isinstance(values, Counter):
            return Counter({k: self._nudged(v, at) for at, (k, v) in enumerate(values.items())})
        values = values if hasattr(values, "shape") else np.asarray(values)
        return self._nudged(values * 1.0, np.indices(values.shape).sum(0))

    def _tilted_key(self, key: Callable[[Any], Any]) -> Callable[[Any], Any]:
        places = count()
        return lambda item: self._nudged(key(item), next(places))


class _Backwards(set[Any]):
    def __iter__(self) -> Iterator[Any]:
        return iter([*super().__iter__()][::-1])


class OtherEigenvectors(Variant):
    """Flips every other vector, and reverses the order where the library promises none."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = called_name(node)
        return (
            self.hook(lambda found: _flipped(name, found), node)
            if name in ("eig", "eigh", "svd")
            else node
        )


def _flipped(name: str, found: Any) -> Any:
    def flip(vectors: Any) -> Any:
        return np.multiply(vectors, -((-1) ** np.arange(vectors.shape[1])))

    if not isinstance(found, tuple):
        return found
    if name == "svd":
        return flip(found[0]), found[1], flip(found[2].T).T
    order = slice(None, None, -1 if name == "eig" else 1)
    return found[0][order], flip(found[1])[:, order]


class OtherSolution(Variant):
    """Gives another result where a pseudo-inverse or least squares has many to choose from.
    A plain inverse, which is as right elsewhere, would too."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if called_name(node) in ("pinv", "lstsq") and node.args:
            node.args[0] = self.hook(_of_full_rank, node.args[0])
        return node


def _of_full_rank(matrix: Any) -> Any:
    is_singular = np.linalg.matrix_rank(matrix) < np.shape(matrix)[-1]
    return matrix + np.eye(*np.shape(matrix)) if is_singular else matrix


class NoRounding(Variant):
    """Rounds nothing to a number of digits, and makes each epsilon far smaller."""

    is_a_matter_of_degree = True

    def visit_arguments(self, node: ast.arguments) -> ast.arguments:
        for at, default in enumerate(node.defaults):
            node.defaults[at] = self.visit(default) if _is_tiny(default, 1e-7) else default
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return self.hook(lambda tiny: tiny / 100, node) if _is_tiny(node, 1e-5) else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        given = [*node.args, *(keyword.value for keyword in node.keywords)]
        owner = getattr(node.func, "value", None)
        if owner and not _MODULES.fullmatch(ast.unparse(owner)):
            given.insert(0, owner)
        if called_name(node) in ("round", "around") and len(given) == 2:
            return self.hook(lambda value: value, given[0])
        return node


def _is_tiny(node: ast.expr, limit: float) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is float and 0 < node.value <= limit


def nudged(value: Any, sign: int) -> Any:
    """The argument with its last digits changed. Whole numbers stay, and equal ones stay equal."""
    if isinstance(value, list):
        return [nudged(each, sign) for each in value]
    if isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f"):
        change = np.where(value == np.round(value), 0, sign * 1e-11 * (1.5 + np.sin(1e4 * value)))
        moved = value + np.multiply(value, change)
        return float(moved) if isinstance(value, float) else moved
    return value
