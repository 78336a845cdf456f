"""What is said of the chapter in focus, and of the date by which it is to be known."""

from study.language import counted, tr
from study.progress.days import date_of
from study.render.markdown.title import plain_line
from study.workspace.teaching.focus import Outlook


def builds_on(titles: list[str]) -> str:
    """For a chapter in focus, with the titles of its prerequisites that were not begun."""
    named = tr(", ", "、").join(f"“{plain_line(title)}”" for title in titles)
    return tr(
        f"It builds on {named}, which you have not begun.",
        f"本章会用到{named}的内容，你还没开始学。",
    )


def reach_sentence(outlook: Outlook) -> str:
    """Whether the date is in reach and, if not, what would bring it there."""
    reach, date = outlook.reach, date_of(outlook.day)
    unseen = outlook.work.new_cards + outlook.work.new_exercises
    if not reach.days_left:
        if unseen:
            items = counted(unseen, "item", "项")
            return tr(
                f"The day has come, with {items} unseen.", f"今天就到期了，还有 {items}没学。"
            )
        return tr("The day has come, and you have seen it all.", "今天就到期了，内容都已学过。")
    days = counted(reach.days_left, "day", "天")
    if reach.in_reach:
        return tr(
            f"Knowing it by {date} is in reach: {days} left.", f"{date} 前来得及掌握，还有 {days}。"
        )
    ways = []
    if reach.days_needed:
        later = date_of(outlook.day - reach.days_left + reach.days_needed)
        ways.append(tr(f"aim for {later}", f"把日期改到 {later}"))
    if reach.raised:
        values = tr(" and ", "、").join(f"{name} = {n}" for name, n in reach.raised.items())
        ways.append(tr(f"set {values} in `study settings`", f"在 `study settings` 里设 {values}"))
    verdict = tr(f"Knowing it by {date} is out of reach", f"{date} 前来不及掌握")
    advice = tr(": ", "：可以") + tr(", or ", "，或").join(ways) if ways else ""
    return verdict + advice + tr(".", "。")
