"""Chooses the numbers that a calculation uses at each review."""

import math
from collections.abc import Iterator
from hashlib import blake2b
from itertools import islice

from study.course.calculations.arithmetic import BadArithmetic, Number, evaluate
from study.course.model import Calculation

Draw = dict[str, Number]

# Only so many combinations are ever looked at, by a review or by `study check`.
MAX_COMBINATIONS = 5000


def first_draw(calculation: Calculation) -> Draw:
    """The notes' own numbers."""
    return {name: values[0] for name, values in _choices(calculation).items()}


def other_draws(calculation: Calculation, seed: str) -> Iterator[Draw]:
    """Every other combination of the given values, in an order that the seed alone decides."""
    choices = _choices(calculation)
    others = math.prod(map(len, choices.values())) - 1
    for index in islice(_shuffled(others, seed), MAX_COMBINATIONS):
        draw, rest = {}, index + 1
        for name, values in choices.items():
            rest, position = divmod(rest, len(values))
            draw[name] = values[position]
        yield draw


def worked_out(calculation: Calculation, draw: Draw) -> Draw | None:
    """The draw with every `let` added, or None if `require` rules it out."""
    names = dict(draw)
    try:
        for name, formula in calculation.let.items():
            names[name] = named_value(formula, names)
    except BadArithmetic:
        # A condition may be there precisely to keep a `let` from dividing by zero.
        if any(value_if_any(condition, names) == 0 for condition in calculation.require):
            return None
        raise
    return names if all(named_value(each, names) for each in calculation.require) else None


def named_value(formula: str, names: Draw) -> Number:
    """As `evaluate`, but the error quotes the formula."""
    try:
        return evaluate(formula, names)
    except BadArithmetic as error:
        raise BadArithmetic(f"{formula[:80]}: {error}") from None


def value_if_any(formula: str, names: Draw) -> Number | None:
    """As `evaluate`, but None for a formula that cannot be worked out."""
    try:
        return evaluate(formula, names)
    except BadArithmetic:
        return None


def _choices(calculation: Calculation) -> dict[str, list[Number]]:
    return {
        name: list(dict.fromkeys(named_value(value, {}) for value in values))
        for name, values in calculation.given.items()
    }


def _shuffled(count: int, seed: str) -> Iterator[int]:
    """Fisher-Yates, one step at a time. `random` may change between versions of Python."""
    moved: dict[int, int] = {}
    for step in range(count):
        chance = int.from_bytes(blake2b(f"{seed}:{step}".encode()).digest())
        pick = step + chance % (count - step)
        yield moved.get(pick, pick)
        moved[pick] = moved.get(step, step)
