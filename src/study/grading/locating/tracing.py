"""The values that a program computes on one call, and telling equal values by a short key."""

import ast
import math
import re
import sys
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from functools import cache, cached_property
from traceback import walk_stack
from typing import Any

import numpy as np

from study.grading.api.calls import Array
from study.grading.locating.experiments import Bench, Case, short_range
from study.grading.locating.history import STEERING, History
from study.grading.locating.program import FILE_NAME, Program
from study.grading.mutation.splicing import expressions, parse, statements, variable
from study.grading.mutation.variables import assigned, needs, reads

Key = tuple[tuple[int, ...], str]

# Of each expression. Later rounds of a loop add little.
_MOST_VALUES = 12
_SECONDS = 0.1
_ANYWHERE: dict[str, Any] = {"lineno": 1, "col_offset": 0}
_WEIGHTS = np.random.default_rng(0).uniform(1, 2, 4096)


def as_numbers(value: object) -> Array | None:
    is_table = type(value).__name__ in ("Series", "DataFrame")
    if is_table or isinstance(value, np.ndarray | np.generic | float | int | list | tuple):
        with suppress(ValueError, TypeError, OverflowError):
            # NumPy would turn a None into a nan.
            has_none = isinstance(value, list | tuple) and any(item is None for item in value)
            if getattr(value, "size", 0) <= _WEIGHTS.size and not has_none:
                numbers = np.array(value, dtype=float)
                return numbers if numbers.size <= _WEIGHTS.size else None
    return None


def _held_by(value: object) -> list[Array]:
    """The numbers directly inside a dictionary or an object, such as a tree's node."""
    fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return [numbers for numbers in map(as_numbers, fields.values()) if numbers is not None]


def key_of(value: Array) -> Key:
    """The same for arrays that differ only by rounding errors."""
    total = float(value.ravel().dot(_WEIGHTS[: value.size]))
    if not math.isfinite(total):
        total = float(np.nan_to_num(value.ravel(), True, 7.1, 7.2, 7.3).dot(_WEIGHTS[: value.size]))
    return value.shape, f"{round(total, 11) + 0:.7g}"


def loose_keys(value: Array) -> set[Key]:
    """These overlap for a vector and a column, and for a matrix and its transpose."""
    return {key_of(value), key_of(value.squeeze()), key_of(value.squeeze().T)}


def factor_between(got: Array, right: Array) -> float | None:
    """The k for which got = k * right, if there is one that can hardly be chance."""
    ratio = float(np.vdot(got, right) / np.vdot(right, right))
    if not 1e-6 < abs(ratio) < 1e6 or abs(got - ratio * right).max() > 1e-8 * abs(got).max():
        return None
    # Any two numbers are in some ratio, so for them it must be a whole one.
    times = max(abs(ratio), 1 / abs(ratio))
    return ratio if got.size > 1 or abs(times - round(times)) < 1e-8 else None


