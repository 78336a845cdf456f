"""A plot as lines of terminal text: title, curves, axes and legend."""

from itertools import cycle
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from study.plot import Plot, Series
from study.render.palette import Palette
from study.render.plots.axis import Axis, Tick, fit_axis
from study.render.plots.canvas import Canvas, Point, dash_sample

# Series differ in their dashes or symbols as well, for screens and eyes without colour.
LINE_DASHES = ("-", "----  ", "--  ", "--- - ")
GUIDE_DASHES = ("- ", "-   ")
POINT_SYMBOLS = ("●", "×", "◆", "○")

_TOP_DOWN = ("points", "line", "guide")
_FEWEST_ROWS = 3
_FEWEST_COLUMNS = 8
_TALL = 14
_GAP = 2


class _Pen(NamedTuple):
    """How one series is drawn. `pattern` is its dashes or, for points, its symbol."""

    series: Series
    colour: str
    pattern: str


def draw(plot: Plot, width: int, height: int, palette: Palette) -> list[Text]:
    """Exactly `height` lines of at most `width` cells. A small plot drops its captions first."""
    if width < 1 or height < 1:
        return [Text() for _ in range(height)]
    pens = _pens(plot.series, palette)
    # A low plot has no line to spare for its x label, which is then written on the axis.
    x_label = _one_line(plot.x_label)
    on_axis = height < _TALL and cell_len(x_label) < width // 2
    above, below = _captions(plot.title, "" if on_axis else x_label, pens, width, palette)
    with_axes = height - len(above) - 2 >= _FEWEST_ROWS - 1
    above = above if height > 1 else []
    rows = height - len(above) - (2 if with_axes else 0)
    below = below[: max(0, rows - _FEWEST_ROWS)] if with_axes else []
    chart = _chart(plot, pens, width, rows - len(below), with_axes, palette)
    if with_axes and on_axis and x_label:
        chart[-2].truncate(width - cell_len(x_label) - 1)
        chart[-2].append(f" {x_label}")
    lines = [*above, *chart, *below]
    for line in lines:
        line.rstrip()
        line.truncate(width, overflow="ellipsis")
        line.no_wrap = True
    return lines


def _pens(all_series: list[Series], palette: Palette) -> list[_Pen]:
    patterns = {"line": LINE_DASHES, "guide": GUIDE_DASHES, "points": POINT_SYMBOLS}
    turns = {style: cycle(choices) for style, choices in patterns.items()}
    colours = cycle(palette.series)
    pens = []
    for series in all_series:
        if series.colour is None:
            colour = palette.muted if series.style == "guide" else next(colours)
        else:
            colour = palette.series[series.colour % len(palette.series)]
        # A series that the legend does not name has no need to look different.
        pattern = next(turns[series.style]) if series.label else patterns[series.style][0]
        pens.append(_Pen(series, colour, pattern))
    return pens


def _chart(
    plot: Plot, pens: list[_Pen], width: int, rows: int, with_axes: bool, palette: Palette
) -> list[Text]:
    ys = (y for series in plot.series for y in series.y)
    y_axis = fit_axis(ys, plot.y_range, rows, log=plot.log_y, upright=True)
    margin = max((len(tick.label) for tick in y_axis.ticks), default=0)
    if width - margin - 1 < _FEWEST_COLUMNS:
        y_axis, margin = y_axis._replace(ticks=()), 0
    columns = max(1, width - margin - 1) if with_axes else width
    xs = (x for series in plot.series for x in series.x)
    x_axis = fit_axis(xs, plot.x_range, columns, log=plot.log_x, upright=False)

    canvas = Canvas(columns, rows)
    # Within a layer, the first series is drawn last, so that it lies on top.
    layered = sorted(pens, key=lambda pen: _TOP_DOWN.index(pen.series.style))
    for series, colour, pattern in reversed(layered):
        paint = canvas.mark if series.style == "points" else canvas.stroke
        paint(_points(series, x_axis, y_axis), pattern, colour)
    if not with_axes:
        return [canvas.line(row) for row in reversed(range(rows))]

    labels, lines = dict(y_axis.ticks), []
    for row in reversed(range(rows)):
        edge = labels[row] + "┤" if row in labels else "│"
        lines.append(Text.assemble((edge.rjust(margin + 1), palette.muted), canvas.line(row)))
    marked = {tick.cell for tick in x_axis.ticks}
    rule = "".join("┬" if column in marked else "─" for column in range(columns))
    lines.append(Text(f"{'':{margin}}└{rule}", palette.muted))
    lines.append(Text(_tick_labels(x_axis.ticks, margin + 1, width), palette.muted))
    return lines


def _points(series: Series, x_axis: Axis, y_axis: Axis) -> list[Point | None]:
    shares = zip(map(x_axis.share, series.x), map(y_axis.share, series.y), strict=False)
    return [None if x is None or y is None else (x, y) for x, y in shares]


def _tick_labels(ticks: tuple[Tick, ...], indent: int, width: int) -> str:
    line = ""
    for cell, label in ticks:
        start = max(0, min(indent + cell - len(label) // 2, width - len(label)))
        if start + len(label) <= width and (not line or start > len(line)):
            line = line.ljust(start) + label
    return line


def _captions(
    name: str, x_name: str, pens: list[_Pen], width: int, palette: Palette
) -> tuple[list[Text], list[Text]]:
    """The lines above and below the chart, as few as will hold the title, legend and x label."""
    title = Text.assemble((_one_line(name), "bold"))
    legend = _flow([_legend_entry(pen) for pen in pens if pen.series.label], width)
    x_label = Text(x_name, palette.muted)
    if len(legend) == 1 and title and (shared := _side_by_side(title, legend[0], width)):
        title, legend = shared, []
    if x_label:
        if legend and (shared := _side_by_side(legend[0], x_label, width)):
            legend[0] = shared
        else:
            legend.insert(0, _side_by_side(Text(), x_label, width) or x_label)
    return [title] if title else [], legend


def _legend_entry(pen: _Pen) -> Text:
    series = pen.series
    if series.style == "points":
        sample = pen.pattern
    elif series.style == "guide" and len(series.x) == 2 and series.x[0] == series.x[1]:
        sample = "┊"
    else:
        sample = dash_sample(pen.pattern)
    return Text.assemble((sample, pen.colour), " ", _one_line(series.label))


def _flow(entries: list[Text], width: int) -> list[Text]:
    lines: list[Text] = []
    for entry in entries:
        if lines and lines[-1].cell_len + _GAP + entry.cell_len <= width:
            lines[-1] = Text.assemble(lines[-1], " " * _GAP, entry)
        else:
            lines.append(entry)
    return lines


def _side_by_side(left: Text, right: Text, width: int) -> Text | None:
    room = width - left.cell_len - right.cell_len
    return Text.assemble(left, " " * room, right) if room >= _GAP else None


def _one_line(words: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in words).strip()
