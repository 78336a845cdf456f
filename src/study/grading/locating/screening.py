"""Quick ways to judge an edit: by the value of its own line, and by how near the results come."""

import ast
import math
import time
from enum import Enum, auto
from functools import cache, cached_property
from typing import Any

import numpy as np

from study.grading.api.calls import Array, Call
from study.grading.locating.containment import time_limit
from study.grading.locating.experiments import Compiled, short_range
from study.grading.locating.tracing import Trace, as_numbers, factor_between, key_of
from study.grading.locating.versions import Version
from study.grading.mutation.rewrites import SYMBOLS
from study.grading.mutation.splicing import Edit, expressions
from study.grading.mutation.variables import reads

# A line that takes longer is no quicker to try alone.
_QUICK = 0.001
_PLAIN = 2.2
_DEAREST = 3.3
_SHORTLIST = 12


class Effect(Enum):
    UNKNOWN = auto()
    RAISES = auto()
    # The value that the line has already, or that an earlier edit gave it.
    NOTHING_NEW = auto()
    OTHER_VALUE = auto()
    # It has an inf or a nan, or another shape, where the solution shows no need for either.
    ODD_VALUE = auto()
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
        statement, owner = program.statement_at(line)
        self._is_recursive = getattr(owner, "name", None) in reads(statement)
        self._update = None
        if isinstance(statement, ast.AugAssign) and (symbol := SYMBOLS.get(type(statement.op))):
            self._update = (
                program.span(statement.value),
                f"{program.text(statement.target)} {symbol}",
            )
        parts = list(expressions(statement))
        # These hold several values, or act in place of giving one.
        if isinstance(statement, ast.Expr) or isinstance(getattr(statement, "value", 0), ast.Tuple):
            parts = [part for part in parts if part is not getattr(statement, "value", None)]
        # The outermost parts by their spans, each with the values it has had.
        self._parts: dict[tuple[int, int], set[object]] = {}
        # Their first values, if the results are finite and of the right shapes.
        self._usual: dict[tuple[int, int], Array | None] = {}
        is_formed = max(version.case.gaps(version.call)) < np.inf
        inside: set[ast.expr] = set()
        for part in parts:
            if part not in inside and self._snapshots:
                inside.update(expressions(part))
                start = time.thread_time()
                values = _evaluate(program.text(part), self._snapshots)
                writes = isinstance(values, ValueError) and "read-only" in str(values)
                if time.thread_time() - start < _QUICK and not writes:
                    self._parts[program.span(part)] = {self._exactly(values)}
                    if is_formed and isinstance(values, list):
                        self._usual[program.span(part)] = as_numbers(values[0])

    def effect(self, edit: Edit) -> Effect:
        span = next((s for s in self._parts if s[0] <= edit.start < edit.end <= s[1]), None)
        if span is None:
            return Effect.UNKNOWN
        seen, code = self._parts[span], self._code
        text = code[span[0] : edit.start] + edit.text + code[edit.end : span[1]]
        values = _evaluate(text, self._snapshots)
        if isinstance(values, BaseException):
            # A snapshot lacks the variables of an enclosing function that the line does not use.
            return Effect.UNKNOWN if isinstance(values, NameError) else Effect.RAISES
        if (exact := self._exactly(values)) is None:
            return Effect.UNKNOWN
        if exact in seen:
            # A condition, or a recursive call, that agrees so far may well differ the next time.
            may_differ = isinstance(values[0], bool | np.bool) or self._is_recursive
            return Effect.UNKNOWN if may_differ else Effect.NOTHING_NEW
        arrays = [numbers for numbers in map(as_numbers, values) if numbers is not None]
        # Edits that pick the same rows here may well pick others elsewhere.
        if self._is_typical and (edit.cost > _PLAIN or any((each % 1).any() for each in arrays)):
            seen.add(exact)
        # What counts in an update such as += is also the value that it leaves.
        if self._update and span == self._update[0]:
            left = _evaluate(f"{self._update[1]} ({text})", self._snapshots[:1])
            arrays += (
                []
                if isinstance(left, BaseException)
                else [n for n in map(as_numbers, left) if n is not None]
            )
        for numbers in arrays:
            if {*map(key_of, (numbers, numbers.squeeze()))} & self._wanted:
                return Effect.WANTED_VALUE
        old = self._usual.get(span)
        if old is not None and (old.shape != arrays[0].shape or not np.isfinite(arrays[0]).all()):
            return Effect.ODD_VALUE
        return Effect.OTHER_VALUE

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


