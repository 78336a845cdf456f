"""Automatic backups: one for each day of study, one before each import, thinned with age."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

from study.progress.backups.format import event_lines, write_backup
from study.progress.events import new_id
from study.progress.log import Log
from study.ticker import Ticker

# Up to this many events, rewriting the day's backup after each sitting is too quick to notice.
SMALL_LOG = 20_000
_BEFORE_IMPORT_KEPT = 10
_DAILY_KEPT: tuple[tuple[int, Callable[[date], Hashable]], ...] = (
    (7, lambda day: day),
    (5, lambda day: day.isocalendar()[:2]),
    (12, lambda day: (day.year, day.month)),
)


def back_up_day(log: Log, folder: Path, today: date, tick: Ticker) -> None:
    path = folder / f"{today}.json"
    with suppress(FileNotFoundError):
        if path.stat() and log.size() > SMALL_LOG:
            return
        # If the log has gone back, or been damaged, this backup may be the only copy of something.
        if set(event_lines(path)).difference(*log.pages()):
            path.rename(folder / f"{today}-{new_id()}-kept.json")
    write_backup(log, path, tick)
    daily = {}
    for file in folder.glob("????-??-??.json"):
        with suppress(ValueError):
            daily[date.fromisoformat(file.stem)] = file
    for day in daily.keys() - worth_keeping(daily) - {today}:
        daily[day].unlink(missing_ok=True)


def back_up_before_import(log: Log, folder: Path, now: datetime) -> None:
    path = folder / f"{now:%Y-%m-%d-%H%M%S%f}-before-import.json"
    write_backup(log, path)
    for old in sorted(folder.glob("*-before-import.json"))[:-_BEFORE_IMPORT_KEPT]:
        if old != path:
            old.unlink(missing_ok=True)


def worth_keeping(days: Iterable[date]) -> set[date]:
    """The latest few, then one a week and one a month. A long break thins nothing."""
    oldest_first = sorted(days)
    kept: set[date] = set()
    for count, period in _DAILY_KEPT:
        last_of_each = {period(day): day for day in oldest_first}
        kept.update(list(last_of_each.values())[-count:])
    return kept
