"""How today's plan looks."""

from rich.style import Style
from rich.text import Text

from study.language import counted, tr
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.views.phrases import about_minutes, outlook
from study.views.text_layout import fitted, paragraph
from study.workspace.today import Plan

_BEGIN = {"action": "app.open('review')"}


def plan_lines(plan: Plan, width: int, palette: Palette) -> list[Text]:
    streak = counted(plan.streak, "day", "天")
    streak = tr(f"{streak} in a row", f"已连续 {streak}") if plan.streak > 1 else ""
    waiting = tr(
        f"{plan.waiting:,} more will come in daily portions.",
        f"另有 {plan.waiting:,} 项会分摊到之后几天。",
    ) * bool(plan.waiting)
    if not (plan.reviews or plan.new or plan.exercises):
        done = Text(tr("✓ Nothing more is due today", "✓ 今天的任务完成了"), f"bold {palette.good}")
        more = tr("To do more, press p on a chapter.", "想多学一点，可以选中一章按 p。")
        ahead = " ".join(filter(None, (waiting or outlook(plan.forecast, plan.today), more)))
        return [_spread(done, streak, width, palette), *paragraph(ahead, width, palette.muted)]
    amounts = (
        (plan.reviews, tr("to review", "张待复习")),
        (plan.new, tr("new", "张新卡片")),
        (plan.exercises, tr("exercise" + "s" * (plan.exercises != 1), "个练习")),
    )
    counts = Text("    ").join(
        Text.assemble((f"{n:,}", "bold"), f" {what}", style="" if n else palette.muted)
        for n, what in amounts
    )
    begin = Text(tr("  enter  Begin  ", "  enter  开始  "))
    begin.stylize(Style(reverse=True, bold=True, color=palette.heading, meta=_BEGIN))
    advice = waiting or tr(
        f"New from: {plan.next_chapter}", f"新内容来自：{plan.next_chapter}"
    ) * bool(plan.next_chapter)
    return [
        _spread(counts, about_minutes(plan.minutes), width, palette),
        fitted(plain_line(advice), width, palette.muted),
        Text(),
        _spread(begin, streak, width, palette),
    ]


def _spread(left: Text, right: str, width: int, palette: Palette) -> Text:
    aside = Text(right, palette.muted)
    if left.cell_len + aside.cell_len >= width:
        return left
    return Text.assemble(fitted(left, width - aside.cell_len), aside)
