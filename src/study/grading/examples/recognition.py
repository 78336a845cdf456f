"""Recognises a note's function as one of the course's, or as a known mistake in one."""

import ast
import inspect
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from itertools import islice, permutations, product
from pathlib import Path
from types import ModuleType

import numpy as np

from study.course.sources import BUILT_IN
from study.grading.api.calls import Arguments, Call, Implementation, call, right_results
from study.grading.api.function import Check, Function
from study.grading.api.procedure import Procedure
from study.grading.api.suite import Suite, load_suite, run_check
from study.grading.diagnosis.resemblance import Sample, resemblance
from study.grading.diagnosis.root_causes import root_causes
from study.grading.examples.checking.course_checks import adopt
from study.grading.examples.extremes import guards_against_overflow
from study.grading.examples.inputs.evidence import words
from study.grading.examples.plan import TOLERANCE, CourseMatch
from study.grading.examples.running.results import distance
from study.grading.examples.running.scripts import OMITTED, Script
from study.grading.examples.running.subject import Subject
from study.grading.guard import guard
from study.grading.locating.containment import OutOfTime, time_limit
from study.grading.locating.experiments import cases_of
from study.grading.report import Problem

# These follow from what a task asks, and the notes had no task.
_NO_MISTAKE_IN_NOTES = {"wrong-default", "wrong-shape", "results-swapped", "ignores-argument"}
_FACTORS = {"sum-not-mean", "wrong-divisor", "constant-factor", "sign-flipped"}
# Of the orders in which the arguments could be passed. Seven numbers would have 5,040.
_MOST_ORDERS = 12
# Labels, counts and indices agree by chance, so they are compared on so many more examples.
_MORE_SAMPLES = 16


@cache
def _signatures() -> dict[Path, set[int | None]]:
    """For each exercise, how many arguments its functions may take. None stands for a class."""
    found: dict[Path, set[int | None]] = {}
    for checks in sorted(BUILT_IN.glob("*/exercises/*/checks.py")):
        counts = found.setdefault(checks.parent, set())
        for node in ast.parse(checks.with_name("starter.py").read_bytes()).body:
            if isinstance(node, ast.FunctionDef):
                most = len(node.args.args)
                counts.update(range(most - len(node.args.defaults), most + 1))
            elif isinstance(node, ast.ClassDef):
                counts.add(None)
    return found


@cache
def _course(counts: Collection[int | None]) -> list[tuple[str, Function, Arguments]]:
    """The course's functions that may take so many arguments, each with the first exercise that
    has it, and an example. Other exercises are not even loaded."""
    found: dict[Function, str] = {}
    with guard(False):
        for folder, own in _signatures().items():
            for function in () if own.isdisjoint(counts) else load_suite(folder).functions:
                if not isinstance(function, Procedure):
                    found.setdefault(function, folder.relative_to(BUILT_IN).as_posix())
    return [(folder, each, _example(each)) for each, folder in found.items()]


@cache
def _example(function: Function) -> Arguments:
    return function.example(np.random.default_rng(0), function.sizes[-3:][0])


class _Notes:
    """The note's function, standing where a solution would."""

    def __init__(self, name: str, implementation: Implementation) -> None:
        self.module = ModuleType("notes")
        setattr(self.module, name, implementation)

    def find(self, name: str) -> Implementation:
        found: Implementation = getattr(self.module, name)
        return found

    def explain(self, error: BaseException) -> Problem:
        return Problem("error", "")

    def noting_warnings(self) -> AbstractContextManager[None]:
        return nullcontext()