class Trace:
    """Runs a program on a case, and keeps the first values of every expression and variable."""

    def __init__(self, bench: Bench, program: Program, case: Case, whole: bool = False) -> None:
        """Long loops are cut short, unless the `whole` call is to be watched for `blow_up`."""
        # By the place of the expression in the code.
        self.values: dict[tuple[int, int], list[Array]] = defaultdict(list)
        # By the line of a statement: each variable that it sets, or "" for what it returns.
        self.outputs: dict[int, list[tuple[str, Array]]] = defaultdict(list)
        # Both of those in the order of time, each with its line and whether it is an output.
        self.events: list[tuple[int, Array, bool]] = []
        # By the line of a statement: the lines that return to it.
        self.returns: dict[int, set[int]] = defaultdict(set)
        # How often each statement was started.
        self.runs: Counter[int] = Counter()
        # The variables as they stood before each of its first runs.
        self.snapshots: dict[int, list[dict[str, Any]]] = defaultdict(list)
        self.history = History()
        self._nodes = program.expressions_by_span
        self._shapes: dict[str, tuple[int, ...]] = {}
        # The line, variable and value where an inf or a nan arose that was not dealt with.
        self.blow_up: tuple[int, str, Array] | None = None
        # The first line to give floats of less than full precision, and their type.
        self.narrowed: tuple[int, str] | None = None
        # The first line to make a second name for an array that is then written into, and both.
        self.shared: tuple[int, str, str] | None = None
        self._views: dict[str, tuple[int, str, str]] = {}
        self.settings = list(bench.settings(case))
        self._program, self._is_whole, self._is_over = program, whole, False
        probed = compile(_with_probes(program), FILE_NAME, "exec", dont_inherit=True)
        probes = {"__start__": self._start, "__value__": self._value, "__output__": self._output}
        bench.run(
            [probed], case, _SECONDS, range=range if whole else short_range(math.inf), **probes
        )
        # The snapshots hold the probed functions, which screening goes on calling.
        self._is_over = True

    def shapes(self, line: int) -> dict[str, tuple[int, ...]]:
        """Of expressions, by their text. A name has the shape that it has on that line."""
        here = (pair for snapshot in self.snapshots.get(line, ()) for pair in snapshot.items())
        return self._shapes | {name: v.shape for name, v in here if isinstance(v, np.ndarray)}

    @cached_property
    def keys(self) -> set[Key]:
        return {key_of(value) for _, value, _ in self.events}

    def output_keys(self, line: int) -> set[Key]:
        return {key_of(value) for _, value in self.outputs.get(line, ())}

    @cache  # noqa: B019
    def variables(self, statement: ast.stmt) -> list[tuple[str, str, set[Key]]]:
        """The variables that it reads or sets, each with a way to write it and the values of that.

        A column or a matrix is also written as the vector or the transpose that others might use.
        """
        held = [(name, [value]) for name, value in self.outputs.get(statement.lineno, ())]
        for node in expressions(statement):
            if name := variable(node):
                held.append((name, self.values.get(self._program.span(node), [])))
        found = [(name, name, {*map(key_of, values)}) for name, values in held]
        for name, values in held:
            if values and values[0].ndim == 2:
                form = f"np.ravel({name})" if 1 in values[0].shape else f"{name}.T"
                found.append((name, form, {key_of(value.squeeze().T) for value in values}))
        return found

    @cache  # noqa: B019
    def sources(self, line: int) -> list[int]:
        """The lines that set the variables which that one uses, or return a value to it."""
        statement, owner = self._program.statement_at(line)
        names = needs(statement)
        return sorted(self.returns[line] & self.outputs.keys()) + [
            at
            for other, home in reversed(self._program.statements)
            if (at := other.lineno) in self.outputs or self._makes_object(other)
            for name in names.intersection(assigned(other))
            if "." in name or (home is owner and (at < line or self.runs[at] > 1))
        ]

    def behind(self, line: int) -> list[int]:
        """All the lines that its value depends on, the nearest first."""
        lines = [line]
        for reader in lines:
            lines += [
                source for source in dict.fromkeys(self.sources(reader)) if source not in lines
            ]
        return lines[1:]

    def distances(self, lines: Iterable[int]) -> dict[int, int]:
        """In hops from those lines, with or against the flow of data, or into or out of a block."""
        links = {(line, source) for line in self.runs for source in self.sources(line)}
        for statement, _ in self._program.statements:
            if isinstance(statement, STEERING):
                links |= {
                    (statement.lineno, each.lineno) for each in getattr(statement, "body", ())
                }
        found = dict.fromkeys(lines, 0)
        for line in (waiting := list(found)):
            for other in sorted(at for link in links if line in link for at in link):
                if other not in found:
                    found[other] = found[line] + 1
                    waiting.append(other)
        return found

    def _makes_object(self, statement: ast.stmt) -> bool:
        """Whether it ran and named what a call gave, such as a tree or a fitted predictor."""
        is_call = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Call)
        return is_call and statement.lineno in self.runs

    def _start(self, line: int) -> None:
        if self._is_over:
            return
        self.runs[line] += 1
        if self.runs[line] <= _MOST_VALUES:
            self.history.start(sys._getframe(1), self._program.statement_at(line)[0])
        if self.runs[line] <= 3:
            frame = sys._getframe(1)
            own = {} if frame.f_locals is frame.f_globals else frame.f_locals
            with suppress(Exception):
                copies = deepcopy(dict(own))
                self.snapshots[line].append(frame.f_globals | copies)
                # An edit that writes into an array would spoil the snapshot for the next.
                for value in copies.values():
                    if isinstance(value, np.ndarray):
                        value.flags.writeable = False

    def _value(self, start: int, end: int, value: object) -> object:
        if self._is_over:
            return value
        seen = self.values[start, end]
        if len(seen) < _MOST_VALUES and (numbers := as_numbers(value)) is not None:
            seen.append(numbers)
            line, node = self._nodes[start, end]
            self.history.note_value(sys._getframe(1), line, node, numbers)
            self.events.append((bisect(self._program.starts, start), numbers, False))
            self._shapes.setdefault(self._program.code[start:end], numbers.shape)
        return value

    def _output(self, line: int, name: str, value: object) -> object:
        if self._is_over or (self.runs[line] > _MOST_VALUES and not self._is_whole):
            return value
        parts = map(as_numbers, value if isinstance(value, tuple) else [value])
        arrays = [numbers for numbers in parts if numbers is not None]
        self.history.note_outputs(sys._getframe(1), line, arrays or _held_by(value))
        if self._is_whole:
            self._watch(line, name, [array for array in arrays if not np.isfinite(array).all()])
        elif arrays:
            self.outputs[line] += [(name, array) for array in arrays]
            self.events += [(line, array, True) for array in arrays]
            self._shapes.setdefault(name, arrays[0].shape)
            if isinstance(value, np.ndarray):
                self._note_storage(line, name, value, sys._getframe(1).f_locals)
        if not name:
            for frame, at in walk_stack(sys._getframe(2)):
                if frame.f_code.co_filename == FILE_NAME:
                    caller = self._program.statement_at(at)[0].lineno
                    self.returns[caller].add(line)
                    self.history.note_return(sys._getframe(1), line, frame, caller)
                    break
        return value

    def _note_storage(self, line: int, name: str, array: Array, names: dict[str, Any]) -> None:
        if array.dtype.kind == "f" and array.itemsize < 8:
            self.narrowed = self.narrowed or (line, array.dtype.name)
        statement, _ = self._program.statement_at(line)
        targets = getattr(statement, "targets", ())
        if isinstance(statement, ast.AugAssign) or ast.Subscript in map(type, targets):
            self.shared = self.shared or self._views.get(name)
            return
        self._views.pop(name, None)
        for other in sorted(reads(statement) - {name}):
            if isinstance(base := names.get(other), np.ndarray) and np.shares_memory(array, base):
                self._views[name] = line, name, other

    def _watch(self, line: int, name: str, broken: list[Array]) -> None:
        if not self.blow_up:
            if broken and not re.search(r"\b(inf|nan)\b", self._program.lines[line - 1]):
                self.blow_up = line, name, broken[0]
        elif not broken and self.blow_up[1] in reads(self._program.statement_at(line)[0]):
            self.blow_up = None


