"""Short phrases that several screens and commands share. Nothing heavy is imported here."""

from collections.abc import Mapping, Sequence

from study.language import Phrase, counted, tr
from study.progress.days import Day, date_of
from study.progress.events import Letter
from study.progress.scheduling.replay import Standing

COURSE_IS_AWAY = Phrase(
    "The built-in course is put away. `study add --course` brings it back.",
    "内置课程已收起，运行 `study add --course` 即可恢复。",
)
MEANINGS: dict[Letter, Phrase] = {
    "A": Phrase("notes closed", "闭卷完成"),
    "B": Phrase("after a hint", "提示后完成"),
    "C": Phrase("relearn it", "需要重学"),
}


def how_soon(day: Day, today: Day) -> str:
    days = day - today
    if days < 0:
        return tr(f"{counted(-days, 'day', '')} late", f"逾期 {-days} 天")
    if days < 2:
        return (tr("today", "今天"), tr("tomorrow", "明天"))[days]
    return tr(f"in {days:,} days", f"{days:,} 天后")


def short_date(day: Day) -> str:
    date = date_of(day)
    return tr(f"{date.day} {date:%b}", f"{date.month}月{date.day}日")


def long_date(day: Day) -> str:
    date = date_of(day)
    weekday = "一二三四五六日"[date.weekday()]
    return tr(f"{date:%A} {date.day} {date:%B}", f"{date.month}月{date.day}日 星期{weekday}")


def comes_back(day: Day, today: Day) -> str:
    if day < today:
        return tr(f"due since {date_of(day)}", f"已于 {date_of(day)} 到期")
    when = how_soon(day, today)
    return tr(f"back {when} ({date_of(day)})", f"下次复习：{when}（{date_of(day)}）")


def when_due(standing: Standing, today: Day) -> str:
    if standing.suspended:
        return tr("suspended", "已暂停")
    if standing.called is not None and standing.called <= today:
        return how_soon(today, today)
    return tr("new", "未学") if standing.due is None else how_soon(standing.due, today)


def kind_name(kind: str) -> str:
    return tr("card", "卡片") if kind == "card" else tr("exercise", "练习")


def cards_and_exercises(cards: int, exercises: int) -> str:
    parts = counted(cards, "card", "张卡片"), counted(exercises, "exercise", "个练习")
    if cards and exercises:
        return tr(" and ", "、").join(parts)
    return parts[1] if exercises else parts[0]


def first_few(texts: list[str], most: int) -> list[str]:
    """An ellipsis stands for any that are left out."""
    return [*texts[:most], "…"] if len(texts) > most else texts


def about_minutes(minutes: int) -> str:
    return tr(f"about {minutes:,} min", f"约 {minutes:,} 分钟")


def in_a_row(days: int) -> str:
    streak = counted(days, "day", "天")
    return tr(f"{streak} in a row", f"已连续 {streak}")


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


def same_day_note(days: Mapping[Letter, Day]) -> str:
    """Says why A and B bring an exercise back on the same day, if they do."""
    if days["A"] != days["B"]:
        return ""
    return tr(
        "A passed exercise waits at least a week. After B it then comes more often.",
        "通过的练习至少隔一周再出现；评 B 的话，之后会出现得更频繁。",
    )


def how_to_add_cards() -> str:
    return tr(
        "A chapter with no cards is only for reading. To add one, write a line "
        "“Q: the question” in its file, and under it “A: the answer”.",
        "没有卡片的章节只供阅读。要添加卡片，请在文件里写一行“Q: 问题”，下一行写“A: 答案”。",
    )


def next_reviews(forecast: Sequence[int], today: Day) -> str:
    """When the next reviews are, after today's."""
    for ahead, due in enumerate(forecast[1:], 1):
        if due:
            when, reviews = how_soon(today + ahead, today), counted(due, "review", "项复习")
            return tr(f"Next: {reviews} {when}.", f"{when}有 {reviews}。")
    return ""


def done_before_stop(stop: BaseException, events: int) -> str:
    """The events that a stopped job had saved, and its notes on the stop. Empty without either."""
    saved, notes = counted(events, "event", "条记录"), getattr(stop, "__notes__", [])
    opening = tr("Stopped.", "已停止。")
    if events:
        opening = tr(
            f"Stopped, but {saved} had already been saved to your progress.",
            f"已停止，但此前已有 {saved}存入你的进度。",
        )
    return "\n".join([opening, *notes]) if events or notes else ""
