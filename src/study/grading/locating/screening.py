"""Judging an edit by the value of its own line alone, which is far quicker than a whole call."""

import ast
import time
from enum import Enum, auto

import numpy as np

from study.grading.locating.containment import time_limit
from study.grading.locating.tracing import as_numbers, key_of
from study.grading.locating.versions import Version
from study.grading.mutation.splicing import Edit, expressions

# A line that takes longer is no quicker to try alone.
_QUICK = 0.001


class Effect(Enum):
    UNKNOWN = auto()
    RAISES = auto()
    # The value that the line has already, or that an earlier edit gave it.
    NOTHING_NEW = auto()
    OTHER_SHAPE = auto()
    OTHER_VALUE = auto()
    # A value of the reference that the solution lacks.
    WANTED_VALUE = auto()


class Screen:
    """Evaluates edits of one statement with the variables as they stood before it ran."""

    def __init__(self, version: Version, line: int) -> None:
        program = version.program
        # Edits that agree on random data are as good as the same. On a special case they are not.
        self._is_typical = version.case.stage == "random"
        self._code = program.code
        self._snapshots = version.trace.snapshots.get(line, [])
        self._wanted = version.lacking
        statement, _ = program.statement_at(line)
        parts = list(expressions(statement))
        # These hold several values, or act in place of giving one.
        if isinstance(statement, ast.Expr) or isinstance(getattr(statement, "value", 0), ast.Tuple):
            parts = [part for part in parts if part is not getattr(statement, "value", None)]
        # The outermost parts by their spans, each with its shape and the values it has had.
        self._parts: dict[tuple[int, int], tuple[object, set[object]]] = {}
        inside: set[ast.expr] = set()
        for part in parts:
            if part not in inside and self._snapshots:
                inside.update(expressions(part))
                start = time.thread_time()
                values = self._evaluate(program.text(part))
                writes = isinstance(values, ValueError) and "read-only" in str(values)
                if time.thread_time() - start < _QUICK and not writes:
                    self._parts[program.span(part)] = _shape(values), {self._exactly(values)}

    def effect(self, edit: Edit) -> Effect:
        span = next((s for s in self._parts if s[0] <= edit.start < edit.end <= s[1]), None)
        if span is None:
            return Effect.UNKNOWN
        shape, seen = self._parts[span]
        code = self._code
        values = self._evaluate(code[span[0] : edit.start] + edit.text + code[edit.end : span[1]])
        if isinstance(values, BaseException):
            # A snapshot lacks the variables of an enclosing function that the line does not use.
            return Effect.UNKNOWN if isinstance(values, NameError) else Effect.RAISES
        if (exact := self._exactly(values)) is None:
            return Effect.UNKNOWN
        if exact in seen:
            # A condition that gives the same answer twice may well differ the next time.
            return Effect.UNKNOWN if isinstance(values[0], bool | np.bool) else Effect.NOTHING_NEW
        if self._is_typical:
            seen.add(exact)
        for numbers in map(as_numbers, values):
            if numbers is not None and key_of(numbers) in self._wanted:
                return Effect.WANTED_VALUE
        return Effect.OTHER_VALUE if shape in (None, _shape(values)) else Effect.OTHER_SHAPE

    def _evaluate(self, text: str) -> list[object] | BaseException:
        try:
            with time_limit(0.016):
                compiled = compile(f"({text})", "<line>", "eval")
                return [eval(compiled, snapshot) for snapshot in self._snapshots]
        except BaseException as error:
            return error

    def _exactly(self, values: list[object] | BaseException) -> object:
        """Equal for values that are alike to the last bit. None if they are not numbers."""
        if isinstance(values, BaseException):
            return None
        exact = []
        for value, snapshot in zip(values, self._snapshots, strict=True):
            if (numbers := as_numbers(value)) is None:
                return None
            is_shared = numbers.ndim and any(value is other for other in snapshot.values())
            kind = type(value), getattr(value, "dtype", None), is_shared
            exact.append((kind, numbers.shape, numbers.tobytes()))
        return tuple(exact)


def _shape(values: list[object] | BaseException) -> object:
    numbers = None if isinstance(values, BaseException) else as_numbers(values[0])
    return None if numbers is None else numbers.shape
