"""Rebuilding a damaged log from the automatic backups and whatever the file still holds."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from study.errors import StudyError
from study.home import Home
from study.progress.backup import read_backup, record_of
from study.progress.cache import clear_cache
from study.progress.events import now
from study.progress.log import DamagedLog, Log, Record, open_log
from study.ticker import Ticker, silent

# Events that this program wrote, as they lie in the file's pages. Braces only nest inside strings.
_EVENT = re.compile(
    rb'\{"type":"[a-z]+",(?:[^"{}\x00-\x1f]|"(?:[^"\\\x00-\x1f]|\\.)*+"){1,4000}+\}'
)


class Recovery(NamedTuple):
    set_aside: Path | None
    from_backups: int
    salvaged: int
    unreadable: list[StudyError]


def recover(home: Home, backup: Path | None = None, tick: Ticker = silent) -> Recovery | None:
    """Returns None if the log is sound and no backup was named. The cache is always rebuilt."""
    sound = _is_sound(home)
    clear_cache(home.cache)
    if sound and backup is None:
        return None
    unreadable: list[StudyError] = []
    if backup is None:
        records = _from_snapshots(home, unreadable, tick)
        salvaged = {r[0]: r for r in _salvage(home.log) if r[0] not in records}
    else:
        records, salvaged = {record[0]: record for record in read_backup(backup, tick)}, {}

    stamp = f"{now():%Y-%m-%d-%H%M%S%f}"
    rebuilt = home.data / f"rebuilt-{stamp}.sqlite3"
    with closing(Log(rebuilt)) as log:
        log.insert(sorted((records | salvaged).values()), imported=True)
    set_aside = home.data / f"set-aside-{stamp}.sqlite3"
    for suffix in ("-journal", ""):
        with suppress(FileNotFoundError):
            Path(f"{home.log}{suffix}").rename(f"{set_aside}{suffix}")
    rebuilt.replace(home.log)
    return Recovery(
        set_aside if set_aside.exists() else None, len(records), len(salvaged), unreadable
    )


def _is_sound(home: Home) -> bool:
    try:
        with closing(open_log(home)) as log:
            return log.is_sound() and sum(map(len, log.pages())) == log.size()
    except DamagedLog:
        return False


def _from_snapshots(home: Home, unreadable: list[StudyError], tick: Ticker) -> dict[str, Record]:
    """All of them, since a wrong clock can make an old backup look like the newest."""
    records: dict[str, Record] = {}
    files = home.snapshots()
    for done, file in enumerate(files, 1):
        try:
            records = {record[0]: record for record in read_backup(file)} | records
        except StudyError as error:
            unreadable.append(error)
        tick(done, len(files))
    return records


def _salvage(path: Path) -> Iterator[Record]:
    """Reads the bytes, not the tables, so it works when SQLite cannot open the file at all."""
    for found in _EVENT.finditer(path.read_bytes() if path.exists() else b""):
        with suppress(ValueError):
            yield record_of(found[0])
