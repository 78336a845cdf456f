"""The statistics page."""

from collections.abc import Mapping
from datetime import date, timedelta

from rich.style import Style
from rich.text import Text

from study.language import counted, tr
from study.progress.mastery import WINDOW_DAYS
from study.progress.scheduling.replay import RECENT_RATINGS
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.views.layout import fitted, hanging, heading, paragraph, parted, titled
from study.views.mastery_view import heading_with_legend, letter_text, mastery_row, objective_lines
from study.views.sentences.phrases import in_a_row, percent, short_date
from study.views.sentences.plan_phrases import amounts, plan_in_words
from study.workspace.statistics import NextStep, PageFigures, StudyFigures
from study.workspace.today import Plan

_SHADES = "·░▒▓█"
_BARS = " ▁▂▃▄▅▆▇█"
_CHART_ROWS = 4
# Until then the days are listed, since a calendar would be nearly empty.
_CALENDAR_FROM_DAYS = 14
# More chapters than this that are not begun share a line, or they would bury those that are.
_UNSEEN_LISTED = 3


def statistics_lines(
    figures: PageFigures, width: int, palette: Palette, *, with_keys: bool = False
) -> list[Text]:
    """The next steps come with their commands, or with `with_keys` with the digits to press."""
    sections = (
        (tr("Weakest items", "薄弱项"), _weakest),
        (tr("Coding mistakes", "常犯的编程错误"), _mistakes),
        (tr("Reviews to come", "未来的复习"), _forecast),
        (tr("Days studied", "学习日历"), _days),
    )
    return parted(
        [
            heading(tr("What to do next", "下一步"), width, palette),
            *_next_steps(figures, with_keys, width, palette),
        ],
        _mastery(figures.study, width, palette),
        *(
            titled(title, draw(figures.study, width, palette), width, palette)
            for title, draw in sections
        ),
    )


def _next_steps(figures: PageFigures, with_keys: bool, width: int, palette: Palette) -> list[Text]:
    lines, plan, today = [], figures.plan, figures.study.today.toordinal()
    if plan.day > today:
        done = paragraph(tr("Nothing more is due today", "今天的任务完成了"), width - 3)
        ahead = plan_in_words(plan, today)
        done += paragraph(ahead, width - 3, palette.muted) if ahead else []
        lines += hanging(Text("✓  ", palette.good), done)
    for number, step in enumerate(figures.study.next, 1):
        words = paragraph(_step_in_words(step, plan), width - 3)
        words += [] if with_keys else paragraph(_command(step), width - 3, palette.code)
        for line in hanging(Text(f"{number}  ", f"bold {palette.heading}"), words):
            lines.append(Text.assemble(line, meta={"action": f"step({number})"}))
    return lines


def _step_in_words(step: NextStep, plan: Plan) -> str:
    title, recall = plain_line(step.title), percent(step.recall)
    match step.action:
        case "begin":
            return tr(f"Today: {amounts(plan)}", f"今天：{amounts(plan)}")
        case "reread":
            return tr(
                f"Reread “{title}”, which teaches your weakest item",
                f"重读“{title}”：你最薄弱的一项出自这一节",
            )
        case "practise" if not title:
            items = counted(len(step.ids), "item", "项")
            return tr(
                f"For more, practise the {items} that you missed",
                f"想多练一点，可以加练没答好的 {items}",
            )
        case "practise":
            return tr(
                f"Practise “{title}”: what you studied of it is at {recall}",
                f"加练“{title}”：学过的部分只能想起 {recall}",
            )
        case "test":
            return tr(
                f"Test yourself on “{title}”: you have been through all of it",
                f"闭卷自测“{title}”：这一章已经全部学过",
            )


def _command(step: NextStep) -> str:
    name = {"reread": "read", "test": "test"}.get(step.action, "review")
    return " ".join(("study", name, *step.ids))


def _days(figures: StudyFigures, width: int, palette: Palette) -> list[Text]:
    calendar, recall = figures.calendar, figures.recall
    if not calendar:
        return []
    is_young = (figures.today - min(calendar)).days < _CALENDAR_FROM_DAYS
    summary = tr(
        f"{counted(figures.reviews, 'rating', '')} on {counted(len(calendar), 'day', '')}",
        f"共学习 {len(calendar):,} 天，{figures.reviews:,} 次评级",
    )
    if figures.streak:
        summary += f" · {in_a_row(figures.streak)}"
    lines = (_day_bars if is_young else _calendar)(figures, width, palette)
    lines += paragraph(summary, width, palette.muted)
    if not recall.tested:
        return lines
    achieved = recall.recalled / recall.tested
    measured = tr(
        f"You recalled {achieved:.0%}, against a target of {recall.target:.0%}: "
        f"{recall.recalled:,} of {counted(recall.tested, 'review', '')} "
        f"in the last {WINDOW_DAYS} days got an A.",
        f"实际回忆率 {achieved:.0%}，目标 {recall.target:.0%}：最近 {WINDOW_DAYS} 天的 "
        f"{recall.tested:,} 次隔日复习中，有 {recall.recalled:,} 次是 A。",
    )
    return lines + paragraph(measured, width)


