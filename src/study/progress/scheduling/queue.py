"""Builds today's queue: relearning cards, due reviews up to the daily limit, then new items."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from study.course.model import digest_of
from study.progress.days import Day
from study.progress.scheduling.new_items import Unrated, new_items
from study.progress.scheduling.replay import Standing
from study.settings import Settings

KINDS = ("card", "exercise")


class Candidate(Struct, frozen=True):
    id: str
    kind: str
    standing: Standing


class DueItem(NamedTuple):
    id: str
    due: Day
    # Its chapter is to be known by a date, so it goes ahead of the others.
    pressing: bool = False


class Siblings:
    """Lets one card of each family into a day's queue: the one already rated, or else the first."""

    def __init__(self, rated_today: Mapping[str, str]) -> None:
        """`rated_today` gives the family of each such card, by its id."""
        self._rated = rated_today
        self._chosen = {family: id for id, family in rated_today.items()}

    def admit(self, id: str, family: str | None) -> bool:
        return not family or id in self._rated or self._chosen.setdefault(family, id) == id


class Done(Struct, frozen=True):
    """How many items were rated on the day, which counts against its limits."""

    reviews: int
    new_cards: int
    exercises: int


class Candidates(Struct, frozen=True):
    """The items that could be in a day's queue. The lists may stop where no more could fit."""

    done: Done
    # Those called back for the day, and those last rated after it.
    urgent: Sequence[Candidate]
    # By kind, the longest overdue first: of the orders in benchmarks/backlog.py, that is the best.
    due: Mapping[str, Sequence[DueItem]]
    due_counts: Mapping[str, int]
    unrated: Unrated


class Queue(Struct, frozen=True):
    reviews: list[str]
    new: list[str]
    # How many more are due, beyond today's portion.
    waiting: int
    # Those of them that were among the candidates, in the order in which they will come.
    later: list[str]

    @property
    def items(self) -> list[str]:
        return self.reviews + self.new


def build_queue(candidates: Candidates, day: Day, today: Day, settings: Settings) -> Queue:
    done = candidates.done
    room = {
        "card": max(settings.reviews_per_day - done.reviews, 0),
        "exercise": max(settings.exercises_per_day - done.exercises, 0),
    }
    called = {each.id: each for each in candidates.urgent if _is_called(each.standing, day, today)}
    reviews, later, waiting = list(called), [], {}
    for kind in KINDS:
        due = [each for each in candidates.due[kind] if each.id not in called]
        portion = due[: room[kind]]
        also_called = sum(
            each.kind == kind and each.standing.due is not None and each.standing.due <= day
            for each in called.values()
        )
        waiting[kind] = candidates.due_counts[kind] - also_called - len(portion)
        reviews += _mixed(portion, day)
        later += [each.id for each in due[len(portion) :]]
        room[kind] -= len(portion)
    new_cards = max(settings.new_cards_per_day - done.new_cards, 0)
    new = new_items(
        candidates.unrated, 0 if waiting["card"] else new_cards, room["exercise"], called
    )
    return Queue(reviews, new, sum(waiting.values()), later)


def _mixed(portion: Sequence[DueItem], day: Day) -> list[str]:
    """Shuffles those that fell due together: anew each day, and alike at each start within it."""

    def place(item: DueItem) -> tuple[bool, Day, str]:
        return not item.pressing, item.due, digest_of(f"{day} {item.id}".encode(), 8)

    return [item.id for item in sorted(portion, key=place)]


def may_be_called(standing: Standing, day: Day) -> bool:
    """Whether the item could head that day's queue, whichever day it is now."""
    return _is_called(standing, day, today=day)


def _is_called(standing: Standing, day: Day, today: Day) -> bool:
    """Whether it got a C that day, a mistake pointed to it, or a clock dated it in the future."""
    if standing.suspended:
        return False
    if standing.last_day is not None and standing.last_day > max(day, today) + 1:
        return True
    if standing.rating == "C":
        return standing.called == day
    return standing.called is not None and standing.called <= day
