"""What needs the learner's attention, apart from the queue."""

from typing import Literal, NamedTuple

from study.language import counted, tr
from study.workspace.card_edits import open_doubts
from study.workspace.workspace import Workspace

EXPORT_IS_OLD_AFTER_DAYS = 14


class Reminder(NamedTuple):
    text: str
    command: Literal["export", "match", "check"]


def reminders(workspace: Workspace) -> list[Reminder]:
    found = []
    if doubts := len(open_doubts(workspace)):
        cards = counted(doubts, "studied card", "张学过的卡片")
        text = tr(f"{cards} may have been reworded.", f"有 {cards}可能被改写了。")
        found.append(Reminder(text, "match"))
    faults = len(workspace.unreachable) + sum(map(len, workspace.catalogue.faults().values()))
    faults += workspace.cache.value("SELECT count(*) FROM notes WHERE item IS NULL AND named")
    if faults:
        places = counted(faults, "place", "处")
        text = tr(f"Your notes could not be read in {places}.", f"你的笔记有 {places}未能读取。")
        found.append(Reminder(text, "check"))
    if (days := _days_unexported(workspace)) >= EXPORT_IS_OLD_AFTER_DAYS:
        text = tr(f"No backup exported for {days} days.", f"已经 {days} 天没有导出备份了。")
        found.append(Reminder(text, "export"))
    return found


def _days_unexported(workspace: Workspace) -> int:
    """Zero if nothing was studied since the last export."""
    last = workspace.machine.last_export
    exported = last.toordinal() if last else 0
    first = workspace.cache.value("SELECT min(day) FROM days WHERE ratings AND day > ?", exported)
    return workspace.today() - (exported or first) if first else 0
