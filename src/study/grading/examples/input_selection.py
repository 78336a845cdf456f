"""Keeps the inputs on which a result is well defined, and adds more until slips show on them."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, zip_longest

import numpy as np

from study.grading.api.calls import Arguments, Array, Implementation
from study.grading.examples.inputs.argument_sources import ArgumentSource
from study.grading.examples.inputs.narrowing import narrowed
from study.grading.examples.inputs.random_values import UNUSUAL_DRAWS
from study.grading.examples.inputs.recipes import LONGEST_RUN
from study.grading.examples.plan import TOLERANCE, Example, size_of
from study.grading.examples.proving_slips import EVERYDAY, RARER, computing_statements, slips_of
from study.grading.examples.running.results import Part, distance, parts_to_compare, results_of
from study.grading.examples.running.subject import ScriptRun, Subject, run
from study.grading.examples.steadiness import Tried, steady_view, try_input

# The numbers of the draws that are always tried, that replace unsteady ones, and that may show
# a hidden slip.
_FIRST_DRAWS, _SPARE_DRAWS = range(10), range(10, 36)
_PROVING_DRAWS = (*range(36, 46), *UNUSUAL_DRAWS)
_ENOUGH = 5
# So many everyday slips measure the strength. Further ones only call for more inputs.
_MEASURED_SLIPS, _FURTHER_SLIPS = 20, 30
# In CPU seconds, for each stage of the work on one function.
_BUDGET = 1.0
_LARGEST_RECORDED = 3000


class Selection:
    """The examples for one function, from one source of arguments."""

    def __init__(self, subject: Subject, source: ArgumentSource) -> None:
        self.subject, self.source, self.script = subject, source, source.script
        self.parts: list[Part] = []
        self._kept: list[tuple[Tried, Example]] = []
        self._lines: set[int] = set()
        self._random_lines: set[int] = set()
        # The signs that even the first input shows belong to the code, and not to an input.
        self._usual_signs: set[str] | None = None
        self.has_run = self.is_random = False
        self._slips_caught = self._slips_hidden = 0
        self._choose()
        if self._kept:
            self._prove()
        if 3 * len(self._random_lines - self._lines) > len(self._lines):
            # The steady inputs are only those that skip much of the work.
            self._kept, self.is_random = [], True

    @property
    def examples(self) -> list[Example]:
        """The smallest first."""
        return sorted((each for _, each in self._kept), key=lambda each: size_of(each.arguments))

    @property
    def strength(self) -> float:
        """From 0 to 1: how well the examples tell right from wrong."""
        if not self._kept:
            return 0
        caught = (self._slips_caught + 1) / (self._slips_caught + self._slips_hidden + 1)
        lines = self._own_lines()
        strength = min(caught, 0.1 + (len(lines & self._lines) / len(lines) if lines else 1))
        if self.script.slots:
            outcomes = (results_of(self.parts, tried.outcome) for tried, _ in self._kept)
            first, *rest = (tuple(map(_without_length, each)) for each in outcomes)
            is_constant = all(distance(results, first) <= TOLERANCE for results in rest)
            strength -= 0.15 * (len(self._kept) < 4) + 0.3 * is_constant
        return strength

    def shows(self, version: Implementation) -> bool:
        """Whether any example tells this version of the code from the notes."""
        return any(
            self._differs(version, example, ScriptRun(tried.outcome, None, tried.seconds))
            for tried, example in self._kept
        )

    def slips(self, costs: tuple[float, float]) -> Iterator[Implementation]:
        return slips_of(self.subject, self._lines, costs)

    def usable(self, arguments: Arguments) -> tuple[Tried, Example] | None:
        """If the notes run properly on the input, and every right version gives the same."""
        tried = next(self._tried([arguments]), None)
        example = tried.example(self.parts) if tried else None
        return (tried, example) if tried and example and not example.ties else None

    def _choose(self) -> None:
        recorded = [each for each in self.source.recorded if size_of(each) < _LARGEST_RECORDED]
        # Many real calls are safer than variations, which may break a tie between two arguments.
        is_rich = len({repr(each) for each in recorded}) >= 8 or not self.source.recipe
        inputs = recorded[:16] if is_rich else chain(self._drawn(_FIRST_DRAWS), recorded[:3])
        if not (tried := list(self._tried(inputs))):
            return
        self.has_run = True
        parts = parts_to_compare(self.script, [(each.arguments, each.outcome) for each in tried])
        may_be_unordered = bool(re.search(r"eig|svd|set\(", self.subject.code))
        self.parts = [
            view for part in parts if (view := steady_view(part, tried, may_be_unordered))
        ]
        self.is_random = 2 * sum(each.is_random(self.parts) for each in tried) > len(tried)
        if not self.parts:
            return
        found: list[tuple[Tried, Example]] = []
        for count, each in enumerate(chain(tried, self._tried(self._drawn(_SPARE_DRAWS))), 1):
            found += [(each, example)] if (example := each.example(self.parts)) else []
            if count >= len(tried) and sum(not one.ties for _, one in found) >= _ENOUGH:
                break
        for each, example in sorted(found, key=lambda pair: bool(pair[1].ties)):
            # Ties are a last resort: a right rewrite may settle them in yet another way.
            if not example.ties or len(self._kept) < _ENOUGH - 2:
                self._keep(each, example)

    def _drawn(self, numbers: Iterable[int]) -> Iterator[Arguments]:
        if recipe := self.source.recipe:
            for number in numbers:
                with suppress(Exception):
                    yield narrowed(self.subject, self.script, recipe.arguments(number))

    def _tried(self, inputs: Iterable[Arguments]) -> Iterator[Tried]:
        spent, limit, takes_gaps = 0.0, LONGEST_RUN, "nan" in self.subject.code
        for count, arguments in enumerate(inputs):
            if spent > _BUDGET * (1 if count > 2 else 3):
                return
            start = time.process_time()
            tried = try_input(self.subject, self.script, arguments, limit)
            spent += time.process_time() - start
            if tried and tried.drew_unseeded:
                self._random_lines |= tried.lines
            if tried and (takes_gaps or not any(map(_has_gaps, arguments))):
                limit = min(limit, 0.1 + 30 * tried.seconds)
                if self._usual_signs is None:
                    self._usual_signs = tried.signs_of_nonsense
                if tried.signs_of_nonsense <= self._usual_signs:
                    yield tried

    def _keep(self, tried: Tried, example: Example) -> None:
        self._kept.append((tried, example))
        self._lines |= tried.lines

    def _own_lines(self) -> set[int]:
        return {node.lineno for node in computing_statements(self.subject, self._lines)}

    def _prove(self) -> None:
        """Tries slips of the notes' code on the examples, and adds inputs that show the rest."""
        everyday = self.slips(EVERYDAY)
        measured = list(self._each_shown(islice(everyday, _MEASURED_SLIPS), _BUDGET / 2))
        rest = filter(None, chain.from_iterable(zip_longest(self.slips(RARER), everyday)))
        further = self._each_shown(islice(rest, _FURTHER_SLIPS), _BUDGET / 5)
        hidden = [slip for slip, is_shown in (*measured, *further) if not is_shown]
        own_lines, deadline = self._own_lines(), time.process_time() + _BUDGET / 2
        for arguments in self._drawn(_PROVING_DRAWS):
            unreached = own_lines - self._lines
            if time.process_time() > deadline or not (hidden or unreached):
                break
            right = self.subject.run_watched(self.script, arguments, LONGEST_RUN / 4)
            if right.outcome is None:
                continue
            is_new = bool(unreached & self.subject.watch.lines)
            shown = [slip for slip in hidden if self._differs(slip, Example(arguments), right)]
            if (shown or is_new) and (usable := self.usable(arguments)):
                self._keep(*usable)
                hidden = [slip for slip in hidden if slip not in shown]
        self._slips_hidden = sum(slip in hidden for slip, _ in measured)
        self._slips_caught = len(measured) - self._slips_hidden

    def _each_shown(
        self, slips: Iterable[Implementation], seconds: float
    ) -> Iterator[tuple[Implementation, bool]]:
        """Each slip and whether it shows, for as many as there is time for."""
        deadline = time.process_time() + seconds
        for count, slip in enumerate(slips, 1):
            yield slip, self.shows(slip)
            if time.process_time() > deadline and count >= 4:
                return

    def _differs(self, version: Implementation, example: Example, right: ScriptRun) -> bool:
        outcome = run(self.script, version, example.arguments, 0.01 + 5 * right.seconds).outcome
        with suppress(Exception):
            got, expected = (
                results_of(self.parts, each or {}) for each in (outcome, right.outcome)
            )
            return outcome is None or distance(got, expected) > example.tolerance
        return True


def _without_length(result: Array) -> Array:
    """A row of zeros says no more for being longer."""
    values = np.unique(result)
    return values if result.size > 1 and values.size == 1 else result


def _has_gaps(value: object) -> bool:
    """A nan in an array, unlike one in a table, is seldom there on purpose."""
    return isinstance(value, np.ndarray) and value.dtype.kind == "f" and bool(np.isnan(value).any())
