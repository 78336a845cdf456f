"""Looks for another reading of the arguments, when a rewrite fails on most inputs of the first.

A reading says what each argument is: a vector or a column, a list or an array, labels of 0 and 1 or
of -1 and 1. Notes often run on several, and do not say which they mean. A rewrite need only agree
with them on one whole reading. A search for agreement would also find the inputs that hide a
mistake, so a reading counts only if it is as varied as the first and shows the slips that it shows.
"""

import sys
from collections.abc import Iterable
from itertools import chain, islice

import numpy as np

from study.grading.api.calls import Arguments, Implementation
from study.grading.examples.input_selection import Selection
from study.grading.examples.inputs.argument_sources import ArgumentSource, ArgumentSources
from study.grading.examples.inputs.recipes import LONGEST_RUN, MOST_DOUBT, Recipe
from study.grading.examples.plan import GradingPlan
from study.grading.examples.proving_slips import EVERYDAY, RARER, slips_of_shape
from study.grading.examples.running.parsed_note import ParsedNote
from study.grading.examples.running.results import as_numbers, returned_numbers
from study.grading.examples.running.scripts import OMITTED, Outcome, Script, Slot
from study.grading.examples.running.subject import run
from study.grading.guard import set_guard
from study.grading.locating.containment import contain

_MOST_SLIPS = 60
_STRONG_ENOUGH, _SLACK = 0.6, 0.2
_LABELS = ("binary", "sign", "label", "label-from-1", "one-hot")

# For each argument, what its values are like.
_Variety = dict[Slot, set[str]]


def plan_for_other_reading(
    plan: GradingPlan, code: str, rewrite: Implementation, has_differed: bool
) -> GradingPlan | None:
    """`has_differed` if the rewrite gave other results on the plan's inputs, and not errors."""
    output = sys.stdout, sys.stderr
    contain()
    try:
        name, inputs = plan.script.name, [each.arguments for each in plan.examples]
        agreement = _Agreement(rewrite, _variety(plan.script, inputs) if has_differed else None)
        sources = ArgumentSources(ParsedNote(code), {}, {name: agreement})
        recipe, subject = sources.guess(name), sources.subject(name)
        if not recipe or not {*plan.script.methods} <= {*recipe.script.methods}:
            return None
        if agreement.to_match is not None and recipe.doubt >= MOST_DOUBT:
            return None
        new = Selection(subject, ArgumentSource(recipe.script, [], recipe))
        old = Selection(subject, ArgumentSource(plan.script, inputs, None))
        if new.strength < max(_STRONG_ENOUGH, old.strength - _SLACK) or _hides_more(new, old):
            return None
        return GradingPlan(new.script, new.parts, new.examples)
    finally:
        sys.stdout, sys.stderr = output
        set_guard(False)


class _Agreement:
    """The condition that the rewrite agrees with the notes on a recipe, and not by luck."""

    def __init__(self, rewrite: Implementation, to_match: _Variety | None) -> None:
        self._rewrite = rewrite
        # Of the first reading on which the rewrite ran and gave other results.
        self.to_match = to_match

    def __call__(self, recipe: Recipe, right: Outcome) -> bool:
        got = run(recipe.script, self._rewrite, recipe.arguments(0), LONGEST_RUN).outcome
        if got is None:
            return False
        agrees = _is_roughly(got, right)
        if agrees == (self.to_match is None):
            return agrees
        variety = _variety(recipe.script, map(recipe.arguments, range(5)))
        if self.to_match is None:
            self.to_match = variety
            return False
        guesses = zip(recipe.script.slots, recipe.ingredients, strict=True)
        poorer = [
            made.guess for slot, made in guesses if self.to_match.get(slot, set()) - variety[slot]
        ]
        # Notes seldom say which values their labels take, so one argument may turn into labels.
        return not poorer or (len(poorer) == 1 and bool(poorer[0] and poorer[0].kind in _LABELS))


def _is_roughly(got: Outcome, right: Outcome) -> bool:
    """Whether what was returned could agree in any view. The grading that follows is exact."""
    return all(
        mine.shape == theirs.shape
        and np.allclose(np.sort(abs(mine), None), np.sort(abs(theirs), None), 0.02, 1e-4, True)
        for mine, theirs in zip(returned_numbers(got), returned_numbers(right), strict=True)
    )


def _variety(script: Script, inputs: Iterable[Arguments]) -> _Variety:
    variety: _Variety = {slot: set() for slot in script.slots}
    for arguments in inputs:
        for slot, value in zip(script.slots, arguments, strict=True):
            numbers = as_numbers([] if value is OMITTED else value)
            traits = {"negative": numbers < 0, "fractional": numbers % 1, "large": numbers > 1}
            traits["not square"] = np.array(len({*numbers.shape}) == numbers.ndim)
            variety[slot] |= {trait for trait, where in traits.items() if where.any()}
    return variety


def _hides_more(new: Selection, old: Selection) -> bool:
    """Whether a slip in the notes' code shows on the old inputs and not on the new ones."""

    def is_telling(slip: Implementation) -> bool:
        """That a list has no `.T` says nothing about the strength of the inputs."""
        error = run(old.script, slip, old.examples[0].arguments, LONGEST_RUN / 10).error
        return not isinstance(error, AttributeError | TypeError)

    likely = (islice(old.slips(costs), _MOST_SLIPS) for costs in (EVERYDAY, RARER))
    slips = chain(slips_of_shape(old.subject), *likely) if old.examples else ()
    return any(not new.shows(slip) and old.shows(slip) and is_telling(slip) for slip in slips)
