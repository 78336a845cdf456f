"""The statistics screen."""

from functools import partial

from study.language import tr
from study.tui.keys import Key
from study.tui.page import BACK, SCROLL, Page
from study.views.statistics_view import statistics_lines
from study.workspace.statistics import study_figures


class Statistics(Page):
    KEYS = (SCROLL, Key("w", "app.weak", "practise the weakest", "加练薄弱项"), BACK)

    def __init__(self) -> None:
        super().__init__(tr("Statistics", "统计"))

    def reload(self) -> None:
        self.workspace.catch_up()
        self.text.draw(partial(statistics_lines, study_figures(self.workspace)))
