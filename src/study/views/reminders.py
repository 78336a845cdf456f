"""What needs the learner's attention, apart from the queue."""

from typing import Literal, NamedTuple

from study.desk.desk import Desk
from study.desk.doubts import open_doubts
from study.language import counted, tr

EXPORT_IS_OLD_AFTER_DAYS = 14


class Reminder(NamedTuple):
    text: str
    command: Literal["export", "match", "check"]


def reminders(desk: Desk) -> list[Reminder]:
    found = []
    if doubts := len(open_doubts(desk)):
        cards = counted(doubts, "studied card", "张学过的卡片")
        text = tr(f"{cards} may have been reworded.", f"有 {cards}可能被改写了。")
        found.append(Reminder(text, "match"))
    faults = len(desk.unreachable) + sum(map(len, desk.catalogue.faults().values()))
    faults += desk.cache.value("SELECT count(*) FROM notes WHERE item IS NULL AND named")
    if faults:
        places = counted(faults, "place", "处")
        text = tr(f"Your notes could not be read in {places}.", f"你的笔记有 {places}未能读取。")
        found.append(Reminder(text, "check"))
    if (days := _days_unexported(desk)) >= EXPORT_IS_OLD_AFTER_DAYS:
        text = tr(f"No backup exported for {days} days.", f"已经 {days} 天没有导出备份了。")
        found.append(Reminder(text, "export"))
    return found


def _days_unexported(desk: Desk) -> int:
    """Zero if nothing was studied since the last export."""
    last = desk.machine.last_export
    exported = last.toordinal() if last else 0
    first = desk.cache.value("SELECT min(day) FROM days WHERE ratings AND day > ?", exported)
    return desk.today() - (exported or first) if first else 0
