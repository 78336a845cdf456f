"""Automatic backups: one for each day of study, one before each import, thinned with age."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import nullcontext, suppress
from datetime import date, datetime
from pathlib import Path

from study.files import create_private
from study.home import Home
from study.progress.backups.format import is_in_log, write_backup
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


def mark_backed_up(home: Home, end: bytes) -> None:
    """Notes that the backups hold the log up to `end`, which is from `Log.end`."""
    with suppress(OSError):  # Without the mark, the backup is merely made again.
        create_private(home.backed_up)
        home.backups.mkdir(0o700, exist_ok=True)
        home.backed_up.write_bytes(end)


def back_up_day(log: Log, home: Home, today: date, tick: Ticker) -> None:
    """Writes today's backup, only once if the log is large, and deletes old ones."""
    folder, small = home.backups, log.size() <= SMALL_LOG
    path = folder / f"{today}.json"
    if path.exists() and not small:
        return
    # The lock makes processes take turns. With a large log it would keep a rating waiting.
    with log.transaction() if small else nullcontext():
        end = log.end()
        # If the log has gone back, or been damaged, this backup may be the only copy of something.
        if path.exists() and not is_in_log(log, path):
            path.rename(folder / f"{today}-{new_id()}-kept.json")
        write_backup(log, path, tick, private=True)
        mark_backed_up(home, end)
    daily = {}
    for file in folder.glob("????-??-??.json"):
        with suppress(ValueError):
            daily[date.fromisoformat(file.stem)] = file
    for day in daily.keys() - worth_keeping(daily) - {today}:
        daily[day].unlink(missing_ok=True)


def back_up_before_import(log: Log, folder: Path, now: datetime) -> None:
    path = folder / f"{now:%Y-%m-%d-%H%M%S%f}-before-import.json"
    write_backup(log, path, private=True)
    for old in sorted(folder.glob("*-before-import.json"))[:-_BEFORE_IMPORT_KEPT]:
        if old != path:
            old.unlink(missing_ok=True)


def worth_keeping(days: Iterable[date]) -> set[date]:
    """The days whose backups stay: the last few days, weeks and months that have one."""
    oldest_first = sorted(days)
    kept: set[date] = set()
    for count, period in _DAILY_KEPT:
        last_of_each = {period(day): day for day in oldest_first}
        kept.update(list(last_of_each.values())[-count:])
    return kept
