"""Rebuilding a damaged log from the automatic backups and whatever the file still holds."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from study.errors import StudyError
from study.files import read_bytes
from study.home import Home, clear_cache, rated_here_file
from study.progress.backups.format import LIMIT_MB, read_backup, record_of, records_in
from study.progress.batch import Batch, Record
from study.progress.events import now
from study.progress.log import DamagedLog, Log, open_log
from study.ticker import Ticker, silent

_FIELDS = rb'[^"{}\x00-\x1f]|"(?:[^"\\\x00-\x1f]|\\.)*+"'
# Events as they lie in the pages of a file that SQLite cannot open. A rating's response is nested.
_EVENT = re.compile(rb'\{ ?(?=")(?:%b|\{(?:%b){0,4000}+\}){1,4000}+\}' % (_FIELDS, _FIELDS))


class Recovery(NamedTuple):
    set_aside: Path | None
    from_backups: int
    salvaged: int
    unreadable: list[StudyError]


def recover(home: Home, backup: Path | None = None, tick: Ticker = silent) -> Recovery:
    """Rebuilds the log, or goes back to `backup`. A sound log only gains what it lacks."""
    in_log, own = _bodies_if_sound(home), _rated_here(home)
    clear_cache(home.cache)
    if backup:
        records = {record[0]: record for record in read_backup(backup, tick)}
        return Recovery(_replace_log(home, records, own, with_backups=True), len(records), 0, [])
    records, unreadable = _from_snapshots(home, in_log or set(), tick)
    if in_log is not None:
        with closing(open_log(home)) as log, log.transaction():
            lacking = records.keys() - log.bodies_of(records)
            _restore(log, {id: records[id] for id in lacking}, own)
        return Recovery(None, len(lacking), 0, unreadable)
    damaged = home.log.read_bytes() if home.log.exists() else b""
    salvaged = {r[0]: r for r in _intact(_EVENT.findall(damaged)) if r[0] not in records}
    set_aside = _replace_log(home, records | salvaged, own, with_backups=False)
    return Recovery(set_aside, len(records), len(salvaged), unreadable)


def _rated_here(home: Home) -> set[str]:
    """The ids of this machine's ratings, from their list and from what the log still gives."""
    ids: set[str] = set()
    with suppress(OSError):
        ids.update(rated_here_file(home.log).read_text("utf-8", "replace").split())
    with suppress(DamagedLog), closing(open_log(home)) as log:
        ids.update(rating.id for rating in log.rated_here())
    return ids


def _restore(log: Log, records: dict[str, Record], own: set[str]) -> None:
    """Stores the events in the order of their ids, so that undo finds this machine's last."""
    log.insert(Batch(records[id] for id in sorted(records.keys() - own)), imported=True)
    log.insert(Batch(records[id] for id in sorted(records.keys() & own)), imported=False)


def _replace_log(
    home: Home, records: dict[str, Record], own: set[str], *, with_backups: bool
) -> Path | None:
    """Returns where the old log went. Going back sets its backups aside too, or a later recovery
    would bring their events back."""
    stamp = f"{now():%Y-%m-%d-%H%M%S%f}"
    rebuilt, set_aside = (home.data / f"{n}-{stamp}.sqlite3" for n in ("rebuilt", "set-aside"))
    try:
        with closing(Log(rebuilt)) as log:
            _restore(log, records, own)
        for end in ("-journal", ""):
            with suppress(FileNotFoundError):
                Path(f"{home.log}{end}").rename(f"{set_aside}{end}")
        rebuilt.replace(home.log)
    finally:
        rebuilt.unlink(missing_ok=True)
    if with_backups and home.backups.exists():
        home.backups.rename(home.data / f"set-aside-{stamp}-backups")
    return set_aside if set_aside.exists() else None


def _bodies_if_sound(home: Home) -> set[bytes] | None:
    with suppress(DamagedLog), closing(open_log(home)) as log:
        if log.is_sound():
            return {body for page in log.pages() for body in page.values()}
    return None


def _from_snapshots(
    home: Home, known: set[bytes], tick: Ticker
) -> tuple[dict[str, Record], list[StudyError]]:
    """Reads every backup, since a wrong clock can make an old backup look like the newest.

    Events whose JSON is `known` are passed over, and the others are added to it.
    """
    records: dict[str, Record] = {}
    files, unreadable = home.snapshots(), []
    for done, file in enumerate(files, 1):
        try:
            found = list(records_in(file, read_bytes(file, LIMIT_MB), but=known))
        except StudyError as error:
            unreadable.append(error)
            found = []
            with suppress(OSError):
                found += _intact(line.removesuffix(b",") for line in file.read_bytes().splitlines())
        for record in found:
            records.setdefault(record[0], record)
            known.add(record[3])
        tick(done, len(files))
    return records, unreadable


def _intact(bodies: Iterable[bytes]) -> Iterator[Record]:
    for body in bodies:
        with suppress(ValueError):
            yield record_of(body)
