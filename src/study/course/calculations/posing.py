"""Asking a card with this review's numbers, and judging the answer that the learner types."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Literal

from msgspec import Struct

from study.course.calculations.arithmetic import BadArithmetic, Number
from study.course.calculations.draws import Draw, first_draw, named_value, other_draws, worked_out
from study.course.calculations.placeholders import fill
from study.course.calculations.typed_number import Typed, read_typed
from study.course.model import Calculation, Card
from study.language import tr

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

    @property
    def texts(self) -> list[str]:
        return [self.question, *self.hints, self.answer, *(slip.message for slip in self.slips)]


class Judgement(Struct, frozen=True):
    """The message is Markdown."""

    outcome: Literal["right", "slip", "wrong", "unreadable"]
    message: str


def pose(card: Card, reviews: int) -> Posed:
    """The card as it is asked after so many reviews: the notes' own numbers come first."""
    calculation = card.calculation
    if calculation is None:
        return Posed(card.question, card.hints, card.answer)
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
    value = named_value(calculation.answer, names)
    slips = []
    for slip in calculation.slips:
        # A wrong method may well have no value for some numbers.
        with suppress(BadArithmetic):
            wrong = named_value(slip.value, names)
            if not _equal(wrong, value):
                slips.append(PosedSlip(wrong, fill(slip.message, names)))
    return Posed(
        fill(card.question, names),
        tuple(fill(hint, names) for hint in card.hints),
        fill(card.answer, names),
        value,
        tuple(slips),
    )


def _fresh_draws(seed: str, calculation: Calculation) -> Iterator[Draw]:
    """Yields new numbers, putting off a draw whose answer equals the previous one."""
    previous = named_value(calculation.answer, notes_numbers(calculation))
    waiting: list[tuple[Number, Draw]] = []
    for draw in other_draws(calculation, seed):
        with suppress(BadArithmetic):
            if (names := worked_out(calculation, draw)) is not None:
                waiting.append((named_value(calculation.answer, names), names))
        while waiting:
            ready = next((each for each in waiting if not _equal(each[0], previous)), None)
            if ready is None and len(waiting) < _MAX_WAITING:
                break
            waiting.remove(chosen := ready or waiting[0])
            previous, names = chosen
            yield names
    yield from (names for _, names in waiting)


def judge(posed: Posed, typed: str) -> Judgement:
    value = posed.value
    if value is None:
        message = tr("This card's answer is not a number.", "这张卡片的答案不是数值。")
        return Judgement("unreadable", message)
    try:
        number = read_typed(typed)
    except BadArithmetic as error:
        message = tr(
            f"That cannot be read: {error}. Try a form like -0.5, 2/3, 66.7% or ln 2.",
            f"无法读取：{error}。可以写成 -0.5、2/3、66.7% 或 ln 2 这样的形式。",
        )
        return Judgement("unreadable", message)
    slips = [slip for slip in posed.slips if _stands_for(number, slip.value)]
    if _equal(number.value, value) or (_stands_for(number, value) and not slips):
        return Judgement("right", tr("Right.", "正确。"))
    if slips and not _stands_for(number, value):
        # Where two slips give the same number, there is no telling which was made.
        messages = dict.fromkeys(slip.message for slip in slips)
        return Judgement("slip", tr(" Or else: ", "也可能是：").join(messages))
    if _stands_for(number, -value):
        message = tr("The size is right, but the sign is reversed.", "大小对了，但符号反了。")
        return Judgement("slip", message)
    return Judgement("wrong", _how_wrong(number, value))


def _how_wrong(number: Typed, value: Number) -> str:
    units = _units_off(number, value)
    if units <= Fraction(1, 2) and (number.digits > 1 or (number.unit or 1) < 1):
        return tr(
            "That is too rough to count: give more digits, or the exact value.",
            "精度不够，请多写几位，或给出精确值。",
        )
    if units <= 2 and _is_precise(number):
        return tr("Close, but the last digit is off.", "很接近，但最后一位不对。")
    return tr("That is not the answer.", "答案不对。")


def _equal(one: Number, other: Number) -> bool:
    return abs(Fraction(one) - Fraction(other)) <= abs(Fraction(other)) / 10**12


def _stands_for(number: Typed, value: Number) -> bool:
    """Whether the number is the value, exactly or rounded to enough digits."""
    if _equal(number.value, value):
        return True
    if number.unit is None:
        # A formula over rounded parts, like 0.693 / 2, is as good as those parts.
        error = abs(Fraction(number.value) - Fraction(value))
        return number.digits >= 3 and error <= abs(Fraction(value)) / 10**number.digits
    return _is_precise(number) and _units_off(number, value) <= Fraction(1, 2)


def _is_precise(number: Typed) -> bool:
    """Three significant digits, or two that reach the hundredths: 0.67, but not 2.7 or 0.05."""
    return number.digits >= 3 or (number.digits == 2 and -1 < number.value < 1)


def _units_off(number: Typed, value: Number) -> Number:
    """The error, counted in the last digit that was typed."""
    if number.unit is None:
        return math.inf
    return abs(Fraction(number.value) - Fraction(value)) / number.unit
