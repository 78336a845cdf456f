"""Dates and times as people type them on the command line."""

import unicodedata
from datetime import date, datetime, time, timedelta

from study.errors import StudyError
from study.progress.days import read_date_and_time
from study.progress.events import FIRST_YEAR, LAST_YEAR, now

_DAYS_AHEAD = {"yesterday": -1, "昨天": -1, "today": 0, "今天": 0, "tomorrow": 1, "明天": 1}


def read_time(typed: str, today: date, day_starts_at: int) -> datetime:
    """Local unless it has an offset. A date alone is noon on that study day, or now if today."""
    text = unicodedata.normalize("NFKC", typed).strip().lower()
    try:
        if text in _DAYS_AHEAD:
            day, clock = today + timedelta(days=_DAYS_AHEAD[text]), None
        else:
            day, clock = read_date_and_time(text)
        if not FIRST_YEAR <= day.year <= LAST_YEAR:
            raise ValueError(text)
        if day == today and clock is None:
            return now()
        moment = datetime.combine(day, clock or time(max(12, day_starts_at)))
        return moment if moment.tzinfo else moment.astimezone()
    except ValueError:
        raise StudyError(
            f"{typed!r} is not a date. Write it like 2026-10-12, 2026-10-12T09:00 "
            "or 2026-10-12T09:00+08:00.",
            f"无法识别日期 {typed!r}。请写成 2026-10-12、2026-10-12T09:00 "
            "或 2026-10-12T09:00+08:00 这样的形式。",
        ) from None
