"""Knowing a chapter by a date: the reviews that this adds, and whether there is time."""

from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from study.progress.days import Day, study_day
from study.progress.events import Focus
from study.progress.scheduling.memory import Memory
from study.progress.scheduling.queue import Done
from study.progress.scheduling.replay import Standing
from study.settings import Settings

# The chance of recall that each item should have when the day begins.
KNOWN = 0.98
# A card's first answer and its review two days later both come before the date.
_SETTLING_DAYS = 2


class Deadline(NamedTuple):
    chapter: str
    day: Day
    set_on: Day


def deadline_of(focus: Focus | None, day_starts_at: int) -> Deadline | None:
    if not (focus and focus.chapter and focus.by):
        return None
    return Deadline(focus.chapter, focus.by.toordinal(), study_day(focus.at, day_starts_at))


def before_deadline(standing: Standing, deadline: Deadline, memory: Memory) -> Standing:
    """The standing with one review added, if the item would otherwise have faded by then.

    It comes on the first day from which a recall would last until the date. So firm items come
    early, which leaves time to relearn them, and the last days are left for the frail ones.
    """
    usual = standing.usual_due or standing.due
    if not (usual and standing.stability and standing.last_day):
        return standing
    ideal = deadline.day - memory.interval(standing.stability, KNOWN)
    day = max(ideal, deadline.set_on, standing.earliest or 0)
    if standing.last_day < ideal and day < deadline.day <= usual:
        return replace(standing, due=day, usual_due=usual)
    return replace(standing, due=usual, usual_due=None)


class WorkLeft(NamedTuple):
    """What stands between the learner and knowing the chapter."""

    new_cards: int
    new_exercises: int
    # The chapter's items that are due before the date.
    # Passed exercises are left out: they come again only as far as the limit has room.
    due_cards: int
    due_exercises: int
    # The most unseen cards that are siblings, and so take a day each.
    siblings: int
    # Cards of any chapter that are due today. New cards pause while these are over the limit.
    backlog: int


class Reach(NamedTuple):
    """Whether the daily limits leave time for the work that is left."""

    days_left: int
    # None if a daily limit of 0 stops it altogether.
    days_needed: int | None
    # The settings that are too low, each with the value that would do. Empty if none would.
    raised: dict[str, int]

    @property
    def in_reach(self) -> bool:
        return self.days_needed is not None and self.days_needed <= self.days_left


def reach(work: WorkLeft, done: Done, days_left: int, settings: Settings) -> Reach:
    """Whether the work fits in `days_left`, which counts what `done` has left of today."""
    idle = _days_without_new_cards(work, settings)
    least = max(work.siblings, bool(work.new_cards)) + idle
    needed: list[int | None] = [least]
    raised = {}
    # Each limit, the items that it has to let through, those it did today, and its days off.
    for name, left, done_today, days_off in (
        ("new_cards_per_day", work.new_cards, done.new_cards, idle),
        ("reviews_per_day", work.due_cards + work.new_cards, done.reviews, 0),
        ("exercises_per_day", work.new_exercises + work.due_exercises, done.exercises, 0),
    ):
        if not left:
            continue
        limit: int = getattr(settings, name)
        count = left + min(done_today, limit)
        needed.append(days_off + ceil(count / limit) if limit else None)
        if days_left > days_off and (enough := ceil(count / (days_left - days_off))) > limit:
            raised[name] = enough
    days = None if None in needed else max(filter(None, needed), default=0)
    return Reach(days_left, days, raised if least <= days_left else {})


def _days_without_new_cards(work: WorkLeft, settings: Settings) -> int:
    """The days that clearing the backlog takes, and the last ones before the date."""
    if not work.new_cards:
        return 0
    limit = settings.reviews_per_day
    paused = max(ceil(work.backlog / limit) - 1, 0) if limit else 0
    return paused + _SETTLING_DAYS