def _day_bars(figures: StudyFigures, width: int, palette: Palette) -> list[Text]:
    days = sorted(figures.calendar.items())[-_CALENDAR_FROM_DAYS:]
    room, most = max(min(width - 18, 40), 1), max(count for _, count in days)
    return [
        Text.assemble(
            fitted(short_date(day.toordinal()), 9, palette.muted),
            ("■" * -(-count * room // most), palette.good),
            f" {count:,}",
        )
        for day, count in days
    ]


def _calendar(figures: StudyFigures, width: int, palette: Palette) -> list[Text]:
    today, calendar = figures.today, figures.calendar
    monday = today - timedelta(days=today.weekday())
    weeks = max(min((width - 4) // 2, 53, ((monday - min(calendar)).days + 13) // 7), 1)
    mondays = [monday - timedelta(weeks=back) for back in reversed(range(weeks))]
    busiest = max((n for day, n in calendar.items() if mondays[0] <= day <= today), default=1)
    labels = tr("Mon,,Wed,,Fri,,Sun", "一,,三,,五,,日").split(",")
    lines = [_months(mondays, palette)]
    for weekday, label in enumerate(labels):
        days = [monday + timedelta(days=weekday) for monday in mondays]
        cells = [_cell(day, calendar, busiest, palette) for day in days if day <= today]
        lines.append(Text.assemble(fitted(label, 4, palette.muted), *cells))
    return lines


def _months(mondays: list[date], palette: Palette) -> Text:
    line = Text(" " * 4, palette.muted)
    for week, monday in enumerate(mondays[:-1]):
        if monday.day <= 7:
            line.append(" " * (4 + 2 * week - line.cell_len))
            line.append(tr(f"{monday:%b}", f"{monday.month}月"))
    return line


def _cell(day: date, calendar: Mapping[date, int], busiest: int, palette: Palette) -> Text:
    level = -(-calendar.get(day, 0) * (len(_SHADES) - 1) // busiest)
    return Text(_SHADES[level] * 2, palette.good) if level else Text("· ", palette.muted)


def _forecast(figures: StudyFigures, width: int, palette: Palette) -> list[Text]:
    due, most = figures.forecast, max(figures.forecast)
    if not most:
        return []
    margin = len(f"{most:,}") + 1
    step = max(min((width - margin) // len(due), 3), 1)
    eighths = [-(-count * _CHART_ROWS * 8 // most) for count in due]
    lines = []
    for row in reversed(range(_CHART_ROWS)):
        bars = (_BARS[max(min(height - row * 8, 8), 0)] * max(step - 1, 1) for height in eighths)
        label = f"{most:,}" if row == _CHART_ROWS - 1 else ""
        chart = "".join(bar.ljust(step) for bar in bars)
        lines.append(Text.assemble((label.ljust(margin), palette.muted), (chart, palette.heading)))
    start = figures.today.toordinal()
    ticks = (fitted(short_date(start + ahead), 7 * step) for ahead in range(0, 28, 7))
    lines.append(Text.assemble(" " * margin, *ticks, style=palette.muted))
    total = tr(
        f"{due[0]:,} due today, {sum(due):,} in {WINDOW_DAYS} days",
        f"今天到期 {due[0]:,} 项，{WINDOW_DAYS} 天内共 {sum(due):,} 项",
    )
    return lines + paragraph(total, width, palette.muted)


def _weakest(figures: StudyFigures, width: int, palette: Palette) -> list[Text]:
    lines = []
    for item in figures.weakest:
        title = fitted(plain_line(item.title), width - RECENT_RATINGS - 7)
        title.stylize(Style(link=f"study:{item.id}"))
        recent = fitted(letter_text(item.recent, palette), RECENT_RATINGS + 1)
        lines.append(Text.assemble(recent, (f"{percent(item.recall):>4}  ", palette.muted), title))
    return lines


def _mistakes(figures: StudyFigures, width: int, palette: Palette) -> list[Text]:
    lines = []
    for mistake in figures.mistakes:
        where = f"{mistake.id} · {', '.join(mistake.exercises)}"
        said = paragraph(mistake.message, width - 5) if mistake.message else []
        times = Text(f"{mistake.times:>3}× ", palette.warning)
        lines += hanging(times, [*said, *paragraph(where, width - 5, palette.muted)])
    return lines


def _mastery(figures: StudyFigures, width: int, palette: Palette) -> list[Text]:
    digits = len(str(max((chapter.mastery.total for chapter in figures.chapters), default=0)))
    seen = sum(chapter.mastery.seen for chapter in figures.chapters)
    recalled = round(sum(each.mastery.recall * each.mastery.total for each in figures.chapters))
    overall = tr(
        f"About {recalled:,} of the {counted(seen, 'item', '')} that you have studied.",
        f"学过的 {seen:,} 项中，大约能想起 {recalled:,} 项。",
    )
    lines = [
        heading_with_legend(tr("What you would recall today", "今天能想起多少"), width, palette)
    ]
    lines += paragraph(overall, width) if seen else []
    chapters = [each for each in figures.chapters if each.mastery.total]
    unseen = [each.mastery.total for each in chapters if not each.mastery.seen]
    folded = seen and len(unseen) > _UNSEEN_LISTED
    for chapter in (each for each in chapters if each.mastery.seen or not folded):
        row = mastery_row(plain_line(chapter.title), chapter.mastery, digits, width, palette)
        if chapter.mastery.seen:
            row.stylize("bold")
        begun = [objective for objective in chapter.objectives if objective.mastery.seen]
        lines += [row, *objective_lines(begun, digits, width, palette)]
    if folded:
        rest = tr(
            f"{len(unseen):,} more chapters, with {sum(unseen):,} items, are not begun.",
            f"另有 {len(unseen):,} 章尚未开始，共 {sum(unseen):,} 项。",
        )
        lines += paragraph(rest, width, palette.muted)
    return lines
