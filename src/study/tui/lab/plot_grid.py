"""A lab's plots side by side, each headed by what the last move did to it."""

from typing import NamedTuple

from msgspec.structs import replace
from rich.text import Text

from study.course.lab import View
from study.language import tr
from study.plot import Plot
from study.render.palette import Palette
from study.render.plots.chart import draw
from study.text import printable
from study.tui.lab.movement import Movement, plot_change
from study.tui.widgets.lines import Lines
from study.views.layout import paragraph, parted, side_by_side

_NARROWEST, _LOWEST = 24, 10
# A heading, two lines for the x axis and four rows. In fewer, any curve looks flat.
_FEWEST_LINES = 7
_GAP = 2
# Cells across for each cell up, in a plot of pleasing shape and in the tallest allowed.
_PLEASING, _TALLEST = 3.5, 2


class PanelGrid(NamedTuple):
    columns: int
    panels: int
    width: int
    height: int


def grid_for(plots: int, width: int, height: int) -> PanelGrid:
    """Chooses the grid that shows the most plots legibly in this space, at the largest size."""
    most_columns = max(1, (width + _GAP) // (_NARROWEST + _GAP))
    most_rows = max(1, (height + 1) // (_LOWEST + 1))
    count = max(1, min(plots, most_columns * most_rows))
    grids = [
        PanelGrid(columns, count, (width + _GAP) // columns - _GAP, (height + 1) // rows - 1)
        for columns in range(min(count, most_columns), 0, -1)
        if (rows := -(-count // columns)) <= most_rows
    ]
    # An empty place in the grid is an eyesore, so it is the last resort.
    best = max(grids, key=lambda g: (not count % g.columns, min(g.width / _PLEASING, g.height)))
    return best._replace(height=min(best.height, max(_LOWEST, best.width // _TALLEST)))


class Plots(Lines):
    DEFAULT_CSS = "Plots { height: 1fr; }"

    def __init__(self) -> None:
        super().__init__()
        self._plots: list[tuple[Plot, Movement]] = []
        self._first = 0

    @property
    def _too_small(self) -> bool:
        return self.size.height < _FEWEST_LINES or self.size.width < _NARROWEST

    @property
    def has_more(self) -> bool:
        panels = grid_for(len(self._plots), *self.size).panels
        return not self._too_small and panels < len(self._plots)

    def show(self, view: View, before: View | None) -> None:
        earlier = dict(enumerate(before.plots if before else []))
        self._plots = [(p, plot_change(earlier.get(n), p)) for n, p in enumerate(view.plots)]
        self.draw(self._draw_grid)

    def turn(self) -> None:
        """Brings the next plot into sight."""
        self._first += 1
        self.draw()

    def on_resize(self) -> None:
        self.draw()

    def _draw_grid(self, width: int, palette: Palette) -> list[Text]:
        if self._plots and self._too_small:
            notice = tr("The window is too small for plots.", "窗口太小，放不下图，请调大一些。")
            return paragraph(notice, width, palette.muted)
        grid = grid_for(len(self._plots), width, self.size.height)
        first = self._first % len(self._plots) if self.has_more else 0
        shown = (self._plots[first:] + self._plots[:first])[: grid.panels]
        panels = [_panel(plot, change, grid, palette) for plot, change in shown]
        rows = (panels[n : n + grid.columns] for n in range(0, len(panels), grid.columns))
        lines = parted(*(side_by_side(row, grid.width + _GAP) for row in rows))
        return [Text()] * ((self.size.height - len(lines)) // 2) + lines


def _panel(plot: Plot, change: Movement, grid: PanelGrid, palette: Palette) -> list[Text]:
    badge = change.badge(palette)
    heading = Text.assemble((printable(plot.title), "bold"))
    room = grid.width - heading.cell_len - 1
    if badge.cell_len > room:
        symbol, words = badge[:1], badge[2:]
        badge = words if words.cell_len <= room else symbol
    heading.truncate(max(1, grid.width - 1 - badge.cell_len), overflow="ellipsis")
    chart = draw(replace(plot, title=""), grid.width, grid.height - 1, palette)
    return [Text.assemble(heading, " ", badge), *chart]
