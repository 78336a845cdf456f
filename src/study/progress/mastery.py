"""Figures about what the learner knows, and about the mistakes that they keep making."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from study.progress.events import Attempt

WINDOW_DAYS = 30


class Mastery(Struct, frozen=True):
    """How many items have each letter as their latest."""

    A: int = 0
    B: int = 0
    C: int = 0
    new: int = 0

    @property
    def total(self) -> int:
        return self.A + self.B + self.C + self.new


class RecallRate(Struct, frozen=True):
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


def recurring_mistakes(attempts: Iterable[Attempt]) -> list[RecurringMistake]:
    """A mistake counts once for an exercise and a day, however often the file was saved with it.

    One id may stand for different mistakes, so exercises share a row only if the grader's last
    message for each was the same.
    """
    days = defaultdict(set)
    messages: dict[tuple[str, str], str] = {}
    for attempt in attempts:
        for id in attempt.mistakes:
            days[id, attempt.item].add(attempt.at.date())
        for id, message in zip(attempt.mistakes, attempt.diagnosis, strict=False):
            messages[id, attempt.item] = message
    exercises = defaultdict(list)
    for id, exercise in sorted(days):
        exercises[id, messages.get((id, exercise), "")].append(exercise)
    mistakes = [
        RecurringMistake(id, sum(len(days[id, each]) for each in made_in), made_in, message)
        for (id, message), made_in in exercises.items()
    ]
    return sorted(mistakes, key=lambda mistake: -mistake.times)
