"""Fits a displayed formula to the screen, breaking it where a typesetter would."""

from study.render.maths.boxes import Box, beside, flat, stacked
from study.render.maths.grouping import is_ending
from study.render.maths.symbols import COMMANDS
from study.render.maths.tex_parser import parse
from study.render.maths.tree import Array, Row, TexError
from study.render.maths.two_dimensions import Piece, draw, joined, pieces

_INDENT = 2


def typeset_display(tex: str, width: int) -> Box | None:
    """The formula in two dimensions; None if it cannot be typeset, or not within `width`."""
    row = parse(tex)
    if row is None:
        return None
    try:
        whole = draw(row)
    except TexError:  # scripts are on one line, which cannot hold everything
        return None
    if whole.width <= width:
        return whole
    runs = [run for equation in _equations(row) for run in _runs(pieces(equation), width - _INDENT)]
    lines = [_indented(run) for run in runs]
    if any(box.height > 1 for box in lines):
        lines = [box for each in lines for box in (flat(""), each)][1:]
    broken = stacked(lines, align="l")
    return broken if broken.width <= width else None


def _equations(row: Row) -> list[Row]:
    """Splits aligned equations into separate rows, so that each can break by itself."""
    array = row[0]
    alone = all(map(is_ending, row[1:2]))
    if not (alone and isinstance(array, Array) and array.layout in ("aligned", "gathered")):
        return [row]
    equations: list[Row] = [()] * len(array.rows)
    for at, cells in enumerate(array.rows):
        for column, cell in enumerate(cells):
            equations[at] += (COMMANDS["quad"], *cell) if column and column % 2 == 0 else cell
    equations[-1] += row[1:]
    return equations


def _indented(run: list[Piece]) -> Box:
    """Draws a line, indented if it carries on from an operator and starts no new statement."""
    indent = _INDENT if (run[0].cost or 0) > 1 else 0
    return beside([flat(" " * indent), joined(_trimmed(run))])


def _runs(parts: list[Piece], width: int) -> list[list[Piece]]:
    """Breaks at the cheapest places, and at costlier ones only within what is still too wide."""
    costs = [part.cost for part in parts[1:] if part.cost is not None]
    if not costs or _width(parts) <= width:
        return [parts] if parts else []
    cheapest = min(costs)
    starts = [0, *(at for at, part in enumerate(parts) if at and part.cost == cheapest)]
    runs: list[list[Piece]] = []
    was_broken = False
    for start, end in zip(starts, [*starts[1:], len(parts)], strict=True):
        first, *rest = _runs(parts[start:end], width)
        # Two statements share a line only if both are whole.
        apart = was_broken or (bool(rest) and cheapest <= 1)
        if runs and not apart and _width(runs[-1] + first) <= width:
            first = runs.pop() + first
        runs += [first, *rest]
        was_broken = bool(rest)
    return runs


def _trimmed(run: list[Piece]) -> list[Piece]:
    run = [run[0]._replace(space=""), *run[1:]]
    while len(run) > 1 and not "".join(run[-1].box.rows).strip():
        run.pop()
    return run


def _width(run: list[Piece]) -> int:
    return sum(len(part.space) + part.box.width for part in _trimmed(run))
