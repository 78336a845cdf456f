"""What the first screen draws around its list: the first question, the plan, alerts and keys."""

from collections.abc import Callable

from rich.style import Style
from rich.text import Text

from study.language import tr
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.tui.today_keys import (
    ALERT_KEYS,
    BEGIN,
    FOCUS,
    GO_IN,
    GO_OUT,
    JUST_THIS,
    OWN_NOTES,
    PUT_AWAY,
)
from study.views.layout import fitted, paragraph
from study.views.sentences.focus_phrases import reach_sentence
from study.views.sentences.phrases import about_minutes, in_a_row, next_reviews
from study.workspace.teaching.focus import FocusProgress
from study.workspace.today import Alert, Plan


def row_keys_line(
    applies: Callable[[str], bool], due: int, is_away: bool, palette: Palette
) -> Text:
    """The keys for the selected row. They stand under the list, as the footer has no room."""
    waiting = tr(f" ({due:,} due)", f"（{due:,} 项到期）") if due else ""
    labels = {
        JUST_THIS: (f"study just this{waiting}", f"只学这个{waiting}"),
        GO_IN: ("open", "打开"),
        GO_OUT: ("back", "上一层"),
        PUT_AWAY: ("bring the course back", "恢复内置课程")
        if is_away
        else ("put the course away", "收起内置课程"),
    }
    keys = (key._replace(en=en, zh=zh) for key, (en, zh) in labels.items() if applies(key.action))
    return Text("   ", palette.muted).join(key.button(palette) for key in keys)


def alert_line(alert: Alert, palette: Palette) -> Text:
    button = ALERT_KEYS[alert.command].button(palette)
    return Text.assemble(("! ", f"bold {palette.warning}"), f"{alert.text} ", button)


def first_question_lines(width: int, palette: Palette) -> list[Text]:
    answers = {
        BEGIN: (
            tr("From the beginning", "从头学起"),
            tr("a short lesson, then its questions", "先读一小节，再回答问题"),
        ),
        FOCUS: (
            tr("Straight to a chapter", "直接学某一章"),
            tr("its core first", "从这一章的核心开始"),
        ),
        OWN_NOTES: (
            tr("With my own notes", "用我自己的笔记"),
            tr("Markdown, notebooks, saved pages", "Markdown、notebook、保存的网页"),
        ),
    }
    lines = [Text(tr("Where would you like to start?", "你想从哪里开始？"), "bold"), Text()]
    for key, (answer, detail) in answers.items():
        cap = Text(f"{key.cap:^7}", f"bold {palette.heading}{' reverse' if key is BEGIN else ''}")
        row = Text.assemble(cap, "  ", fitted(answer, 25), (detail, palette.muted))
        lines.append(Text.assemble(row, meta={"action": key.action}))
    return lines


def plan_lines(
    plan: Plan, focus: FocusProgress | None, days_in_row: int, width: int, palette: Palette
) -> list[Text]:
    streak = in_a_row(days_in_row) if days_in_row > 1 else ""
    waiting = ""
    if more := plan.waiting:
        waiting = tr(
            f"{more:,} more will come in daily portions.", f"另有 {more:,} 项会分摊到之后几天。"
        )
    in_focus = [_focus_line(focus, width, palette)] if focus else []
    if focus and focus.outlook:
        colour = palette.good if focus.outlook.reach.in_reach else palette.warning
        in_focus += paragraph(reach_sentence(focus.outlook), width, colour)
    if not plan.has_work:
        done = Text(tr("✓ Nothing more is due today", "✓ 今天的任务完成了"), f"bold {palette.good}")
        go_on = tr("To do more, press p on a chapter.", "想多学一点，可以选中一章按 p。")
        ahead = " ".join(filter(None, (waiting or next_reviews(plan.forecast, plan.day), go_on)))
        lines = [_with_aside(done, streak, width, palette), *paragraph(ahead, width, palette.muted)]
        return lines + in_focus
    begin = Text(tr("  enter  Begin  ", "  enter  开始  "))
    begin.stylize(
        Style(reverse=True, bold=True, color=palette.heading, meta={"action": BEGIN.action})
    )
    source = plain_line(plan.next_chapter)
    is_obvious = not source or (focus and focus.title == plan.next_chapter)
    advice = waiting or ("" if is_obvious else tr(f"New from: {source}", f"新内容来自：{source}"))
    return [
        _with_aside(_counts(plan, palette), about_minutes(plan.minutes), width, palette),
        *([fitted(advice, width, palette.muted)] if advice else []),
        *in_focus,
        Text(),
        _with_aside(begin, streak, width, palette),
    ]


def _counts(plan: Plan, palette: Palette) -> Text:
    lessons, exercises = len(plan.lessons), plan.exercises
    amounts = [
        (plan.reviews, tr("to review", "张待复习")),
        (plan.new, tr("new", "张新卡片")),
        (exercises, tr("exercise" if exercises == 1 else "exercises", "个练习")),
    ]
    if lessons:
        amounts.insert(1, (lessons, tr("lesson" if lessons == 1 else "lessons", "节讲解")))
    return Text("   ").join(
        Text.assemble((f"{n:,}", "bold"), f" {what}", style="" if n else palette.muted)
        for n, what in amounts
    )


def _focus_line(focus: FocusProgress, width: int, palette: Palette) -> Text:
    done, state = focus.core - focus.core_left, ""
    if not focus.has_new:
        state = tr("all seen: # tests it", "已全部学过，按 # 自测")
    elif focus.core:
        state = tr("core", "核心") + (f" {done}/{focus.core}" if focus.core_left else " ✓")
    title = tr("In focus: ", "主攻：") + plain_line(focus.title)
    return _with_aside(Text(title, palette.muted), state, width, palette)


def _with_aside(left: Text, right: str, width: int, palette: Palette) -> Text:
    """Puts `right` at the end of the line, if there is room for it."""
    aside = Text(right, palette.muted)
    if left.cell_len + aside.cell_len >= width:
        return left
    return Text.assemble(fitted(left, width - aside.cell_len), aside)
