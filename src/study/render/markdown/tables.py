"""Fits a table to the screen. If its columns cannot fit, lists one record after another."""

from rich.style import Style
from rich.text import Text

from study.render.palette import Palette
from study.render.wrap import stack, widest_word, wrap

_GAP = 2
_NARROWEST = 8  # a column is not squeezed below this


def table_lines(
    rows: list[list[Text]], aligns: list[str], width: int, palette: Palette
) -> list[Text]:
    """Draws rows under a header row. `aligns` holds left, center or right for each column."""
    for heading in rows[0]:
        heading.stylize_before(Style(bold=True))
    widths = _column_widths(rows, width - _GAP * (len(aligns) - 1))
    if widths is None:
        return _records(rows, width)
    header, *body = (_row(cells, widths, aligns) for cells in rows)
    rule = (" " * _GAP).join("─" * each for each in widths)
    spaced = any(len(row) > 1 for row in body)
    return [*header, Text.assemble((rule, Style(color=palette.muted))), *stack(body, spaced)]


def _column_widths(rows: list[list[Text]], room: int) -> list[int] | None:
    columns = list(zip(*rows, strict=True))
    natural = [
        max(1, *(line.cell_len for cell in column for line in wrap(cell, max(room, 2))))
        for column in columns
    ]
    if sum(natural) <= room:
        return natural
    # Words and formulas stay whole if they can.
    whole = [max(_NARROWEST, *map(widest_word, column)) for column in columns]
    widths = [min(pair) for pair in zip(whole, natural, strict=True)]
    if sum(widths) > room:
        return None
    for _ in range(room - sum(widths)):
        # Short columns are completed first; long ones share the rest by their length.
        short = [at for at, each in enumerate(widths) if each < natural[at]]
        widths[min(short, key=lambda at: widths[at] / natural[at] ** 0.5)] += 1
    return widths


def _row(cells: list[Text], widths: list[int], aligns: list[str]) -> list[Text]:
    wrapped = [wrap(cell, width) for cell, width in zip(cells, widths, strict=True)]
    lines = []
    for y in range(max(map(len, wrapped))):
        parts = [cell[y] if y < len(cell) else Text() for cell in wrapped]
        for part, width, align in zip(parts, widths, aligns, strict=True):
            spare = width - part.cell_len
            left = {"center": spare // 2, "right": spare}.get(align, 0)
            part.pad_left(left)
            part.pad_right(spare - left)
        line = Text(" " * _GAP).join(parts)
        line.rstrip()
        lines.append(line)
    return lines


def _records(rows: list[list[Text]], width: int) -> list[Text]:
    headings, *records = rows
    if not records:
        return [line for heading in headings for line in wrap(heading, width)]
    lines: list[Text] = []
    indent = 2 if width > _NARROWEST else 0
    for cells in records:
        lines.append(Text())
        for heading, cell in zip(headings, cells, strict=True):
            field = Text.assemble(heading, ": " if heading else "", cell)
            first, *rest = wrap(field, width - indent)
            lines += [first, *(Text.assemble(" " * indent, line) for line in rest)]
    return lines[1:]