class Recognition:
    """What the course knows about one function from the notes."""

    def __init__(self, script: Script, subject: Subject, example: Arguments) -> None:
        assert subject.implementation
        self.match: CourseMatch | None = None
        self.course_name = ""
        self.mistakes: list[str] = []
        # The arguments that the course's checks try, in the note's order.
        self.calls: list[Arguments] = []
        self._script, self._implementation = script, subject.implementation
        self._subject = subject
        given = max((at + 1 for at, each in enumerate(example) if each is not OMITTED), default=0)
        is_class = inspect.isclass(subject.implementation)
        counts = (None,) if is_class else range(given, len(example) + 1)
        for folder, function, arguments in _course(counts):
            # Notes often have one function for the loss and another for its gradient.
            results = [None, *range(len(function.returns) if len(function.returns) > 1 else 0)]
            orders = islice(self._orders(function, arguments, example), _MOST_ORDERS)
            for order, result in product(orders, results):
                match, before = (
                    CourseMatch(folder, function.name, order, result),
                    vars(function).copy(),
                )
                try:
                    adopt(function, script.name, match)
                    with suppress(Exception, OutOfTime), time_limit(1):
                        self._compare(match, function, arguments)
                finally:
                    vars(function).update(before)
                if self.match:
                    return

    def _orders(
        self, function: Function, theirs: Arguments, own: Arguments
    ) -> Iterator[tuple[int, ...]]:
        """The ways to pass the course's arguments so that each has as many axes as the note's."""
        if inspect.isclass(self._implementation) or inspect.isclass(function.reference):
            are_classes = all(map(inspect.isclass, (self._implementation, function.reference)))
            yield from [()] * are_classes
        elif len(theirs) <= len(own) and all(each is OMITTED for each in own[len(theirs) :]):
            their_axes, own_axes = [*map(_axes, theirs)], [*map(_axes, own[: len(theirs)])]
            if sorted(their_axes) == sorted(own_axes):
                # A `via` takes its arguments in one order.
                orders = islice(permutations(range(len(theirs))), 1 if function.via else None)
                yield from (o for o in orders if [their_axes[at] for at in o] == own_axes)

    def _compare(self, match: CourseMatch, function: Function, arguments: Arguments) -> None:
        def tried(arguments: Arguments) -> Call:
            with time_limit(0.05):
                return call(function, self._implementation, arguments)

        first, right = tried(arguments).results, right_results(function, arguments)
        if first is None or [each.shape for each in first] != [each.shape for each in right]:
            return
        rng, sizes = np.random.default_rng(1), [*function.sizes[-4:]]
        if (own := first[match.result or 0]).size < 8 and (own == own.round()).all():
            sizes[:0] = sizes[-1:] * _MORE_SAMPLES
        samples = [Sample(size, tried(function.example(rng, size))) for size in sizes]
        agreeing = np.all([_agreement(sample.call) for sample in samples], axis=0)
        if not agreeing.all():
            is_half_right = match.result is None and agreeing.any()
            if self.mistakes or not self._is_mistaken(match, function, samples, is_half_right):
                return
        name = self._script.name
        suite, notes = Suite(BUILT_IN, [function], []), _Notes(name, self._implementation)
        trials = {check.name: run_check(check, notes, 0) for check in suite.checks()}
        named = root_causes(suite, notes, trials, 0)
        self.mistakes = sorted(
            each.message for each in named if each.id not in _NO_MISTAKE_IN_NOTES
        )
        self.course_name = match.name
        if agreeing.all():
            passed = [check for check in suite.checks() if not trials[check.name].failures]
            asked = (check.name.rpartition("/")[2] for check in passed if self._is_asked(check))
            self.match = match._replace(checks=tuple(asked))
            slots = len(self._script.slots)
            for case in cases_of(suite, function, notes, 0) if match.order else ():
                given = [case.arguments[at] for at in match.order if at < len(case.arguments)]
                self.calls.append((*given, *[OMITTED] * (slots - len(given))))

    def _is_mistaken(
        self, match: CourseMatch, function: Function, samples: list[Sample], is_half_right: bool
    ) -> bool:
        """Whether it is a faulty version of the course's function. One function's mistake is
        often another's purpose, as a hard threshold is, so more than behaviour must link the two:
        its name, one right result, or results that are only off by a factor."""
        own, theirs = (set(words(name).split("_")) for name in (self._script.name, match.name))
        if not theirs <= own and len(match.order) == 1:
            return False
        found, is_explained = resemblance(function, samples[-4:])
        is_multiple = all(each.pitfall.id in _FACTORS for each in found)
        return is_explained and (theirs <= own or is_half_right or is_multiple)

    def _is_asked(self, check: Check) -> bool:
        """Whether the notes pass it on purpose. It is luck if they take no care against overflow,
        or if a version that is as right, say with its ties the other way, fails."""
        if check.stage == "extreme":
            return guards_against_overflow(self._subject)
        versions = (_Notes(self._script.name, version) for version, _ in self._subject.as_right)
        return not any(run_check(check, version, 0).failures for version in versions)


def _axes(value: object) -> int:
    with suppress(ValueError):
        return int(np.ndim(value))  # type: ignore[arg-type]
    return -1


def _agreement(made: Call) -> list[bool]:
    """For each result, whether it is the course's."""
    right = right_results(made.function, made.arguments)
    if made.results is None:
        return [False] * len(right)
    return [distance((a,), (b,)) < TOLERANCE for a, b in zip(made.results, right, strict=True)]
