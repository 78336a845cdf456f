"""Reads the note types, notes, cards and reviews in a package's SQLite file."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from study.ticker import Ticker
from study.workspace.transfer.anki.unpacking.package import Package, damaged
from study.workspace.transfer.anki.unpacking.protobuf import field_in

_Row = TypeVar("_Row")
_CLOZE_KIND = 1
_ROWS_BETWEEN_TICKS = 50_000


class Template(Struct, frozen=True):
    name: str
    question: str = msgspec.field(name="qfmt")
    answer: str = msgspec.field(name="afmt")


class Field(Struct, frozen=True):
    name: str


class NoteType(Struct, frozen=True):
    name: str
    fields: list[Field] = msgspec.field(name="flds")
    templates: list[Template] = msgspec.field(name="tmpls")
    kind: int = msgspec.field(name="type", default=0)
    css: str = ""

    @property
    def is_cloze(self) -> bool:
        return self.kind == _CLOZE_KIND


class AnkiNote(Struct, array_like=True, gc=False):
    id: int
    # The same in every collection that the note is imported into, which its id need not be.
    guid: str
    note_type: int
    tags: str
    joined_fields: str

    @property
    def fields(self) -> list[str]:
        return self.joined_fields.split("\x1f")


class AnkiCard(Struct, array_like=True, gc=False):
    id: int
    note: int
    deck: int
    # Its template, or its cloze's number less one.
    ordinal: int
    changed_at: int
    is_new: bool
    is_suspended: bool


class LogEntry(Struct, array_like=True, gc=False):
    """A review, or a change of schedule by hand. Its id is its time in milliseconds."""

    id: int
    card: int
    button: int
    kind: int
    factor: int
    milliseconds: int


class Collection(Struct):
    note_types: dict[int, NoteType]
    # Each deck's name, after those of the decks that it is in.
    decks: dict[int, list[str]]
    notes: dict[int, AnkiNote]
    # In the order in which Anki would teach them, had none been studied.
    cards: list[AnkiCard]
    # Each card's entries together, oldest first.
    log: list[LogEntry]
    scheduler: int


def read_collection(package: Package, tick: Ticker) -> Collection:
    with TemporaryDirectory(prefix="study-") as folder:
        with (path := Path(folder, "collection")).open("wb") as file:
            for piece in package.collection():
                file.write(piece)
                tick(0, 1)
        try:
            with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
                return _Reader(database, tick).collection()
        except (sqlite3.Error, msgspec.DecodeError, ValueError, RecursionError) as error:
            raise damaged(package.path, error) from None


class _Configured(NamedTuple):
    id: int
    name: str
    # Settings, as Protocol Buffers.
    config: bytes


class _Reader:
    def __init__(self, database: sqlite3.Connection, tick: Ticker) -> None:
        self._database, self._tick = database, tick
        database.text_factory = lambda data: data.decode(errors="replace")
        # Anki's tables name this order of its own, and SQLite reads none of them without it.
        database.create_collation("unicase", lambda one, other: (one > other) - (one < other))
        database.execute("PRAGMA trusted_schema = OFF")
        kinds = dict(database.execute("SELECT name, type FROM sqlite_master"))
        # Anki makes no views, and reading one could take for ever.
        if "view" in kinds.values():
            raise ValueError("a view in place of a table")
        self._is_modern = "notetypes" in kinds

    def collection(self) -> Collection:
        notes = self._rows(AnkiNote, "SELECT id, CAST(guid AS TEXT), mid, tags, flds FROM notes")
        cards = self._rows(
            AnkiCard,
            # A card in a filtered deck has its own deck in `odid`.
            """SELECT id, nid, CASE WHEN odid THEN odid ELSE did END, ord, mod, type = 0, queue = -1
               FROM cards ORDER BY type = 0, CASE WHEN type = 0 THEN due END, nid, ord""",
        )
        columns = ", ".join(f"CAST({name} AS INTEGER)" for name in ("factor", "time"))
        # Sorting is quicker than jumping about by Anki's index, which the plus sign turns off.
        sql = f"SELECT id, cid, ease, type, {columns} FROM revlog ORDER BY +cid, id"
        log = self._rows(LogEntry, sql)
        note_types, decks, scheduler = self._modern() if self._is_modern else self._legacy()
        return Collection(note_types, decks, {n.id: n for n in notes}, cards, log, scheduler)

    def _legacy(self) -> tuple[dict[int, NoteType], dict[int, list[str]], int]:
        [(types, decks, settings)] = self._rows(
            tuple[str, str, str], "SELECT models, decks, conf FROM col"
        )
        named = msgspec.json.decode(decks, type=dict[int, Field])
        return (
            msgspec.json.decode(types, type=dict[int, NoteType], strict=False),
            {id: deck.name.split("::") for id, deck in named.items()},
            2 if msgspec.json.decode(settings, type=dict[str, Any]).get("schedVer") == 2 else 1,
        )

    def _modern(self) -> tuple[dict[int, NoteType], dict[int, list[str]], int]:
        types = {
            id: NoteType(name, [], [], field_in(config, 1, 0), field_in(config, 3, b"").decode())
            for id, name, config in self._rows(
                _Configured, "SELECT id, name, config FROM notetypes"
            )
        }
        for id, name, _ in self._rows(
            _Configured, "SELECT ntid, name, config FROM fields ORDER BY ord"
        ):
            if id in types:
                types[id].fields.append(Field(name))
        sql = "SELECT ntid, name, config FROM templates ORDER BY ord"
        for id, name, config in self._rows(_Configured, sql):
            if id in types:
                sides = (field_in(config, number, b"").decode() for number in (1, 2))
                types[id].templates.append(Template(name, *sides))
        decks = self._rows(tuple[int, str], "SELECT id, name FROM decks")
        sql = "SELECT CAST(val AS INTEGER) FROM config WHERE key = 'schedVer'"
        [(scheduler,)] = self._rows(tuple[int], sql) or [(1,)]
        return types, {id: name.split("\x1f") for id, name in decks}, scheduler

    def _rows(self, shape: type[_Row], sql: str) -> list[_Row]:
        """Raises ValidationError if a column holds what it should not."""
        rows: list[_Row] = []
        cursor = self._database.execute(sql)
        while page := cursor.fetchmany(_ROWS_BETWEEN_TICKS):
            rows += msgspec.convert(page, list[shape], strict=False)  # type: ignore[valid-type]
            self._tick(len(rows), len(rows) + 10 * _ROWS_BETWEEN_TICKS)
        return rows
