"""The append-only event log: the one file that holds a learner's progress.

A row holds one event. Only a large import packs several ratings of one item into a row, because a
row for each would take most of its time. Such a row has the id of its first event and the
place of its last, and `packed_ids` lists the ids in all such rows.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import TypeVar, cast

import msgspec

from study.errors import StudyError
from study.files import create_private
from study.home import Home, make_private, rated_here_file
from study.progress.aliases import Aliases
from study.progress.batch import Batch, Group
from study.progress.database import AMONG, Database, as_array
from study.progress.events import (
    TYPE_NAMES,
    Distinction,
    Event,
    KnownEvent,
    Rating,
    Rename,
    by_time,
)
from study.ticker import Ticker, silent

Kind = TypeVar("Kind", bound=Event)

# A log stays at version 1 until it gets a packed row, which is all that version 2 adds.
VERSION = 2
_APPLICATION_ID = 0x53545544  # "STUD"
_SCHEMA = (
    """CREATE TABLE events (
        seq INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        type TEXT NOT NULL,
        item TEXT NOT NULL,
        body BLOB NOT NULL,
        imported INTEGER NOT NULL
    )""",
    "CREATE INDEX by_item ON events (item)",
    "CREATE INDEX by_type ON events (type) WHERE type <> 'rating'",
    "CREATE INDEX rated_here ON events (seq) WHERE type = 'rating' AND NOT imported",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    "PRAGMA user_version = 1",
)
_PACKING_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS packed_ids (first TEXT, last TEXT, ids TEXT)",
    f"PRAGMA user_version = {VERSION}",
)
_KNOWN = "type IN ({})".format(", ".join(f"'{name}'" for name in TYPE_NAMES.values()))
_END = 2**62
_PAGE = 20_000
_PACKED_FROM = 20_000
# No event's JSON has a line break.
_BETWEEN_EVENTS = b",\n"
_HISTORIES_AT_ONCE = 2000
_IDS_AT_ONCE = 2000
_decoder = msgspec.json.Decoder(list[KnownEvent])


class DamagedLog(StudyError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged or missing. Run `study recover`: it sets the file aside "
            "and restores your progress from the automatic backups.",
            f"{path} 已损坏或丢失。请运行 `study recover`：它会另存这个文件，"
            "并从自动备份恢复你的进度。",
        )


class Log:
    """The log's SQLite file. Long reads go a page at a time, so that no writer waits for them."""

    def __init__(self, path: Path, *, may_create: bool = True) -> None:
        self.path = path
        self._last_inserted = ""
        self._aliases, self._aliases_place = Aliases(), 0
        self._database = Database(path, lambda: DamagedLog(path))
        self.close = self._database.close
        try:
            self._prepare(may_create)
        except BaseException:
            self.close()
            raise
        self.transaction, self.in_bulk = self._database.transaction, self._database.in_bulk

    def _prepare(self, may_create: bool) -> None:
        database = self._database
        # EXTRA also syncs the folder, which is what commits under a rollback journal.
        database.run("PRAGMA synchronous = EXTRA")
        database.run("PRAGMA fullfsync = ON")
        if may_create and not database.value("PRAGMA user_version"):
            with database.transaction():
                if not database.value("SELECT count(*) FROM sqlite_master"):
                    for statement in _SCHEMA:
                        database.run(statement)
        if database.value("PRAGMA application_id") != _APPLICATION_ID:
            raise DamagedLog(self.path)
        if database.value("PRAGMA user_version") > VERSION:
            raise StudyError(
                f"{self.path} was written by a newer release of study, and has been left "
                "untouched. Upgrade study to open it.",
                f"{self.path} 由更新版本的 study 写入，未作任何改动。请升级 study 后再打开。",
            )

    def is_sound(self) -> bool:
        return bool(self._database.value("PRAGMA integrity_check(1)") == "ok")

    def append(self, *events: Event) -> None:
        """Stores the events, and returns only when they are on disk."""
        records = [(e.id, TYPE_NAMES[type(e)], e.key, msgspec.json.encode(e)) for e in events]
        self.insert(Batch(records), imported=False)
        if ids := "".join(f"{event.id}\n" for event in events if type(event) is Rating):
            with suppress(OSError):
                create_private(listed := rated_here_file(self.path))
                with listed.open("ab") as file:
                    file.write(ids.encode())

    def insert(self, batch: Batch, *, imported: bool, tick: Ticker = silent) -> None:
        """Stores all of the events or none. Their ids must be new to the log."""
        if packs := imported and len(batch) >= _PACKED_FROM:
            groups = sorted(batch.groups, key=attrgetter("key"))
        else:
            groups = [Group(id, kind, key, [body]) for id, kind, key, body in batch]

        def rows(first: int) -> Iterator[tuple[object, ...]]:
            done = 0
            for group in groups:
                if done % _PAGE < len(group.bodies):
                    tick(done, len(batch))
                done += len(group.bodies)
                self._last_inserted, body = group.id, _BETWEEN_EVENTS.join(group.bodies)
                yield first + done, group.id, group.type, group.key, body

        with self.transaction():
            if packs:
                self._list_as_packed(sorted(batch.ids))
            sql = f"INSERT INTO events VALUES (?,?,?,?,?,{imported:d})"
            self._database.run_each(sql, rows(self.size()))

    def _list_as_packed(self, ids: list[str]) -> None:
        for statement in _PACKING_SCHEMA:
            self._database.run(statement)
        blocks = (ids[at : at + _IDS_AT_ONCE] for at in range(0, len(ids), _IDS_AT_ONCE))
        rows = ((block[0], block[-1], " ".join(block)) for block in blocks)
        self._database.run_each("INSERT INTO packed_ids VALUES (?, ?, ?)", rows)

    def _may_be_packed(self, ids: Collection[str]) -> bool:
        sql = """SELECT 1 FROM packed_ids, json_each(?)
                 WHERE value BETWEEN first AND last AND instr(ids, value) LIMIT 1"""
        return self._database.value("PRAGMA user_version") > 1 and (
            len(ids) > _IDS_AT_ONCE or bool(self._database.value(sql, as_array(ids)))
        )

    def has_saved(self) -> bool:
        """Whether this connection's latest insert was committed, even if it was interrupted."""
        return bool(self._database.value("SELECT 1 FROM events WHERE id = ?", self._last_inserted))

    def size(self) -> int:
        """The number of events, which is also the latest one's place in the log."""
        return self._database.value("SELECT max(seq) FROM events") or 0

    def id_at(self, place: int) -> str | None:
        return cast(str | None, self._database.value("SELECT id FROM events WHERE seq = ?", place))

    def end(self) -> bytes:
        """Names the latest event and its place, and so tells this state of the log from others."""
        size = self.size()
        return f"{size} {self.id_at(size)}".encode()

    def bodies_of(self, ids: Collection[str]) -> dict[str, bytes]:
        """The JSON of each of these events that is here. Ask once: it may read the whole log."""
        if len(ids) < _PAGE and not self._may_be_packed(ids):
            sql = f"SELECT id, body FROM events WHERE id {AMONG}"
            return dict(self._database.run(sql, as_array(ids)))
        wanted = set(ids) if self.size() else set()
        return {id: page[id] for page in self.pages() for id in wanted.intersection(page)}

    def was_recorded_here(self, id: str) -> bool:
        return bool(self._database.value("SELECT NOT imported FROM events WHERE id = ?", id))

    def pages(self, since: int = 0) -> Iterator[dict[str, bytes]]:
        """The JSON of every event after the given place, by id. Fails rather than give less."""
        size, seen = self.size(), since
        sql = f"SELECT id, body, {_KNOWN} FROM events WHERE seq > ? AND seq <= ?"
        for start in range(since, size, _PAGE):
            rows = self._database.run(sql, start, min(start + _PAGE, size))
            known = [body for _, body, is_known in rows if is_known]
            ids = [event.id for event in self._decoded(known)]
            bodies = _BETWEEN_EVENTS.join(known).split(_BETWEEN_EVENTS) if known else []
            page = dict(zip(ids, bodies, strict=False))
            page.update((id, body) for id, body, is_known in rows if not is_known)
            seen += len(page) if len(ids) == len(bodies) else 0
            yield page
        if seen != size:
            raise DamagedLog(self.path)

    def history(self, key: str) -> list[Event]:
        """The events of the history that this key belongs to."""
        return next(self.histories([key]))[1]

    def histories(
        self, keys: Iterable[str], until: int = _END, tick: Ticker = silent, *, ratings: bool = True
    ) -> Iterator[tuple[str, list[Event]]]:
        """The id of each history that these keys belong to, with its events up to `until`."""
        aliases = self.aliases(until)
        ids = sorted(set(map(aliases.item, keys)))
        types = _KNOWN if ratings else f"+type <> 'rating' AND {_KNOWN}"
        sql = f"""SELECT item, CAST(group_concat(body) AS BLOB) FROM events
                  WHERE item {AMONG} AND +seq <= ?2 AND {types} GROUP BY item"""
        for start in range(0, len(ids), _HISTORIES_AT_ONCE):
            families = list(map(aliases.family, ids[start : start + _HISTORIES_AT_ONCE]))
            rows = self._database.run(sql, as_array(chain(*families)), until)
            found: dict[str, bytes] = dict(rows)
            for family in families:
                yield family[0], self._decoded([found[key] for key in family if key in found])
            tick(start + len(families), len(ids))

    def keys(self, since: int = 0) -> list[str]:
        """The keys that have events after the given place in the log."""
        where = f"NOT INDEXED WHERE seq > {since:d}" if since else ""
        return self._database.column(f"SELECT DISTINCT item FROM events {where}")

    def keys_with_only_wordings(self, since: int) -> list[str]:
        """The keys whose events after the given place are all wordings."""
        sql = """SELECT item FROM events NOT INDEXED WHERE seq > ?1 AND type = 'wording' EXCEPT
                 SELECT item FROM events NOT INDEXED WHERE seq > ?1 AND type <> 'wording'"""
        return self._database.column(sql, since)

    def every(self, kind: type[Kind], until: int = _END) -> list[Kind]:
        """All events of a kind other than ratings, oldest first."""
        sql = "SELECT body FROM events WHERE type = ? AND type <> 'rating' AND seq <= ?"
        bodies = self._database.column(sql, TYPE_NAMES[kind], until)
        return cast(list[Kind], sorted(self._decoded(bodies), key=by_time))

    def aliases(self, until: int = _END) -> Aliases:
        """Which keys are one history. It is worked out again only after a match has changed."""
        sql = "SELECT max(seq) FROM events WHERE type = ? AND type <> 'rating' AND seq <= ?"
        latest = max(self._database.value(sql, t, until) or 0 for t in ("rename", "distinction"))
        if latest != self._aliases_place:
            self._aliases = Aliases([*self.every(Rename, latest), *self.every(Distinction, latest)])
            self._aliases_place = latest
        return self._aliases

    def rated_here(self) -> Iterator[Rating]:
        """The ratings recorded on this machine, the latest first."""
        place = self.size() + 1
        sql = (
            "SELECT seq, body FROM events INDEXED BY rated_here "
            "WHERE type = 'rating' AND NOT imported AND seq < ? ORDER BY seq DESC LIMIT 1"
        )
        while rows := self._database.run(sql, place):
            place, body = rows[0]
            yield from cast(list[Rating], self._decoded([body]))

    def _decoded(self, bodies: list[bytes]) -> list[Event]:
        try:
            return cast(list[Event], _decoder.decode(b"[%b]" % b",".join(bodies)))
        except (msgspec.DecodeError, UnicodeError, TypeError) as error:
            raise DamagedLog(self.path) from error


def is_backed_up(log: Log, home: Home) -> bool:
    """Whether the automatic backups hold the whole log. It reads none of them."""
    with suppress(OSError):
        if home.backed_up.read_bytes() == log.end() and home.backups.exists():
            return True
    return not log.size()


def open_log(home: Home) -> Log:
    """Opens or creates the log. One that has vanished while backups remain counts as damaged."""
    make_private(home)
    return Log(home.log, may_create=not home.snapshots())
