"""Figures about the learner's progress, read from the cache."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date

from msgspec import Struct

from study.progress.database import Database
from study.progress.days import Day, date_of
from study.progress.events import Attempt, Letter

WINDOW_DAYS = 30
_USUAL_CARD_SECONDS = 40.0
_USUAL_WEIGHT = 10


class Mastery(Struct, frozen=True):
    """How many items have each letter as their latest."""

    A: int = 0
    B: int = 0
    C: int = 0
    new: int = 0

    @property
    def total(self) -> int:
        return self.A + self.B + self.C + self.new


class Recall(Struct, frozen=True):
    """Of the reviews made a day or more after the last, how many were an A."""

    tested: int
    recalled: int
    target: float


class RecurringMistake(Struct, frozen=True):
    id: str
    times: int
    exercises: list[str]
    # What the grader said the last time.
    message: str


def mastery_of(letters: Iterable[Letter | None]) -> Mastery:
    return Mastery(**Counter[str](letter or "new" for letter in letters))


def mastery_by_chapter(cache: Database) -> dict[str, Mastery]:
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for chapter, letter, count in cache.run(
        "SELECT chapter, rating, count(*) FROM items WHERE chapter IS NOT NULL GROUP BY 1, 2"
    ):
        counts[chapter][letter or "new"] = count
    return {chapter: Mastery(**letters) for chapter, letters in counts.items()}


def ratings_by_day(cache: Database) -> dict[date, int]:
    rows = cache.run("SELECT day, ratings FROM days WHERE ratings ORDER BY day")
    return {date_of(day): ratings for day, ratings in rows}


def streak(cache: Database, today: Day) -> int:
    """Days studied in a row. Today does not break it before it is over."""
    studied = {day for (day,) in cache.run("SELECT day FROM days WHERE ratings")}
    last = day = today if today in studied else today - 1
    while day in studied:
        day -= 1
    return last - day


def forecast(cache: Database, today: Day) -> list[int]:
    """The items due on each of the next days. Today's count takes in all that is overdue."""
    due: dict[int, int] = dict(
        cache.run(
            """SELECT max(due - ?, 0), count(*) FROM items
               WHERE kind IN ('card', 'exercise') AND suspended = 0 AND due < ? GROUP BY 1""",
            today,
            today + WINDOW_DAYS,
        )
    )
    return [due.get(ahead, 0) for ahead in range(WINDOW_DAYS)]


def recall(cache: Database, today: Day, target: float) -> Recall:
    [(tested, recalled)] = cache.run(
        "SELECT total(tested), total(recalled) FROM days WHERE day > ?", today - WINDOW_DAYS
    )
    return Recall(int(tested), int(recalled), target)


def seconds_per_card(cache: Database, today: Day) -> float:
    """The learner's recent pace, drawn towards a usual one while there is little to go on."""
    [(timed, seconds)] = cache.run(
        "SELECT total(timed), total(seconds) FROM days WHERE day > ?", today - WINDOW_DAYS
    )
    return float((seconds + _USUAL_CARD_SECONDS * _USUAL_WEIGHT) / (timed + _USUAL_WEIGHT))


def recurring_mistakes(attempts: Iterable[Attempt]) -> list[RecurringMistake]:
    """A mistake counts once for an exercise and a day, however often the file was saved with it."""
    occasions = defaultdict(set)
    messages: dict[str, str] = {}
    for attempt in attempts:
        messages.update(zip(attempt.mistakes, attempt.diagnosis, strict=False))
        for mistake in attempt.mistakes:
            occasions[mistake].add((attempt.item, attempt.at.date()))
    mistakes = [
        RecurringMistake(
            mistake, len(seen), sorted({item for item, _ in seen}), messages.get(mistake, "")
        )
        for mistake, seen in occasions.items()
    ]
    return sorted(mistakes, key=lambda mistake: (-mistake.times, mistake.id))
