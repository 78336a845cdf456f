"""Rectangles of text with a baseline, and the ways to put them together."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from study.render.maths.symbols import pairs

# Each bracket's top, middle and bottom, in the box-drawing characters that every font joins up.
_TALL = pairs("""
    ( ╭│╰  ) ╮│╯  [ ┌│└  ] ┐│┘  { ╭│╰  } ╮│╯  | │││  ‖ ║║║  ⌊ ││└  ⌋ ││┘  ⌈ ┌││  ⌉ ┐││  ∫ ⌠│⌡
""")
_BRACE_POINTS = {"{": "┤", "}": "├"}


class Box(NamedTuple):
    rows: tuple[str, ...]  # all of the same width
    width: int
    baseline: int = 0

    @property
    def height(self) -> int:
        return len(self.rows)


def flat(text: str) -> Box:
    return Box((text,), cell_len(text))


def padded(box: Box, width: int, align: str = "c") -> Box:
    spare = width - box.width
    left = {"l": 0, "c": spare // 2, "r": spare}[align]
    rows = tuple(" " * left + row + " " * (spare - left) for row in box.rows)
    return Box(rows, width, box.baseline)


def beside(boxes: Sequence[Box]) -> Box:
    """Puts the boxes side by side, on one baseline."""
    baseline = max((box.baseline for box in boxes), default=0)
    height = baseline + max((box.height - box.baseline for box in boxes), default=1)
    rows = tuple("".join(_row(box, y - baseline) for box in boxes) for y in range(height))
    return Box(rows, sum(box.width for box in boxes), baseline)


def stacked(boxes: Sequence[Box], main: int | None = None, align: str = "c") -> Box:
    """Puts the boxes one above another. The baseline is that of `boxes[main]`, or the middle."""
    width = max(box.width for box in boxes)
    rows = tuple(row for box in boxes for row in padded(box, width, align).rows)
    if main is None:
        return Box(rows, width, (len(rows) - 1) // 2)
    return Box(rows, width, sum(box.height for box in boxes[:main]) + boxes[main].baseline)


def bracket(glyph: str, around: Box) -> Box:
    """Draws the bracket as tall as the box."""
    if around.height == 1 or glyph not in _TALL:
        return flat(glyph)
    top, middle, bottom = list(_TALL[glyph])
    rows = list(top + middle * (around.height - 2) + bottom)
    if glyph in _BRACE_POINTS and around.height > 2:
        rows[(around.height - 1) // 2] = _BRACE_POINTS[glyph]
    return Box(tuple(rows), 1, around.baseline)


def _row(box: Box, below_baseline: int) -> str:
    y = box.baseline + below_baseline
    return box.rows[y] if 0 <= y < box.height else " " * box.width
