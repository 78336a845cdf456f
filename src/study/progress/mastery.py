"""Figures about what the learner knows, and about the mistakes that they keep making."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from study.progress.days import Day
from study.progress.events import Attempt
from study.progress.scheduling.memory import Memory
from study.progress.scheduling.replay import Standing

WINDOW_DAYS = 30


class Mastery(Struct, frozen=True):
    """How many items have each letter as their latest, and the share that would be recalled."""

    A: int = 0
    B: int = 0
    C: int = 0
    new: int = 0
    # Over all of the items: one that was never rated counts as not recalled.
    recall: float = 0

    @property
    def seen(self) -> int:
        return self.A + self.B + self.C

    @property
    def total(self) -> int:
        return self.seen + self.new

    @property
    def recall_of_seen(self) -> float:
        return self.recall * self.total / (self.seen or 1)


def letters_together(parts: Iterable[Mastery | None]) -> Mastery:
    """Adds up the counts. The recall is still to be worked out."""
    counts = [(each.A, each.B, each.C, each.new) for each in parts if each]
    return Mastery(*map(sum, zip(*counts, strict=True)))


def recall_on(day: Day, standing: Standing, memory: Memory) -> float | None:
    """The predicted chance of recalling the item on that day, or None if it was never rated."""
    if standing.stability is None or standing.last_day is None:
        return None
    # FSRS gives 100% on the day of any rating, which a B or C has just shown to be untrue.
    least_days = 0 if standing.rating == "A" else 1
    return memory.recall(standing.stability, max(day - standing.last_day, least_days))


def mastery_on(day: Day, standings: Sequence[Standing], memory: Memory) -> Mastery:
    letters = Counter(standing.rating for standing in standings)
    recalled = sum(recall_on(day, standing, memory) or 0 for standing in standings)
    share = recalled / (len(standings) or 1)
    return Mastery(letters["A"], letters["B"], letters["C"], letters[None], share)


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
    """The mistakes that keep coming back. Each counts once for an exercise and a day.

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
