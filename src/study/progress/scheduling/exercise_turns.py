"""When an exercise counts as passed, and whether it next starts blank or with a planted bug."""

from collections.abc import Sequence

from study.progress.events import Acceptance, Attempt, Event, Letter, by_time
from study.progress.scheduling.replay import standing_ratings
from study.progress.scheduling.suggestion import is_failed_check, since_last_rating


def ends_in_pass(events: Sequence[Event], letter: Letter) -> bool:
    """Whether the letter counts as a pass: any A, and a B unless it follows only failed checks."""
    recent = since_last_rating(events)
    attempts = [event for event in recent if isinstance(event, Attempt)]
    solved = any(each.passed for each in attempts) or Acceptance in map(type, recent)
    return letter == "A" or (letter == "B" and (solved or not any(map(is_failed_check, attempts))))


def is_turn_to_mend(events: Sequence[Event]) -> bool:
    """Whether it was last passed from a blank file. After a miss it starts blank again."""
    ratings = standing_ratings(events)
    if not (ratings and ratings[-1].passed):
        return False
    passes = [event for event in events if isinstance(event, Attempt) and event.passed]
    return not (passes and max(passes, key=by_time).planted)


def planted_lines(events: Sequence[Event]) -> set[str]:
    return {event.planted for event in events if isinstance(event, Attempt) and event.planted}
