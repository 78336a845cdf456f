"""Looking up chapters and items in the cache, in the learner's language."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from study.course.model import Card, Chapter, Exercise, Fault, Item, LabFile
from study.index.standings import STANDING_COLUMNS
from study.language import current_language
from study.progress.database import Database, Row, as_array
from study.progress.scheduling.replay import Standing

decode_item: Callable[[bytes], Item] = msgspec.msgpack.Decoder(Card | Exercise).decode


class Entry(Struct, frozen=True, gc=False):
    """An item as a list shows it."""

    id: str
    kind: Literal["card", "exercise"]
    chapter: str
    title: str
    standing: Standing


class Heading(NamedTuple):
    """A chapter as a list shows it. `root` is the added path, or the course, that it came from."""

    id: str
    title: str
    path: str
    root: str


class Catalogue:
    def __init__(self, cache: Database) -> None:
        self._cache = cache

    def headings(self) -> list[Heading]:
        sql = f"SELECT chapter, {_title()}, path, root FROM sources WHERE en IS NOT NULL"
        rows = self._cache.run(f"{sql} ORDER BY position >> 32, rank, position")
        return [Heading(*row) for row in rows]

    def title_of(self, chapter: str) -> str:
        return str(self._cache.value(f"SELECT {_title()} FROM sources WHERE chapter = ?", chapter))

    def chapter(self, id: str) -> Chapter | None:
        """The chapter's text, objectives and labs. Its items are in `entries`."""
        body = self._cache.value(f"SELECT {_body()} FROM sources WHERE chapter = ?", id)
        return msgspec.msgpack.decode(body, type=Chapter) if body else None

    def faults(self) -> dict[str, list[Fault]]:
        """What was not taken from each source, in the language of the day that it was read."""
        rows = self._cache.run("SELECT path, faults FROM sources WHERE faults IS NOT NULL")
        return {path: msgspec.msgpack.decode(faults, type=list[Fault]) for path, faults in rows}

    def labs(self) -> dict[str, LabFile]:
        chapters = (self.chapter(heading.id) for heading in self.headings())
        return {lab.id: lab for chapter in chapters if chapter for lab in chapter.labs}

    def exercises(self) -> list[str]:
        """In course order."""
        order = {heading.id: number for number, heading in enumerate(self.headings())}
        rows = self._cache.run("SELECT id, chapter, ordinal FROM items WHERE kind = 'exercise'")
        return [row[0] for row in sorted(rows, key=lambda row: (order[row[1]], row[2]))]

    def item(self, id: str) -> Item | None:
        sql = f"SELECT {_body()} FROM items JOIN notes USING (note) WHERE id = ?"
        body = self._cache.value(sql, id)
        return replace(decode_item(body), id=id) if body else None

    def item_before(self, id: str) -> Item | None:
        sql = f"""SELECT {_body()} FROM items JOIN notes USING (chapter)
                  WHERE id = ? AND notes.ordinal = items.ordinal - 1"""
        body = self._cache.value(sql, id)
        return decode_item(body) if body else None

    def entry(self, id: str) -> Entry | None:
        return next(iter(self.entries([id])), None)

    def entries(self, ids: Sequence[str]) -> list[Entry]:
        """Those of the ids that the notes hold, in the order given."""
        source = "(SELECT value AS id FROM json_each(?)) CROSS JOIN items USING (id)"
        return self._entries(f"{source} CROSS JOIN notes USING (note)", as_array(ids))

    def entries_in(self, chapter: str) -> list[Entry]:
        source = "notes CROSS JOIN items ON id = item WHERE notes.chapter = ?"
        return self._entries(f"{source} ORDER BY notes.ordinal", chapter)

    def count_absent(self, ids: set[str]) -> int:
        sql = "SELECT count(note) FROM items WHERE id IN (SELECT value FROM json_each(?))"
        return len(ids) - int(self._cache.value(sql, as_array(ids)))

    def search(self, query: str) -> list[str]:
        """In course order, the ids of the items that have every word in their id or text."""
        words = query.casefold().split()[:20]
        matches = " AND instr(words || ' ' || item || ' ' || chapter, ?)" * len(words)
        sql = f"SELECT item FROM notes WHERE chapter = ? AND item IS NOT NULL{matches}"
        return [
            item
            for heading in self.headings()
            for (item,) in self._cache.run(f"{sql} ORDER BY ordinal", heading.id, *words)
        ]

    def _entries(self, source: str, *values: object) -> list[Entry]:
        columns = f"id, items.kind, items.chapter, {_title()}, {STANDING_COLUMNS}"
        return [_entry(row) for row in self._cache.run(f"SELECT {columns} FROM {source}", *values)]


def _entry(row: Row) -> Entry:
    return Entry(row[0], row[1], row[2], row[3], Standing(*row[4:]))


# Notes in one language are stored once, in the English columns.
def _title() -> str:
    return f"coalesce(title_{current_language()}, title_en)"


def _body() -> str:
    return f"coalesce({current_language()}, en)"
