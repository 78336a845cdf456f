"""The lines that give themselves away without an edit: by an error, a narrow type or an edge."""

import ast
import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import numpy as np
from msgspec.structs import replace

from study.grading.api.calls import Array, close, right_results
from study.grading.locating.containment import OutOfTime
from study.grading.locating.experiments import Case
from study.grading.locating.program import FILE_NAME
from study.grading.locating.versions import Version
from study.grading.mutation.splicing import expressions


def raised_at(version: Version) -> int | None:
    """The first line of the statement that raises."""
    error = version.call.error
    if error is None or isinstance(error, OutOfTime):
        return None
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == FILE_NAME]
    return version.program.statement_at(lines[-1])[0].lineno if lines else None


def narrowing(version: Version) -> list[int]:
    """The line that chooses a narrow float type, if the results are off by no more than that."""
    narrowed, gap = version.trace.narrowed, max(version.case.gaps(version.call))
    return [narrowed[0]] if narrowed and version.case.tolerance < gap < 1e-3 else []


@cache
def edges(version: Version) -> list[int]:
    """The lines that act otherwise on the special input that it fails, the likeliest first."""
    if version.case.stage == "random" or version.call.error:
        return []
    blow_up = version.blow_up(version.case)
    return [blow_up[0]] if blow_up else borderline(version) or cut_offs(version)


@cache
def borderline(version: Version) -> list[int]:
    """The line where the call parts from a right one on almost the same input, as at a tie."""
    if version.case.stage != "fixed" or all(version.case.marks(version.call)[:-1]):
        return []
    program, here, parted = version.program, version.trace, []
    for twin in _twins(version):
        if all(twin.marks(version.bench.run(program.compiled(), twin))):
            there = version.trace_on(twin)
            # Code whose arrays only shrink at a tie groups the ties, so its sort is not at fault.
            firsts = ((v, there.values.get(span)) for span, v in here.values.items())
            changes = {np.sign(b[0].size - a[0].size) for a, b in firsts if a and b} - {0}
            for at, (own, other) in enumerate(zip(here.events, there.events, strict=False)):
                if not close(own[1], other[1], 1e-5):
                    statement, _ = program.statement_at(own[0])
                    if changes == {1} and ast.Compare not in map(type, expressions(statement)):
                        return []
                    parted.append((at, statement.lineno))
                    break
    return [line for _, line in sorted(parted)[:1]]


def _twins(version: Version) -> Iterator[Case]:
    """The failing case with one array nudged up or down, by a different amount in each entry."""
    case = version.case
    usual = zip(case.arguments, version.bench.cases[0].arguments, strict=False)
    for at, (array, other) in enumerate(usual):
        # Labels and indices would be no longer valid.
        if isinstance(array, np.ndarray) and np.asarray(other).dtype.kind == "f":
            for size in 1e-9, -1e-9:
                nudged = array + size * np.linspace(1, 2, array.size).reshape(array.shape)
                arguments = *case.arguments[:at], nudged, *case.arguments[at + 1 :]
                with suppress(Exception):
                    right = right_results(version.bench.function, arguments)
                    yield replace(case, arguments=arguments, right=right)


def cut_offs(version: Version) -> list[int]:
    """Lines with an operation that alters a value here, and no ordinary one, as a clip does."""
    program, here = version.program, version.trace.values
    usual = version.trace_on(version.bench.cases[0]).values

    def same(ones: list[Array], others: list[Array]) -> bool:
        pairs = zip(ones, others, strict=False)
        return all(a.shape == b.shape and np.allclose(a, b, 1e-9, 0) for a, b in pairs)

    return [
        line
        for line in reversed(version.trace.outputs)
        if any(
            any((value % 1).any() for value in usual.get(inner, ()))
            and usual.get(outer)
            and same(usual[outer], usual[inner])
            and not same(here.get(outer, []), here.get(inner, []))
            for node in expressions(program.statement_at(line)[0])
            for outer, inner in ((program.span(node), program.span(e)) for e in expressions(node))
        )
    ]
