"""Asking a card with the numbers that are drawn for this review."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Literal

from msgspec import Struct

from study.course.calculations.arithmetic import Number, evaluate
from study.course.calculations.placeholders import fill
from study.course.calculations.syntax import BadArithmetic
from study.course.model import Calculation, Card, Formula, digest_of

Draw = dict[str, Number]

# Only so many combinations are ever looked at, by a review or by `study check`.
MAX_COMBINATIONS = 5000
# After so many fresh draws they come round again, which keeps posing quick.
_DRAWS_IN_CYCLE = 100
# When this many draws in a row have the same answer, one is used anyway.
_MAX_WAITING = 20


class PosedSlip(Struct, frozen=True):
    value: Number
    message: str


class Posed(Struct, frozen=True):
    """A card as one review shows it. Only a calculation has a value."""

    question: str
    hints: tuple[str, ...]
    answer: str
    value: Number | None = None
    slips: tuple[PosedSlip, ...] = ()
    points: tuple[str, ...] = ()
    more: str = ""
    formula: Formula | None = None

    @property
    def checked(self) -> Literal["number", "formula"] | None:
        """What kind of typed answer can be judged."""
        return "formula" if self.formula else None if self.value is None else "number"

    @property
    def symbols(self) -> tuple[str, ...]:
        """Those that a typed formula may use."""
        if not self.formula:
            return ()
        # Deferred: it takes 2 ms to load, which every other card would wait for.
        from study.course.calculations.formulas import problem_of

        return problem_of(self.formula).symbols

    @property
    def full_answer(self) -> str:
        """The answer, its key points and its explanation, as one text."""
        points = "\n".join(f"- {point}" for point in self.points)
        # An answer that has only key points already shows them.
        points = "" if points == self.answer else points
        return "\n\n".join(filter(None, (self.answer, points, self.more)))

    @property
    def texts(self) -> list[str]:
        slips = self.formula.slips if self.formula else self.slips
        return [self.question, *self.hints, self.full_answer, *(slip.message for slip in slips)]


def pose(card: Card, reviews: int) -> Posed:
    """The card as it is asked after so many reviews: the notes' own numbers come first."""
    calculation = card.calculation
    if calculation is None:
        return Posed(
            card.question,
            card.hints,
            card.answer,
            points=card.points,
            more=card.more,
            formula=card.formula,
        )
    fresh = list(islice(_fresh_draws(card.id, calculation), min(reviews, _DRAWS_IN_CYCLE)))
    # A lone fresh draw takes turns with the notes' numbers.
    if len(fresh) > 1 or (fresh and reviews % 2):
        # `study check` reports a draw that cannot be shown. A review goes on without it.
        with suppress(BadArithmetic):
            return posed_with(card, calculation, fresh[(reviews - 1) % len(fresh)])
    return posed_with(card, calculation, notes_numbers(calculation))


def notes_numbers(calculation: Calculation) -> Draw:
    names = worked_out(calculation, first_draw(calculation))
    if names is None:
        raise BadArithmetic(
            "the first given values do not meet `require`", "given 的首组数值不满足 require"
        )
    return names


def posed_with(card: Card, calculation: Calculation, names: Draw) -> Posed:
    """Raises BadArithmetic."""
    value = evaluate_quoting(calculation.answer, names)
    slips = []
    for slip in calculation.slips:
        # A wrong method may well have no value for some numbers.
        with suppress(BadArithmetic):
            wrong = evaluate_quoting(slip.value, names)
            if not same_value(wrong, value):
                slips.append(PosedSlip(wrong, fill(slip.message, names)))
    return Posed(
        fill(card.question, names),
        tuple(fill(hint, names) for hint in card.hints),
        fill(card.answer, names),
        value,
        tuple(slips),
        tuple(fill(point, names) for point in card.points),
        fill(card.more, names),
    )


def _fresh_draws(seed: str, calculation: Calculation) -> Iterator[Draw]:
    """Yields new numbers, putting off a draw whose answer equals the previous one."""
    previous = evaluate_quoting(calculation.answer, notes_numbers(calculation))
    waiting: list[tuple[Number, Draw]] = []
    for draw in other_draws(calculation, seed):
        with suppress(BadArithmetic):  # `study check` reports such a draw
            if (names := worked_out(calculation, draw)) is not None:
                waiting.append((evaluate_quoting(calculation.answer, names), names))
        while waiting:
            ready = next((each for each in waiting if not same_value(each[0], previous)), None)
            if ready is None and len(waiting) < _MAX_WAITING:
                break
            waiting.remove(chosen := ready or waiting[0])
            previous, names = chosen
            yield names
    yield from (names for _, names in waiting)


def same_value(one: Number, other: Number) -> bool:
    """Whether the two agree to twelve digits."""
    return abs(Fraction(one) - Fraction(other)) <= abs(Fraction(other)) / 10**12


def first_draw(calculation: Calculation) -> Draw:
    """The first of each given value: the numbers that the card's text was written with."""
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
            names[name] = evaluate_quoting(formula, names)
    except BadArithmetic:
        # A condition may be there precisely to keep a `let` from dividing by zero.
        if any(value_if_any(condition, names) == 0 for condition in calculation.require):
            return None
        raise
    return names if all(evaluate_quoting(each, names) for each in calculation.require) else None


def evaluate_quoting(formula: str, names: Draw) -> Number:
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
        name: list(dict.fromkeys(evaluate_quoting(value, {}) for value in values))
        for name, values in calculation.given.items()
    }


def _shuffled(count: int, seed: str) -> Iterator[int]:
    """Fisher-Yates, one step at a time. `random` may change between versions of Python."""
    moved: dict[int, int] = {}
    for step in range(count):
        chance = int(digest_of(f"{seed}:{step}".encode(), 64), 16)
        pick = step + chance % (count - step)
        yield moved.get(pick, pick)
        moved[pick] = moved.get(step, step)
