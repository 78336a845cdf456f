"""Cuts a guessed array down to the part that the code reads.

Code that loops over the length of one argument runs on any other that is long enough. A rewrite
without the loop does not, so such an array is given just the length that it was meant to have.
"""

import re
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from study.grading.api.calls import Arguments
from study.grading.examples.running.results import returned_numbers
from study.grading.examples.running.scripts import Script
from study.grading.examples.running.subject import Subject, run

# In CPU seconds. A run on lengths that do not fit mostly ends at once.
_LONGEST_RUN = 0.02
_MAY_LEAVE_A_PART = re.compile(r"\w\[|zip\(")
# As `U[:, :k]` does. Without the rest of U, a wrong slice would not show.
_LEAVES_ONE_ON_PURPOSE = re.compile(r"[\[,] *0? *: *[A-Za-z_][\w.()]* *[],]")


def narrowed(subject: Subject, script: Script, arguments: Arguments) -> Arguments:
    """Cuts each axis that the code reads just as far as another length in the same call."""

    def returned(given: Arguments) -> list[Any] | None:
        assert subject.implementation
        outcome = run(script, subject.implementation, given, _LONGEST_RUN).outcome
        return [each.tolist() for each in returned_numbers(outcome)] if outcome else None

    if not _MAY_LEAVE_A_PART.search(subject.code) or _LEAVES_ONE_ON_PURPOSE.search(subject.code):
        return arguments
    shapes = [*map(_shape, arguments)]
    lengths = sorted({length for shape in shapes for length in shape} - {0})
    for at, shape in enumerate(shapes):
        for axis, length in product(range(len(shape)), lengths):
            if length < _shape(arguments[at])[axis]:
                with suppress(Exception):
                    cut, too_short = (_cut(arguments, at, axis, length - by) for by in (0, 1))
                    result = returned(cut)
                    if result and not returned(too_short) and result == returned(arguments):
                        arguments = cut
    return arguments


def _shape(value: Any) -> tuple[int, ...]:
    if isinstance(value, list):
        return len(value), *(_shape(value[0]) if value else ())
    return value.shape if isinstance(value, np.ndarray) or hasattr(value, "iloc") else ()


def _cut(arguments: Arguments, at: int, axis: int, length: int) -> Arguments:
    def cut(value: Any, axis: int) -> Any:
        if isinstance(value, list):
            return [cut(row, axis - 1) for row in value] if axis else value[:length]
        return getattr(value, "iloc", value)[(*[slice(None)] * axis, slice(length))].copy()

    return (*arguments[:at], cut(arguments[at], axis), *arguments[at + 1 :])
