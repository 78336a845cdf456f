"""What the exercise screen shows beside the editor."""

from pathlib import Path
from typing import Literal

from rich.style import Style
from rich.text import Text

from study.course.model import Exercise
from study.grading.report import Report
from study.language import tr
from study.render.markdown.document import render
from study.render.palette import Palette
from study.tui.keys import Key
from study.tui.review.card_lines import hint_lines
from study.views.layout import heading, paragraph, parted

Pane = Literal["task", "reference", "report", "output"]
GO_ON = Key(
    "escape",
    "leave_editor",
    "Passed. Leave the editor to go on.",
    "通过了。离开编辑器，继续下一步。",
)
EXPLAIN = Key(
    "space",
    "explain",
    "One more step: explain it in your own words.",
    "还差一步：用自己的话解释原因。",
)


def tab_lines(
    exercise: Exercise,
    current: str,
    report: Report | None,
    has_output: bool,
    width: int,
    palette: Palette,
) -> list[Text]:
    verdict = "" if report is None else " ✓" if report.passed else " ✗"
    tabs = {"task": (tr("Task", "任务"), "show('task')")}
    if exercise.folder:
        tabs["code"] = tr("Code", "代码"), "write"
        tabs["report"] = tr("Report", "报告") + verdict, "show('report')"
    else:
        tabs["code"] = tr("Your answer", "你的答案"), "write"
    if has_output:
        tabs["output"] = tr("Output", "输出"), "show('output')"
    if current == "reference":
        tabs["reference"] = tr("Reference", "参考实现"), "show('reference')"
    names, rule = Text(), Text()
    for name, (label, action) in tabs.items():
        colour = palette.heading if name == current else palette.muted
        tab = Text(f" {label} ")
        tab.stylize(Style(color=colour, bold=name == current, meta={"action": action}))
        names.append(tab).append(" ")
        rule.append(("━" if name == current else "─") * tab.cell_len, colour)
        rule.append("─", palette.muted)
    return [names, rule.append("─" * (width - rule.cell_len), palette.muted)]


def task_lines(
    exercise: Exercise, hints: int, written: str, width: int, palette: Palette
) -> list[Text]:
    base = Path(exercise.place.path).parent
    return parted(
        render(exercise.task, width, palette, base),
        hint_lines(exercise.hints, hints, base, width, palette),
        [heading(tr("Your answer", "你的答案"), width, palette), *paragraph(written, width)]
        * bool(written),
    )
