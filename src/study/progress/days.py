"""Study days. A day is a date's ordinal, so that intervals are plain subtraction."""

from datetime import date, datetime

Day = int


def study_day(at: datetime, starts_at: int) -> Day:
    """The day by the wall clock where the learner was, whatever the zone of the reader."""
    return at.toordinal() - (at.hour < starts_at)


def date_of(day: Day) -> date:
    return date.fromordinal(day)