def _with_probes(program: Program) -> ast.Module:
    tree = parse(program.code)
    watched = {node for statement, _ in statements(tree) for node in expressions(statement)}

    def probe(method: str, *arguments: ast.expr | int | str) -> ast.expr:
        parts = [a if isinstance(a, ast.expr) else ast.Constant(a, **_ANYWHERE) for a in arguments]
        return ast.Call(ast.Name(f"__{method}__", ast.Load(), **_ANYWHERE), parts, [], **_ANYWHERE)

    class Probes(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            if isinstance(node, ast.expr) and node in watched:
                span = program.span(node)
                self.generic_visit(node)
                return probe("value", *span, node)
            if not isinstance(node, ast.stmt) or isinstance(node, ast.ImportFrom):
                return self.generic_visit(node)
            names = [] if isinstance(node, ast.For) else assigned(node)
            self.generic_visit(node)
            if isinstance(node, ast.Return) and node.value:
                node.value = probe("output", node.lineno, "", node.value)
            after = [
                ast.Expr(
                    probe("output", node.lineno, name, ast.parse(name, mode="eval").body),
                    **_ANYWHERE,
                )
                for name in names
            ]
            return [ast.Expr(probe("start", node.lineno), **_ANYWHERE), node, *after]

    Probes().generic_visit(tree)
    return tree
