"""Rebuilding a damaged log from the automatic backups and whatever the file still holds."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from study.errors import StudyError
from study.home import Home, clear_cache
from study.progress.backups.format import event_lines, read_backup, record_of
from study.progress.events import now
from study.progress.log import DamagedLog, Log, Record, open_log
from study.ticker import Ticker, silent

# Events that this program wrote, as they lie in the pages of a file that SQLite cannot open.
_EVENT = re.compile(
    rb'\{"type":"[a-z]+",(?:[^"{}\x00-\x1f]|"(?:[^"\\\x00-\x1f]|\\.)*+"){1,4000}+\}'
)


class Recovery(NamedTuple):
    set_aside: Path | None
    from_backups: int
    salvaged: int
    unreadable: list[StudyError]


def recover(home: Home, backup: Path | None = None, tick: Ticker = silent) -> Recovery:
    """A sound log only gains what the backups have and it lacks. The cache is always cleared."""
    sound = _is_sound(home)
    clear_cache(home.cache)
    unreadable: list[StudyError] = []
    if backup:
        records = {record[0]: record for record in read_backup(backup, tick)}
        return Recovery(_replace_log(home, records, with_backups=True), len(records), 0, [])
    records = _from_snapshots(home, unreadable, tick)
    if sound:
        with closing(open_log(home)) as log, log.transaction():
            lacking = records.keys() - log.bodies_of(records)
            log.insert([records[id] for id in sorted(lacking)], imported=False)
        return Recovery(None, len(lacking), 0, unreadable)
    damaged = home.log.read_bytes() if home.log.exists() else b""
    salvaged = {r[0]: r for r in _intact(_EVENT.findall(damaged)) if r[0] not in records}
    set_aside = _replace_log(home, records | salvaged, with_backups=False)
    return Recovery(set_aside, len(records), len(salvaged), unreadable)


def _replace_log(home: Home, records: dict[str, Record], *, with_backups: bool) -> Path | None:
    """Returns where the old log went. Going back sets its backups aside too, or a later recovery
    would bring their events back."""
    stamp = f"{now():%Y-%m-%d-%H%M%S%f}"
    rebuilt = home.data / f"rebuilt-{stamp}.sqlite3"
    with closing(Log(rebuilt)) as log:
        # Ids are in the order of recording, which undo goes by.
        log.insert(sorted(records.values()), imported=False)
    set_aside = home.data / f"set-aside-{stamp}.sqlite3"
    moves = [(Path(f"{home.log}{end}"), Path(f"{set_aside}{end}")) for end in ("-journal", "")]
    for old, new in moves:
        with suppress(FileNotFoundError):
            old.rename(new)
    rebuilt.replace(home.log)
    if with_backups and home.backups.exists():
        home.backups.rename(home.data / f"set-aside-{stamp}-backups")
    return set_aside if set_aside.exists() else None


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
            found = read_backup(file)
        except StudyError as error:
            unreadable.append(error)
            found = list(_intact(event_lines(file)))
        records = {record[0]: record for record in found} | records
        tick(done, len(files))
    return records


def _intact(bodies: Iterable[bytes]) -> Iterator[Record]:
    for body in bodies:
        with suppress(ValueError):
            yield record_of(body)
