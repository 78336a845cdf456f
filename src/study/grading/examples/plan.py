"""What preparing found out about a function, as it is stored for grading."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from study.grading.api.calls import Arguments, Results
from study.grading.examples.running.results import Part
from study.grading.examples.running.scripts import Script

PLAN_FILE = "plan.pickle"
# Looser than the course's, since right rewrites differ in an epsilon or in an optimiser's digits.
TOLERANCE = 1e-4


class Example(NamedTuple):
    arguments: Arguments
    tolerance: float = TOLERANCE
    # The results of settling its ties in other ways.
    ties: tuple[Results, ...] = ()


class Extreme(NamedTuple):
    """An extreme input on which the notes stay finite."""

    arguments: Arguments
    # The notes take care to, so a rewrite must too. Otherwise it only gets a remark.
    is_required: bool


class CourseMatch(NamedTuple):
    """The course's function that the note's behaves like."""

    # Of its exercise, within the course.
    folder: str
    name: str
    # For each of the note's parameters, its place among the course function's.
    order: tuple[int, ...]
    # Which of the course function's results the note's gives, if only one.
    result: int | None = None
    # Those that the note's own function passes.
    checks: tuple[str, ...] = ()


class GradingPlan(NamedTuple):
    script: Script
    parts: list[Part]
    # The smallest first.
    examples: list[Example]
    extremes: Sequence[Extreme] = ()
    # Whether its results are means over the rows.
    is_a_mean: bool = False
    course: CourseMatch | None = None
    # For each version that the learner accepted, its results on the examples.
    accepted: Sequence[list[Results]] = ()
    # Little in the notes speaks for this kind of argument.
    is_doubtful: bool = False
    # The note's own demos, or the learner, showed this kind of argument.
    is_from_demos: bool = False


def size_of(value: Any) -> int:
    """How many numbers it holds."""
    if isinstance(value, dict):
        return size_of(list(value.values()))
    if isinstance(value, list | tuple):
        return sum(map(size_of, value))
    return math.prod(shape) if isinstance(shape := getattr(value, "shape", None), tuple) else 1


def rows_of(arguments: Arguments) -> int:
    """The number of rows of the data, which is taken to be the longest axis of the first table."""
    tables = [each for each in arguments if isinstance(getattr(each, "shape", 0), tuple)]
    shapes = [each.shape for each in tables] + [(len(v),) for v in arguments if isinstance(v, list)]
    return int(max(max(shapes, key=len, default=()), default=1))
