"""A lab's readouts, table and remark as lines of text, marked with what the last move did."""

from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from study.course.lab import Table, View
from study.render.palette import Palette
from study.text import printable
from study.tui.lab.movement import Movement, readout_change, table_change
from study.views.layout import fitted, paragraph


def readout_lines(view: View, before: View | None, width: int, palette: Palette) -> list[Text]:
    earlier = dict(enumerate(before.readouts if before else []))
    lines = []
    for place, readout in enumerate(view.readouts):
        change = readout_change(earlier.get(place), readout)
        value = Text.assemble((str(readout), _emphasis(change, palette)), " ")
        value.append(change.badge(palette)[:1] or " ")
        label = fitted(readout.label, width - value.cell_len - 1)
        lines.append(Text.assemble(label, " ", value))
    return lines


def note_lines(view: View, before: View | None, width: int, palette: Palette) -> list[Text]:
    """The table and the remark, whichever the lab has."""
    earlier = before.table if before else None
    lines = _table_lines(view.table, earlier, palette) if view.table else []
    if view.remark:
        lines += paragraph(view.remark, width, palette.maths)
    return lines


def _table_lines(table: Table, before: Table | None, palette: Palette) -> list[Text]:
    rows = [list(map(printable, row)) for row in ([table.title, *table.columns], *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip_longest(*rows, fillvalue="")]
    change = table_change(before, table)
    lines = []
    for place, (name, *cells) in enumerate(rows):
        line = Text.assemble((name, "" if place else "bold"), " " * (widths[0] - cell_len(name)))
        for cell, width in zip(cells, widths[1:], strict=True):
            line.append(" " * (2 + max(width, 6) - cell_len(cell)))
            line.append(cell, _emphasis(change, palette) if place else palette.muted)
        lines.append(line)
    lines[0].append("  ").append(change.badge(palette))
    return lines


def _emphasis(change: Movement, palette: Palette) -> str:
    return "bold" if change in (Movement.UNKNOWN, Movement.SAME) else f"bold {palette.warning}"
