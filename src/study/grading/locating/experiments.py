"""The calls that a function's checks make, and running a version of the solution on them."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cache
from types import CodeType
from typing import Any

import numpy as np
from msgspec import Struct

from study.grading.api.calls import Arguments, Array, Call, Specification, call, right_results
from study.grading.api.function import Function
from study.grading.api.suite import Suite, generator
from study.grading.api.trial import Submission, Trial
from study.grading.locating.containment import OutOfTime, time_limit

Compiled = Sequence[CodeType]

# In CPU seconds: for one call of the solution as it was written, and for confirming a mend.
_LONGEST_CALL = 0.5
_PATIENCE = 0.1
_SLOW = 0.003


class Case(Struct, frozen=True, eq=False):
    arguments: Arguments
    right: tuple[Array, ...]
    tolerance: float
    # Of the check that makes the call.
    stage: str
    # What the reference takes, in CPU time.
    seconds: float
    # Its place among the calls that the checks make.
    number: int
    # A call to make first, which must leave nothing behind.
    earlier: Arguments | None = None

    def marks(self, made: Call) -> tuple[bool, ...]:
        """Whether each result is right, and last whether the arguments were left alone."""
        if made.results is None:
            return (False,) * (len(self.right) + 1)
        return *(gap <= self.tolerance for gap in self.gaps(made)), not made.changed

    def gaps(self, made: Call) -> list[float]:
        """The largest error in each result: infinite for a wrong shape or a misplaced nan."""
        gaps = [np.inf] * len(self.right)
        for part, (got, right) in enumerate(zip(made.results or (), self.right, strict=False)):
            if got.shape == right.shape:
                differs = (got != right) & ((got == got) | (right == right))
                gap = (abs(got - right) / np.maximum(1, abs(right))).max(initial=0, where=differs)
                gaps[part] = float(gap) if gap == gap else np.inf
        return gaps


class Score(Struct, frozen=True):
    """How much a version of the solution gets right."""

    # The first case that it fails, if there is one, and its call there.
    failure: tuple[Case, Call] | None
    # How many cases come before that one.
    passed: int
    # The results that are right on all the random data.
    solid: frozenset[int]

    def progress(self) -> tuple[bool, int, int]:
        return self.failure is None, len(self.solid), self.passed


class Bench:
    """Runs one graded function of a program on the cases."""

    def __init__(
        self,
        function: Function,
        cases: Sequence[Case],
        given: Mapping[str, object],
        swapped: Mapping[str, object],
    ) -> None:
        """The `given` names are defined for the program, and the `swapped` replace its own."""
        self.function = function
        self.cases = cases
        self._given = {"__name__": "__solution__", "np": np, "display": print, **given}
        self._swapped = swapped
        self.lent = {*given, *self.settings(cases[0])}
        # The solution's time as a multiple of the reference's.
        self.slowness = 1.0

    def run(self, program: Compiled, case: Case, seconds: float = 0, **extra: object) -> Call:
        """Loads the program afresh. Whatever goes wrong becomes the call's error.

        Unless it is given a time limit, the call may take a dozen times as long as the solution.
        """
        names: dict[str, Any] = self._given | self.settings(case) | extra
        try:
            with time_limit(
                seconds or 0.016 + 12 * self.slowness * max(case.seconds, self.cases[0].seconds)
            ):
                for statement in program:
                    exec(statement, names)
                names.update(self._swapped)
                own = names[self.function.name]
                if case.earlier is not None:
                    call(self.function, own, case.earlier)
                return call(self.function, own, case.arguments)
        except BaseException as error:
            return Call(self.function, case.arguments, error=error)

    def swapping(self, name: str) -> "Bench":
        """The same bench, on which a given helper also replaces the program's own."""
        bench = copy(self)
        bench._swapped = {**self._swapped, name: self._given[name]}
        return bench

    @cache  # noqa: B019
    def settings(self, case: Case) -> dict[str, object]:
        """The call's plain numbers, under names by which an edit anywhere can read them."""
        values = {name: each.default for name, each in self.function.parameters.items()}
        values.update(zip(values, case.arguments, strict=False))
        return {f"given_{k}": v for k, v in values.items() if isinstance(v, int | float)}

    def is_slow_on(self, case: Case) -> bool:
        return self.slowness * case.seconds > _SLOW

    def first_score(self, program: Compiled) -> Score:
        """Of the solution as it was written. Also measures how slow it is."""
        # A first call is slower than the rest, so a quick one is made twice.
        for _ in range(2):
            start = time.thread_time()
            made = self.run(program, self.cases[0], _LONGEST_CALL)
            if (seconds := time.thread_time() - start) > _PATIENCE / 4:
                break
        if not isinstance(made.error, OutOfTime):
            self.slowness = max(1, seconds / self.cases[0].seconds)
        return self.score(program, {self.cases[0]: made}, len(self.cases))

    def score(self, program: Compiled, known: Mapping[Case, Call], at_least: int) -> Score:
        """A slow program that passes `at_least` so many cases is taken to pass the rest."""
        deadline = time.thread_time() + _PATIENCE
        # Labels come right by chance, so only other numbers count.
        first = self.cases[0].right
        solid = {part for part, right in enumerate(first) if not np.isin(right, (0, 1)).all()}
        failure, passed = None, 0
        for case in self.cases:
            if failure and (case.stage != "random" or not solid):
                break
            if passed >= at_least and time.thread_time() > deadline:
                break
            is_random = case.stage == "random"
            made = known.get(case) or self.run(program, case, _LONGEST_CALL * is_random)
            marks = case.marks(made)
            if isinstance(made.error, OutOfTime) and not is_random:
                # A large case can take long in right code too.
                marks = (True,)
            if is_random:
                solid = {part for part in solid if marks[part]}
            if not failure and not all(marks):
                failure = case, made
            passed += not failure
        return Score(failure, passed if failure else len(self.cases), frozenset(solid))


