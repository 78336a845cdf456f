"""Study days. A day is a date's ordinal, so that intervals are plain subtraction."""

import re
import unicodedata
from datetime import date, datetime, time

from study.patterns import regex

Day = int
_DATE = regex(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?[ T]*(.*)")


def study_day(at: datetime, starts_at: int) -> Day:
    """The day by the wall clock where the learner was, whatever the zone of the reader."""
    return at.toordinal() - (at.hour < starts_at)


def date_of(day: Day) -> date:
    return date.fromordinal(day)


def read_date_and_time(text: str) -> tuple[date, time | None]:
    """Reads a date, and any time after it, as people write them. Raises ValueError."""
    found = _DATE.fullmatch(unicodedata.normalize("NFKC", text).strip().upper())
    if not found:
        raise ValueError(text)
    clock = re.sub(r"^(?=\d:)", "0", found[4])
    return date(*map(int, found.groups()[:3])), time.fromisoformat(clock) if clock else None
