"""A chapter's objectives, each with how far it is mastered."""

from collections.abc import Sequence

from rich.text import Text

from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.views.text_layout import marked, mastery_figures, side_by_side
from study.workspace.statistics import ObjectiveMastery


def objective_lines(
    objectives: Sequence[ObjectiveMastery], digits: int, width: int, palette: Palette
) -> list[Text]:
    lines = []
    for objective in objectives:
        if objective.items:
            figures = mastery_figures(objective.mastery, digits, width, palette)
            room = max(width - figures.cell_len, 8)
            text = marked("• ", palette.muted, plain_line(objective.text), room)
            lines += side_by_side([text, [figures]], room)
    return lines
