"""Works out an item's schedule from its events, whatever the order in which they arrived."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from msgspec import Struct
from msgspec.structs import replace

from study.progress.days import Day, study_day
from study.progress.events import (
    Event,
    Fitting,
    Letter,
    Rating,
    Reminder,
    Rest,
    Suspension,
    Undo,
    by_time,
)
from study.progress.scheduling.memory import GRADES, Memory, Review, parameters_in
from study.progress.scheduling.spread import spread
from study.settings import Settings

RECENT_RATINGS = 6
_WEEK = 7
# So many Cs, or so many Bs and Cs, among the recent ratings.
_STUCK_AT_CS, _STUCK_AT_MISSES = 3, 5
# No rating was given before the first release, though older ones can be converted from elsewhere.
_FIRST_YEAR = 2026
_UNLIKELY_BREAK = timedelta(days=5 * 365)


class Rules(Struct, frozen=True):
    """All that a schedule depends on besides the events."""

    memory: Memory
    retention: float
    day_starts_at: int


def rules_of(fittings: Sequence[Fitting], settings: Settings) -> Rules:
    return Rules(Memory(parameters_in(fittings)), settings.retention, settings.day_starts_at)


class Standing(Struct, frozen=True, gc=False):
    """An item's schedule, and a summary of its ratings."""

    rating: Letter | None = None
    due: Day | None = None
    reviews: int = 0
    first_day: Day | None = None
    last_day: Day | None = None
    stability: float | None = None
    lapses: int = 0
    recent: str = ""
    suspended: bool = False
    # From this day it is in the queue whatever `due` says: after a C, or a diagnosed mistake.
    called: Day | None = None
    # No review is added before this day: a week after an exercise's pass, or the end of a rest.
    earliest: Day | None = None
    # What `due` would be, where a date to know the chapter by has brought it forward.
    usual_due: Day | None = None

    @property
    def stuck(self) -> bool:
        """Whether it keeps failing, so that rereading, rewording or a rest would do more."""
        misses = len(self.recent) - self.recent.count("A")
        often = self.recent.count("C") >= _STUCK_AT_CS or misses >= _STUCK_AT_MISSES
        return often and self.rating != "A"

    def is_due(self, today: Day) -> bool:
        return (
            self.due is None
            or self.due <= today
            or (self.called is not None and self.called <= today)
            or (self.last_day is not None and self.last_day > today + 1)
        )


class DayRating(Struct, gc=False):
    """A rating on its study day. `gap` is the days since the last one, or None for practice."""

    rating: Rating
    day: Day
    gap: int | None


def standing_ratings(events: Iterable[Event]) -> list[Rating]:
    """The ratings that were not undone, in the order in which they were given."""
    ratings, undone, corrected = [], set(), False
    for event in events:
        if type(event) is Rating:
            ratings.append(event)
            if event.after:
                corrected = True
        elif type(event) is Undo:
            undone.add(event.target)
    if undone:
        ratings = [rating for rating in ratings if rating.id not in undone]
    ratings.sort(key=by_time)
    if corrected and ratings:
        ratings = _with_clocks_corrected(ratings)
    if ratings and ratings[-1].at - ratings[0].at > _UNLIKELY_BREAK:
        _move_up_reset_clocks(ratings)
    return ratings


def _move_up_reset_clocks(ratings: list[Rating]) -> None:
    """Gives each rating from a clock that was reset, say to 2000, the time of the next one."""
    for place in reversed(range(len(ratings) - 1)):
        rating, next_at = ratings[place], ratings[place + 1].at
        too_early = rating.at.year < _FIRST_YEAR and not rating.dated
        if too_early and next_at - rating.at > _UNLIKELY_BREAK:
            ratings[place] = replace(rating, at=next_at)


