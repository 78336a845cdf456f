"""The statistics page."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from rich.style import Style
from rich.text import Text

from study.language import counted, tr
from study.progress.mastery import WINDOW_DAYS
from study.progress.scheduling.replay import RECENT_RATINGS
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.views.layout import fitted, hanging, heading, marked, paragraph, parted, side_by_side
from study.views.mastery_view import letter_text, mastery_figures, mastery_row
from study.views.phrases import short_date
from study.workspace.statistics import ObjectiveMastery, StudyFigures

_SHADES = "·░▒▓█"
_BARS = " ▁▂▃▄▅▆▇█"
_CHART_ROWS = 4


def statistics_lines(figures: StudyFigures, width: int, palette: Palette) -> list[Text]:
    sections = (
        (tr("Recall", "回忆率"), _recall),
        (tr("Days studied", "学习日历"), _calendar),
        (tr(f"The next {WINDOW_DAYS} days", f"未来 {WINDOW_DAYS} 天"), _forecast),
        (tr("Weakest items", "薄弱项"), _weakest),
        (tr("Coding mistakes", "常犯的编程错误"), _mistakes),
        (tr("Mastery by chapter and objective", "各章与各目标的掌握情况"), _mastery),
    )
    drawn = [(title, draw(figures, width, palette)) for title, draw in sections]
    return parted(*([heading(title, width, palette), *lines] for title, lines in drawn if lines))


def _recall(figures: StudyFigures, width: int, palette: Palette) -> list[Text]:
    recall = figures.recall
    if not recall.tested:
        text = tr(
            f"The target is {recall.target:.0%}. Yours shows once items come back on a later day.",
            f"目标是 {recall.target:.0%}。等学过的内容隔天再次出现后，这里会显示你的回忆率。",
        )
    else:
        achieved = recall.recalled / recall.tested
        text = tr(
            f"{achieved:.0%} against a target of {recall.target:.0%}: {recall.recalled:,} of "
            f"{counted(recall.tested, 'review', '')} in the last {WINDOW_DAYS} days got an A.",
            f"实际 {achieved:.0%}，目标 {recall.target:.0%}：最近 {WINDOW_DAYS} 天的 "
            f"{recall.tested:,} 次隔日复习中，有 {recall.recalled:,} 次是 A。",
        )
    return paragraph(text, width)


def _calendar(figures: StudyFigures, width: int, palette: Palette) -> list[Text]:
    today, calendar = figures.today, figures.calendar
    weeks = max(min((width - 4) // 2, 53), 1)
    first = today - timedelta(days=today.weekday(), weeks=weeks - 1)
    mondays = [first + timedelta(weeks=week) for week in range(weeks)]
    busiest = max((n for day, n in calendar.items() if first <= day <= today), default=1)
    labels = tr("Mon,,Wed,,Fri,,Sun", "一,,三,,五,,日").split(",")
    lines = [_months(mondays, palette)]
    for weekday, label in enumerate(labels):
        days = [monday + timedelta(days=weekday) for monday in mondays]
        cells = [_cell(day, calendar, busiest, palette) for day in days if day <= today]
        lines.append(Text.assemble(fitted(label, 4, palette.muted), *cells))
    summary = tr(
        f"{counted(figures.reviews, 'rating', '')} on {counted(len(calendar), 'day', '')}"
        f" · {counted(figures.streak, 'day', '')} in a row",
        f"共学习 {len(calendar):,} 天，{figures.reviews:,} 次评级 · 已连续 {figures.streak} 天",
    )
    return lines + paragraph(summary, width, palette.muted)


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
        return paragraph(tr("Nothing is scheduled yet.", "暂时没有安排。"), width)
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
        f"{due[0]:,} due today, {sum(due):,} in all",
        f"今天到期 {due[0]:,} 项，合计 {sum(due):,} 项",
    )
    return lines + paragraph(total, width, palette.muted)


def _weakest(figures: StudyFigures, width: int, palette: Palette) -> list[Text]:
    lines = []
    for item in figures.weakest:
        title = fitted(plain_line(item.title), width - RECENT_RATINGS - 2)
        title.stylize(Style(link=f"study:{item.id}"))
        recent = fitted(letter_text(item.recent, palette), RECENT_RATINGS + 2)
        lines.append(Text.assemble(recent, title))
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
    lines = []
    for chapter in figures.chapters:
        row = mastery_row(plain_line(chapter.title), chapter.mastery, digits, width, palette)
        row.stylize("bold")
        lines.append(row)
        lines += objective_lines(chapter.objectives, digits, width, palette)
    return lines


def objective_lines(
    objectives: Sequence[ObjectiveMastery], digits: int, width: int, palette: Palette
) -> list[Text]:
    """A chapter's objectives, each with how far it is mastered."""
    lines = []
    for objective in objectives:
        if objective.items:
            figures = mastery_figures(objective.mastery, digits, width, palette)
            room = max(width - figures.cell_len, 8)
            text = marked("• ", palette.muted, plain_line(objective.text), room)
            lines += side_by_side([text, [figures]], room)
    return lines
