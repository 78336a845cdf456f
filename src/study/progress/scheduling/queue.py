"""Today's queue: what is called back, a portion of what is due, then a little that is new."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from study.progress.database import Database, as_array
from study.progress.days import Day
from study.settings import Settings

WEAK_PRACTICE = 20
_ACTIVE = "+chapter IS NOT NULL AND NOT suspended"


class Queue(NamedTuple):
    reviews: list[str]
    new: list[str]
    # How many more are due, beyond today's portion.
    waiting: int

    @property
    def items(self) -> list[str]:
        return self.reviews + self.new


class _Room(NamedTuple):
    reviews: int
    new_cards: int
    exercises: int


def queue_for(
    cache: Database, day: Day, today: Day, settings: Settings, courses: Sequence[Sequence[str]]
) -> Queue:
    """`courses` holds the chapter ids of the built-in course and of each added path, in order."""
    room = _room_left(cache, day, settings)
    called = _called(cache, day, today)
    cards, cards_waiting = _due(cache, "card", day, called, room.reviews)
    exercises, exercises_waiting = _due(cache, "exercise", day, called, room.exercises)
    new_cards = 0 if cards_waiting else room.new_cards
    return Queue(
        reviews=called + cards + exercises,
        new=_new(cache, courses, new_cards, room.exercises - len(exercises), set(called)),
        waiting=cards_waiting + exercises_waiting,
    )


def beyond(cache: Database, day: Day, queue: Queue) -> list[str]:
    """What is waiting, in the order in which it will come."""
    kinds = ("card", "exercise")
    return [id for kind in kinds for id in _due(cache, kind, day, queue.items, queue.waiting)[0]]


def _room_left(cache: Database, day: Day, settings: Settings) -> _Room:
    [(reviews, new_cards, exercises)] = cache.run(
        """SELECT total(kind = 'card' AND first_day < last_day),
                  total(kind = 'card' AND first_day = last_day), total(kind = 'exercise')
           FROM items WHERE last_day = ?""",
        day,
    )
    return _Room(
        max(settings.reviews_per_day - int(reviews), 0),
        max(settings.new_cards_per_day - int(new_cards), 0),
        max(settings.exercises_per_day - int(exercises), 0),
    )


def _called(cache: Database, day: Day, today: Day) -> list[str]:
    """Today's Cs, the cards that a mistake pointed to, and items last rated in the future: a wrong
    clock must not hide those until then."""
    rows = cache.run(
        f"""SELECT chapter, ordinal, id FROM items
            WHERE called <= ? AND (rating IS NOT 'C' OR called = ?) AND {_ACTIVE}
            UNION SELECT chapter, ordinal, id FROM items WHERE last_day > ? AND {_ACTIVE}""",
        day,
        day,
        max(day, today) + 1,
    )
    return [id for _, _, id in rows]


def _due(
    cache: Database, kind: str, day: Day, taken: list[str], most: int
) -> tuple[list[str], int]:
    """A portion, and how many wait beyond it.

    The longest overdue come first: of the orders in benchmarks/backlog.py, that keeps the most.
    """
    due = """FROM items WHERE due <= ? AND kind = ? AND suspended = 0
             AND id NOT IN (SELECT value FROM json_each(?))"""
    values = day, kind, as_array(taken)
    portion = [id for (id,) in cache.run(f"SELECT id {due} ORDER BY due LIMIT ?", *values, most)]
    total = cache.value(f"SELECT count(*) {due}", *values) if len(portion) == most else len(portion)
    return portion, total - len(portion)


def _new(
    cache: Database, courses: Sequence[Sequence[str]], cards: int, exercises: int, called: set[str]
) -> list[str]:
    """Courses share the day's room by turns. Each stops at its first card that does not fit, so
    an exercise never comes before the cards that lead to it."""
    room = {"card": cards, "exercise": exercises}
    taken: list[list[str]] = [[] for _ in courses]

    def take(chapters: Sequence[str], into: list[str]) -> Iterator[None]:
        for item, kind in _unrated(cache, chapters):
            if item in called:
                continue
            if room[kind]:
                room[kind] -= 1
                into.append(item)
                yield
            elif kind == "card":
                return

    for _ in zip_longest(*map(take, courses, taken)):
        pass
    return [item for items in taken for item in items]


def _unrated(cache: Database, chapters: Sequence[str]) -> Iterator[tuple[str, str]]:
    sql = """SELECT id, kind, ordinal FROM items
             WHERE chapter = ? AND rating IS NULL AND ordinal > ? AND NOT suspended
             ORDER BY ordinal LIMIT 100"""
    for chapter in chapters:
        last = -1
        while rows := cache.run(sql, chapter, last):
            yield from ((item, kind) for item, kind, _ in rows)
            last = rows[-1][2]


def in_chapter(cache: Database, chapter: str) -> list[str]:
    sql = "SELECT id FROM items WHERE chapter = ? AND NOT suspended ORDER BY ordinal"
    return [item for (item,) in cache.run(sql, chapter)]


def weakest(cache: Database, most: int) -> list[str]:
    """The items with the most recent misses, and not yet two clean recalls since the last."""
    rows = cache.run(
        f"""SELECT id FROM items WHERE lapses AND recent NOT GLOB '*AA' AND {_ACTIVE}
            ORDER BY length(replace(recent, 'A', '')) DESC, rating DESC, stability, id LIMIT ?""",
        most,
    )
    return [item for (item,) in rows]


def exercises_among(cache: Database, items: Sequence[str]) -> list[str]:
    sql = "SELECT id FROM items WHERE id IN (SELECT value FROM json_each(?)) AND kind = 'exercise'"
    return [item for (item,) in cache.run(sql, as_array(items))]
