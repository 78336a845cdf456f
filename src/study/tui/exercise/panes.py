"""What the exercise screen shows beside the editor."""

from pathlib import Path
from typing import Literal

from rich.style import Style
from rich.text import Text

from study.course.model import Exercise
from study.desk.attempts import reference_of
from study.grading.report import Report
from study.language import tr
from study.render.markdown import render
from study.render.palette import Palette
from study.tui.card import hint_lines
from study.views.code import fenced
from study.views.layout import boxed, paragraph, parted

Pane = Literal["task", "report", "reference"]


def tab_lines(
    exercise: Exercise, current: str, report: Report | None, width: int, palette: Palette
) -> list[Text]:
    verdict = "" if report is None else " ✓" if report.passed else " ✗"
    tabs = {"task": (tr("Task", "任务"), "show('task')")}
    if exercise.folder:
        tabs["code"] = tr("Code", "代码"), "write"
        tabs["report"] = tr("Report", "报告") + verdict, "show('report')"
    else:
        tabs["code"] = tr("Your answer", "你的答案"), "write"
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


def task_lines(exercise: Exercise, hints: int, width: int, palette: Palette) -> list[Text]:
    base = Path(exercise.place.path).parent
    return parted(
        render(exercise.task, width, palette, base),
        hint_lines(exercise.hints, hints, base, width, palette),
    )


def reference_lines(exercise: Exercise, width: int, palette: Palette) -> list[Text]:
    return render(fenced(reference_of(exercise)), width, palette)


def waiting_lines(grading: bool, width: int, palette: Palette) -> list[Text]:
    if grading:
        return paragraph(tr("Grading…", "正在批改……"), width, palette.warning)
    return paragraph(
        tr("Press Ctrl-S to grade your code.", "按 Ctrl-S 批改你的代码。"), width, palette.muted
    )


def invitation_lines(width: int, palette: Palette) -> list[Text]:
    text = tr("One more step: explain it in your own words.", "还差一步：用自己的话解释原因。")
    line = Text.assemble(("space", f"bold {palette.heading}"), "  ", text)
    line.stylize(Style(meta={"action": "finish"}))
    return boxed([line], width, palette.good)