def _evaluate(text: str, snapshots: list[dict[str, Any]]) -> list[object] | BaseException:
    try:
        with time_limit(0.016):
            compiled = compile(f"({text})", "<line>", "eval")
            return [eval(compiled, snapshot) for snapshot in snapshots]
    except BaseException as error:
        return error


class Leads:
    """The edits of one version that may be half of a mend."""

    def __init__(self, version: Version) -> None:
        self._version, self._case = version, version.case
        self._own = self._form(version.call)
        # The best edit for each different outcome.
        self._leads: dict[object, tuple[tuple[float, int], Edit, float]] = {}
        self._followed = {outcome(version.call)}
        self._nearest: list[float] = []

    def note(self, edit: Edit, made: Call, reaches_reference: bool) -> None:
        promise = self._form(made) - self._own
        if edit.cost <= _DEAREST and promise + reaches_reference >= 1:
            rank = promise + reaches_reference - edit.cost, edit.line
            key = outcome(made)
            if key not in self._leads or rank > self._leads[key][0]:
                self._leads[key] = rank, edit, promise

    def take_best(self) -> Edit | None:
        """Of the likeliest few, the one that brings in most of the reference's values."""
        fresh = sorted(self._leads.keys() - self._followed, key=lambda key: self._leads[key][0])
        merits = {}
        for key in reversed(fresh[-_SHORTLIST:]):
            _, edit, promise = self._leads[key]
            if (evidence := promise + self._reached(edit) - self._reached(None)) >= 1:
                merits[key] = evidence - edit.cost
            else:
                self._followed.add(key)
        if not merits:
            return self.take_best() if fresh else None
        self._followed.add(best := max(merits, key=merits.__getitem__))
        return self._leads[best][1]

    @cache  # noqa: B019
    def _reached(self, edit: Edit | None) -> float:
        """Points for the lines whose first value is one of the reference's."""
        version, trace = self._version, self._version.trace
        if edit:
            trace = Trace(version.bench, version.program.edited(edit), self._case)
        firsts = {key_of(value): value for (_, value), *_ in trace.outputs.values()}
        # Whole numbers, such as counts, are met by chance.
        return sum(version.reference.has(v) for v in firsts.values() if v.ndim or v % 1)

    def is_worth_a_call(self, compiled: Compiled) -> bool:
        """For a slow optimiser: whether a few of its rounds come nearer than most edits' did."""
        if self._hurried_own is None:
            return True
        gap = min(self._case.gaps(self._hurried(compiled)))
        if gap <= self._case.tolerance:
            return True
        if gap >= 0.95 * self._hurried_own or gap in self._nearest:
            return False
        self._nearest = sorted([*self._nearest, gap])[:4]
        return gap in self._nearest

    @cached_property
    def _hurried_own(self) -> float | None:
        """How near the unedited version comes in a hurry. None if there is no call for hurry."""
        version = self._version
        if version.bench.slowness < 4 or not version.bench.is_slow_on(self._case):
            return None
        start = time.thread_time()
        made = self._hurried(version.program.compiled())
        is_quicker = time.thread_time() - start < version.bench.slowness * self._case.seconds / 2
        return min(self._case.gaps(made)) if is_quicker else None

    def _hurried(self, compiled: Compiled) -> Call:
        bench = self._version.bench
        shorter = short_range(bench.slowness * self._case.seconds / 0.0015)
        return bench.run(compiled, self._case, range=shorter)

    def _form(self, made: Call) -> float:
        """Points for not raising, for finite results of the right shape, for proportion, and for
        each digit that is right."""
        if made.results is None:
            return 0
        points = 1.0
        for got, right, gap in zip(
            made.results, self._case.right, self._case.gaps(made), strict=True
        ):
            if gap < np.inf:
                error = gap / min(1, abs(right).max()) if (right % 1).any() else 1
                digits = -math.log10(min(max(error, 1e-6), 0.1)) - 1
                points += 1 + max(digits, 2 * (factor_between(got, right) is not None))
        return points


def outcome(made: Call) -> object:
    """Equal for calls that end alike."""
    return tuple(result.round(9).tobytes() for result in made.results or ()) or repr(made.error)
