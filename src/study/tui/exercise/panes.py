"""What the exercise screen shows beside the editor."""

from pathlib import Path
from typing import Literal

from rich.style import Style
from rich.text import Text

from study.language import tr
from study.render.markdown.document import render
from study.render.palette import Palette
from study.tui.keys import Key
from study.tui.review.card_lines import hint_lines
from study.views.function_view import remark_lines
from study.views.layout import paragraph, parted, titled
from study.views.planted_bug_view import bug_notice_lines
from study.workspace.exercise_session import ExerciseSession

Pane = Literal["task", "reference", "report", "output"]
GO_ON = Key(
    "escape",
    "leave_editor",
    "Done. Leave the editor to go on.",
    "完成了。离开编辑器，继续下一步。",
)
EXPLAIN = Key(
    "space",
    "explain",
    "One more step: explain it in your own words.",
    "还差一步：用自己的话解释原因。",
)


def tab_lines(
    session: ExerciseSession,
    current: str,
    has_output: bool,
    width: int,
    palette: Palette,
) -> list[Text]:
    verdict = "" if session.report is None else " ✓" if session.has_passed else " ✗"
    result = tr("Report", "报告") + verdict if session.graded else tr("Comparison", "对照")
    tabs = {"task": (tr("Task", "任务"), "show('task')")}
    if session.item.is_code:
        tabs["code"] = tr("Code", "代码"), "write"
        tabs["report"] = result, "show('report')"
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


def task_lines(session: ExerciseSession, written: str, width: int, palette: Palette) -> list[Text]:
    exercise, hints = session.item, session.hints_open
    base = Path(exercise.place.path).parent
    answer = paragraph(written, width) if written else []
    return parted(
        bug_notice_lines(session, width, palette),
        remark_lines(session, width, palette, in_app=True),
        render(session.task, width, palette, base),
        hint_lines(exercise.hints, hints, base, width, palette),
        titled(tr("Your answer", "你的答案"), answer, width, palette),
    )