def _with_clocks_corrected(ratings: list[Rating]) -> list[Rating]:
    """Where a rating says that it followed some with later times, moves one side to the other.

    The later times are taken for a fast clock's, unless the learner has since reached them and
    they cover no fewer days than the ratings that dispute them.
    """
    by_id = {rating.id: rating for rating in ratings}
    disputed = [by_id[id] for rating in ratings for id in rating.after if id in by_id]
    disputing = [rating for rating in ratings if by_id.keys() & rating.after]
    days = [len({rating.at.date() for rating in side}) for side in (disputing, disputed)]
    if ratings[-1] not in disputed and days[0] <= days[1]:
        moved = [
            (max((r, *(by_id[id] for id in r.after if id in by_id)), key=by_time), r)
            for r in ratings
        ]
        moved.sort(key=lambda pair: (by_time(pair[0]), pair[0] is not pair[1]))
        return [replace(rating, at=latest.at) for latest, rating in moved]
    ordered = []
    for rating in ratings:
        if by_id.pop(rating.id, None):
            earlier = [by_id.pop(id) for id in rating.after if id in by_id]
            ordered += [*(replace(misdated, at=rating.at) for misdated in earlier), rating]
    return ordered


def steps_of(events: Iterable[Event], day_starts_at: int) -> list[DayRating]:
    steps = []
    counted = day = 0
    for rating in standing_ratings(events):
        # Flying west turns the wall clock back, but not the item's days.
        if (by_its_clock := study_day(rating.at, day_starts_at)) > day:
            day = by_its_clock
        if rating.practice and rating.rating == "A" and counted:
            steps.append(DayRating(rating, day, None))
        else:
            steps.append(DayRating(rating, day, day - (counted or day)))
            counted = day
    return steps


def reviews_of(steps: Iterable[DayRating]) -> list[Review]:
    reviews: list[Review] = []
    for step in steps:
        if step.gap is not None:
            rating = step.rating
            if rating.afresh:
                reviews.clear()
            reviews.append((rating.grade or GRADES[rating.rating], step.gap if reviews else 0))
    return reviews


def replay(events: Sequence[Event], rules: Rules) -> tuple[Standing, list[DayRating]]:
    steps = steps_of(events, rules.day_starts_at)
    suspended, called = False, None
    if len(steps) < len(events):
        suspended, called = _suspended(events), _reminded(events, steps, rules)
    if not steps:
        return Standing(suspended=suspended, called=called), steps

    latest = steps[-1]
    counted = latest if latest.gap is not None else [s for s in steps if s.gap is not None][-1]
    last_day = counted.day
    stability = rules.memory.stability(reviews_of(steps))
    letters = "".join([step.rating.rating for step in steps])
    relearnt = "C" in letters and steps[letters.rindex("C")].day == last_day
    interval = 1 if relearnt else rules.memory.interval(stability, rules.retention)
    if counted.rating.spread:
        interval = spread(interval, counted.rating.id)
    # A pass in practice teaches FSRS nothing, but the exercise still stays away for its week.
    earliest = latest.day + _WEEK if latest.rating.passed else None
    if letters[-1] == "C":
        called = last_day
    if len(steps) < len(events) and (rested := _end_of_rest(events, latest, rules)):
        earliest, called = max(earliest or 0, rested), None
    standing = Standing(
        rating=latest.rating.rating,
        due=max(last_day + interval, earliest) if earliest else last_day + interval,
        reviews=len(steps),
        first_day=steps[0].day,
        last_day=last_day,
        stability=stability,
        lapses=len(letters) - letters.count("A"),
        recent=letters[-RECENT_RATINGS:],
        suspended=suspended,
        called=called,
        earliest=earliest,
    )
    return standing, steps


def _end_of_rest(events: Sequence[Event], latest: DayRating, rules: Rules) -> Day | None:
    rests = [e for e in events if type(e) is Rest and e.rating_id == latest.rating.id]
    return max((study_day(e.at, rules.day_starts_at) + e.days for e in rests), default=None)


def _suspended(events: Sequence[Event]) -> bool:
    changes = [event for event in events if type(event) is Suspension]
    return bool(changes) and max(changes, key=by_time).suspended


def _reminded(events: Sequence[Event], steps: Sequence[DayRating], rules: Rules) -> Day | None:
    reminders = [event.at for event in events if type(event) is Reminder]
    unanswered = [at for at in reminders if not steps or at > steps[-1].rating.at]
    return min((study_day(at, rules.day_starts_at) for at in unanswered), default=None)
