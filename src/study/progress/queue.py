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
    # Due, but beyond today's portion, in the order in which they will come.
    waiting: list[str]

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
    called, cards, exercises = _due(cache, day, today)
    new_cards = 0 if len(cards) > room.reviews else room.new_cards
    new_exercises = max(room.exercises - len(exercises), 0)
    return Queue(
        reviews=called + cards[: room.reviews] + exercises[: room.exercises],
        new=_new(cache, courses, new_cards, new_exercises, set(called)),
        waiting=cards[room.reviews :] + exercises[room.exercises :],
    )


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


def _due(cache: Database, day: Day, today: Day) -> tuple[list[str], list[str], list[str]]:
    """What was called back, the due cards and the due exercises.

    Those likeliest to be remembered still come first: a short review keeps them, while what is
    already forgotten loses nothing more by waiting. A rating dated in the future came from a wrong
    clock, and must not hide its item until then.
    """
    rows = cache.run(
        f"""SELECT id, CASE WHEN called <= ?1 AND (rating IS NOT 'C' OR called = ?1) THEN 0
                            WHEN kind = 'card' THEN 1 ELSE 2 END
            FROM items WHERE (due <= ?1 OR called <= ?1 OR last_day > ?2) AND {_ACTIVE}
            ORDER BY (?1 - last_day) / stability, chapter, ordinal""",
        day,
        max(day, today) + 1,
    )
    groups: tuple[list[str], list[str], list[str]] = [], [], []
    for item, group in rows:
        groups[group].append(item)
    return groups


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
