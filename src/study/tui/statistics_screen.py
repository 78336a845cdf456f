"""The statistics screen."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import VerticalScroll

from study.language import tr
from study.tui.keys import Key
from study.tui.page import BACK, SCROLL, Page
from study.tui.widgets.lines import Lines
from study.views.statistics_view import statistics_lines
from study.workspace.statistics import study_figures


class Statistics(Page):
    KEYS = (SCROLL, Key("w", "app.weak", "practise the weakest", "加练薄弱项"), BACK)
    DEFAULT_CSS = "Statistics .sheet > Lines { margin: 1 0; }"

    def __init__(self) -> None:
        super().__init__(tr("Statistics", "统计"))
        self._figures = Lines()

    def compose_body(self) -> ComposeResult:
        yield VerticalScroll(self._figures, classes="sheet")

    def reload(self) -> None:
        self.workspace.catch_up()
        self._figures.draw(partial(statistics_lines, study_figures(self.workspace)))
