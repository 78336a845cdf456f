"""Where a solution's values leave the reference's for good.

A value that the reference lacks may only be another way to the same end. It is cleared if a value
that the reference has is computed from it. The runs that are never cleared hold the fault.
"""

import ast
from collections.abc import Iterable, Iterator

import numpy as np

from study.grading.api.calls import Array
from study.grading.locating.history import STEERING, Run
from study.grading.locating.tracing import Trace
from study.grading.locating.transplants import Reference
from study.grading.mutation.variables import reads

# Of each array. They are enough to tell whether it is made of earlier numbers.
_ENTRIES = 200


class Divergence:
    def __init__(self, trace: Trace, reference: Reference) -> None:
        runs = list(trace.history.runs)
        cleared = _behind(_proofs(runs, reference))
        # That a branch or a loop went well once does not show that it always does.
        doubted = [r for r in runs if r not in cleared or isinstance(r.statement, STEERING)]
        odd = [r for r in doubted if not all(reference.has(v) or _is_blank(v) for v in r.outputs)]
        firsts = {run.statement.lineno: run for run in reversed(odd)}
        # The lines that give values unlike the reference's, in the order in which they first do.
        self.odd = _lines(odd)
        # Those of them that made their first odd value out of right ones alone.
        self.fresh = [at for at in self.odd if _behind(firsts[at].inputs).isdisjoint(odd)]
        # The lines that lead straight to the first odd value, and may be right only so far.
        self.feeding = _lines(run for run in doubted if odd and run in odd[0].inputs)
        # The lines from whose every run a value of the reference was computed.
        # A second name for an array has the right value, and may be the fault all the same.
        self.cleared = {*_lines(runs)} - {*_lines(doubted), *(trace.shared or ())[:1]}


def is_telling(value: Array) -> bool:
    """Whether it can hardly equal another value by chance, as counts and short masks do."""
    return bool((value % 1 > 0).any() or (value.size > 4 and np.ptp(value) > 0))


def _proofs(runs: list[Run], reference: Reference) -> Iterator[Run]:
    """The runs that a value of the reference is computed from, and not just picked or copied."""
    known: set[float] = set()
    for run in runs:
        for node, value in (*run.values, *((None, output) for output in run.outputs)):
            entries = {*abs(value.ravel()[:_ENTRIES]).tolist()}
            is_new = any(entry % 0.25 > 0 for entry in entries - known)
            known |= entries
            if is_new and not isinstance(node, ast.Name) and reference.has(value):
                if node in (None, getattr(run.statement, "value", None)):
                    yield from run.inputs
                elif node:
                    yield from (run.setters[name] for name in reads(node) if name in run.setters)


def _is_blank(value: Array) -> bool:
    """Like a buffer or a total that is yet to be filled."""
    return not value.any() or (value.size > 1 and np.ptp(value) == 0 and not is_telling(value))


def _behind(runs: Iterable[Run]) -> set[Run]:
    """These runs and all that they depend on."""
    found, waiting = set(), list(runs)
    while waiting:
        if (run := waiting.pop()) not in found:
            found.add(run)
            waiting += run.inputs
    return found


def _lines(runs: Iterable[Run]) -> list[int]:
    return list(dict.fromkeys(run.statement.lineno for run in runs))
