"""Dates and times as the learner types them, in a command or in the app."""

import unicodedata
from datetime import date, datetime, time, timedelta

from study.errors import StudyError
from study.progress.days import date_of, read_date_and_time
from study.progress.events import FIRST_YEAR, LAST_YEAR, now
from study.workspace.workspace import Workspace

_DAYS_AHEAD = {"yesterday": -1, "昨天": -1, "today": 0, "今天": 0, "tomorrow": 1, "明天": 1}


def read_time(workspace: Workspace, typed: str) -> datetime:
    """Local unless it has an offset. A date alone is noon on that study day, or now if today."""
    today = date_of(workspace.today())
    try:
        day, clock = _read(typed, today)
        if day == today and clock is None:
            return now()
        moment = datetime.combine(day, clock or time(max(12, workspace.settings.day_starts_at)))
        return moment if moment.tzinfo else moment.astimezone()
    except ValueError:
        raise StudyError(
            f"{typed!r} is not a date. Write it like 2026-10-12, 2026-10-12T09:00 "
            "or 2026-10-12T09:00+08:00.",
            f"无法识别日期 {typed!r}。请写成 2026-10-12、2026-10-12T09:00 "
            "或 2026-10-12T09:00+08:00 这样的形式。",
        ) from None


def read_deadline(workspace: Workspace, typed: str) -> date:
    today = date_of(workspace.today())
    try:
        by, _ = _read(typed, today)
    except ValueError:
        example = example_deadline(workspace)
        raise StudyError(
            f"{typed!r} is not a date. Write it like {example}.",
            f"无法识别日期 {typed!r}。请写成 {example} 这样的形式。",
        ) from None
    if by < today:
        raise StudyError(f"{by} has passed.", f"{by} 已经过去了。")
    return by


def example_deadline(workspace: Workspace) -> date:
    return date_of(workspace.today() + 14)


def _read(typed: str, today: date) -> tuple[date, time | None]:
    """Raises ValueError."""
    text = unicodedata.normalize("NFKC", typed).strip().lower()
    if text in _DAYS_AHEAD:
        return today + timedelta(days=_DAYS_AHEAD[text]), None
    day, clock = read_date_and_time(text)
    if not FIRST_YEAR <= day.year <= LAST_YEAR:
        raise ValueError(text)
    return day, clock