def short_range(cut: float) -> Callable[..., range]:
    """A `range` that makes long loops, such as an optimiser's, so many times shorter."""

    def shortened(*bounds: int) -> range:
        whole = range(*bounds)
        return whole[: max(12, int(len(whole) / cut))] if len(whole) >= 250 else whole

    return shortened


def cases_of(suite: Suite, function: Function, reference: Submission, seed: int) -> list[Case]:
    """Random data first, starting from a middling size, and then the rest, the quickest first."""
    cases: list[Case] = []
    for check in suite.checks_of(function):

        def note(arguments: Arguments, *rest: Any, stage: str = check.stage) -> None:
            tolerance, earlier = rest
            start = time.thread_time()
            right = right_results(function, arguments)
            seconds = max(1e-4, time.thread_time() - start)
            cases.append(Case(arguments, right, tolerance, stage, seconds, len(cases), earlier))

        with suppress(AssertionError):
            check.body(_Recorder(reference, generator(check, seed), function, note))
    random = [case for case in cases if case.stage == "random"]
    rest = [case for case in cases if case.stage != "random"]
    rest.sort(
        key=lambda case: (
            case.seconds > _SLOW,
            sum(getattr(a, "size", 1) for a in case.arguments) > 100,
        )
    )
    middle = len(random) // 2
    return random[middle:] + random[:middle] + rest


class _Recorder(Trial):
    """Notes what a check would compare, in place of comparing it."""

    def __init__(
        self,
        reference: Submission,
        rng: np.random.Generator,
        function: Function,
        note: Callable[[Arguments, float, Arguments | None], None],
    ) -> None:
        super().__init__(reference, rng)
        self._function, self._note = function, note

    def compare(
        self, function: Specification, *arguments: Any, tolerance: float | None = None
    ) -> None:
        if function is self._function:
            self._note(arguments, tolerance or function.tolerance, None)

    def compare_in_turn(self, function: Specification, first: Arguments, second: Arguments) -> None:
        self._note(second, function.tolerance, first)
