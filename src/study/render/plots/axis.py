"""One axis of a plot: the range that it shows, and round ticks that fit along it."""

import math
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import pairwise, product
from typing import NamedTuple

# Further out than this many axis lengths, a point is as good as infinitely far away.
_FAR = 1e9
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Tick(NamedTuple):
    cell: int
    label: str


class Axis(NamedTuple):
    """A plot's range and ticks. On a log axis, `low` and `high` are powers of ten."""

    low: float
    high: float
    log: bool
    ticks: tuple[Tick, ...] = ()

    def share(self, value: float) -> float | None:
        """0 at the low end and 1 at the high end. None for a value that has no place."""
        if not _placeable(value, self.log):
            return None
        return self.along(math.log10(value) if self.log else value)

    def along(self, place: float) -> float:
        # Halves, because the difference of two finite floats can overflow.
        return max(-_FAR, min(_FAR, (place / 2 - self.low / 2) / (self.high / 2 - self.low / 2)))


def fit_axis(
    values: Iterable[float],
    fixed: tuple[float, float] | None,
    cells: int,
    *,
    log: bool,
    upright: bool,
) -> Axis:
    """An axis `cells` long. Unless its range is fixed, an upright one may grow to end on ticks."""
    given = [end for end in fixed or () if _placeable(end, log)]
    is_fixed = len(given) == 2
    low, high = _extent(given if is_fixed else values, log)
    may_grow = upright and not is_fixed
    # Rows are coarse, so one left over at the top can be the price of evenly spaced ticks.
    lengths = (cells, cells - 1) if upright and cells > 4 else (cells,)

    best, lowest_cost = Axis(low, high, log), math.inf
    for step, grows, length in product(_round_steps(low, high, log), {False, may_grow}, lengths):
        start, end = Decimal(repr(low)), Decimal(repr(high))
        if grows:
            start, end = math.floor(start / step) * step, math.ceil(end / step) * step
        marks = _multiples(step, start, end)
        if length < cells:
            end += (end - start) / (length - 1)
        axis = Axis(float(start), float(end), log)
        if not 0 < len(marks) <= cells or math.isinf(axis.low) or math.isinf(axis.high):
            continue
        ticks = _ticks(axis, marks, cells)
        unused = 1 - (axis.along(high) - axis.along(low))
        cost = _spacing_cost(ticks, cells, upright) + 4 * unused
        cost += 1 if may_grow and not grows else 0
        cost += 0.3 if _is_quarter(step) else 0
        if cost < lowest_cost:
            best, lowest_cost = axis._replace(ticks=ticks), cost
    return best if len(best.ticks) > 1 else _with_two_ticks(best, cells, upright)


def _with_two_ticks(axis: Axis, cells: int, upright: bool) -> Axis:
    """Keeps the outermost two ticks where all will not fit, since one tick gives no scale."""
    for step in sorted(_round_steps(axis.low, axis.high, axis.log), reverse=True):
        marks = _multiples(step, Decimal(repr(axis.low)), Decimal(repr(axis.high)))
        if len(marks) > 1 and not _is_quarter(step):
            ticks = _ticks(axis, [marks[0], marks[-1]], cells)
            if math.isfinite(_spacing_cost(ticks, cells, upright)):
                return axis._replace(ticks=ticks)
    return axis


def _multiples(step: Decimal, start: Decimal, end: Decimal) -> list[Decimal]:
    return [n * step for n in range(math.ceil(start / step), math.floor(end / step) + 1)]


def _is_quarter(step: Decimal) -> bool:
    return step.as_tuple().digits == (2, 5)


def _ticks(axis: Axis, marks: list[Decimal], cells: int) -> tuple[Tick, ...]:
    places = [int(axis.along(float(mark)) * (cells - 1) + 0.5) for mark in marks]
    return tuple(map(Tick, places, _labels(marks, axis.log)))


def _placeable(value: float, log: bool) -> bool:
    return math.isfinite(value) and (value > 0 or not log)


def _extent(values: Iterable[float], log: bool) -> tuple[float, float]:
    usable = [value for value in values if _placeable(value, log)]
    if not usable:
        return 0.0, 1.0
    low, high = float(min(usable)), float(max(usable))
    if log:
        low, high = math.log10(low), math.log10(high)
        return (low, high) if high - low >= 1 else (math.ceil(low) - 1, math.floor(high) + 1)
    size = max(abs(low), abs(high))
    if size < 1e-300:
        return -1.0, 1.0
    if high - low > size * 1e-9:
        return low, high
    # Constant, but for rounding error: put the line where it can be read.
    near, far = low / 2, low * 1.5 if size < 1e308 else low
    return min(near, far), max(near, far)


def _round_steps(low: float, high: float, log: bool) -> Iterator[Decimal]:
    magnitude = (Decimal(high) - Decimal(low)).adjusted()
    for power in (magnitude - 1, magnitude, magnitude + 1):
        for digits in ("1", "2", "2.5", "5"):
            step = Decimal(digits).scaleb(power)
            if not log or step == step.to_integral_value():
                yield step


def _labels(marks: list[Decimal], log: bool) -> list[str]:
    if log:
        if all(-3 <= mark <= 3 for mark in marks):
            return [f"{Decimal(10) ** mark:f}" for mark in marks]
        powers = (int(mark) for mark in marks)
        return [{0: "1", 1: "10"}.get(n, "10" + str(n).translate(_RAISED)) for n in powers]
    plain = -4 < max(abs(mark) for mark in marks).adjusted() < 6
    written = (format(mark.normalize(), "f" if plain or not mark else "e") for mark in marks)
    return [label.replace("e+", "e") for label in written]


def _spacing_cost(ticks: tuple[Tick, ...], cells: int, upright: bool) -> float:
    """Zero for ticks at an even and comfortable spacing, infinite where labels would collide."""
    gaps = [after.cell - before.cell for before, after in pairwise(ticks)]
    if not gaps:
        return 5
    # The labels at the ends of a level axis may be pushed inwards, so leave room for that.
    if min(gaps) < (1 if upright else max(len(tick.label) for tick in ticks) + 3):
        return math.inf
    ideal = max(2.5, cells / 5) if upright else max(9, cells / 7)
    unevenness = 1 - min(gaps) / max(gaps)
    touching_or_lonely = 0.6 if min(gaps) == 1 or len(gaps) == 1 else 0
    return abs(math.log(sum(gaps) / len(gaps) / ideal)) + 3 * unevenness + touching_or_lonely
