"""Today's work in figures, and whatever else needs the learner's attention."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from study.course.model import Exercise
from study.index.catalogue import NoteCode
from study.language import counted, tr
from study.progress.days import Day
from study.workspace.card_edits import open_matches
from study.workspace.teaching.lessons import lessons_before
from study.workspace.workspace import Workspace

_EXPORT_IS_OLD_AFTER_DAYS = 14
# The lessons of items beyond so many are left out of an estimate, so as to keep it quick.
_LOOKED_AHEAD = 1000


class Pace:
    """Estimates minutes: cards at the learner's own pace, exercises as their authors say, and
    lessons by their length."""

    def __init__(self, workspace: Workspace, items: Sequence[str], *, taught: bool = True) -> None:
        self._card = workspace.tallies.seconds_per_card(workspace.today()) / 60
        exercises = map(workspace.item, set(workspace.catalogue.exercises()).intersection(items))
        self.exercises = {e.id: e.minutes for e in exercises if isinstance(e, Exercise)}
        entries = workspace.catalogue.entries(items[:_LOOKED_AHEAD]) if taught else []
        # By the item that each precedes.
        self.lessons = lessons_before(workspace, entries)

    def minutes(self, items: Sequence[str]) -> int:
        exercises = [minutes for id, minutes in self.exercises.items() if id in items]
        reading = sum(lesson.minutes for id, lesson in self.lessons.items() if id in items)
        return math.ceil(sum(exercises) + reading + (len(items) - len(exercises)) * self._card)


class Plan(NamedTuple):
    """A day's queue in figures. `reviews` and `new` count cards."""

    day: Day
    reviews: int
    new: int
    exercises: int
    # The title of each lesson.
    lessons: list[str]
    waiting: int
    minutes: int
    # The title of the chapter that the new material begins in.
    next_chapter: str
    # Worked out only when the day has no work.
    forecast: list[int]

    @property
    def has_work(self) -> bool:
        return bool(self.reviews or self.new or self.exercises)


def plan_for(workspace: Workspace, day: Day) -> Plan:
    queue = workspace.queue(day)
    pace = Pace(workspace, queue.items)
    first_new = workspace.entry(queue.new[0]) if queue.new else None
    return Plan(
        day=day,
        reviews=sum(item not in pace.exercises for item in queue.reviews),
        new=sum(item not in pace.exercises for item in queue.new),
        exercises=len(pace.exercises),
        lessons=[lesson.title for lesson in pace.lessons.values()],
        waiting=queue.waiting,
        minutes=pace.minutes(queue.items),
        next_chapter=workspace.catalogue.title_of(first_new.chapter) if first_new else "",
        forecast=[] if queue.items else workspace.tallies.forecast(day),
    )


def is_first_start(workspace: Workspace) -> bool:
    """Whether nothing yet shows where the learner wants to start."""
    machine = workspace.machine
    return not (workspace.log.size() or machine.notes or machine.course_put_away)


class Alert(NamedTuple):
    text: str
    # The command that deals with it.
    command: Literal["export", "match", "check", "functions"]


def alerts(workspace: Workspace) -> list[Alert]:
    found, catalogue = [], workspace.catalogue
    if matches := len(open_matches(workspace)):
        cards = counted(matches, "studied card", "张学过的卡片")
        text = tr(f"{cards} may have been reworded.", f"有 {cards}可能被改写了。")
        found.append(Alert(text, "match"))
    faults = len(workspace.unreachable) + len(catalogue.faults()) + catalogue.count_repeated_ids()
    if faults:
        places = counted(faults, "place", "处")
        text = tr(f"Your notes could not be read in {places}.", f"你的笔记有 {places}未能读取。")
        found.append(Alert(text, "check"))
    if offered := sum(note.functions for note in notes_to_offer(workspace)):
        functions = counted(offered, "function", "个函数")
        text = tr(
            f"You can practise {functions} in your notes.", f"你的笔记里有 {functions}可以练习。"
        )
        found.append(Alert(text, "functions"))
    if (days := _days_unexported(workspace)) >= _EXPORT_IS_OLD_AFTER_DAYS:
        if workspace.machine.last_export:
            text = tr(f"No backup exported for {days} days.", f"已经 {days} 天没有导出备份了。")
        else:  # The days may be those of a history from Anki.
            text = tr("You have not exported a backup yet.", "你还没有导出过备份。")
        found.append(Alert(text, "export"))
    return found


def notes_to_offer(workspace: Workspace) -> list[NoteCode]:
    """The notes with functions that the learner has neither agreed to nor refused."""
    waiting = [note for note in workspace.catalogue.note_code() if not note.practised]
    declined = set(workspace.machine.declined_notes if waiting else ())
    return [note for note in waiting if note.path not in declined]


def _days_unexported(workspace: Workspace) -> int:
    """Zero if nothing was studied since the last export."""
    last = workspace.machine.last_export
    exported = last.toordinal() if last else 0
    first = workspace.tallies.first_day_studied(after=exported)
    return workspace.today() - (exported or first) if first else 0
