"""Looking up chapters and items in the cache, in the learner's language."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from study.course.model import Card, Chapter, Exercise, Fault, Item, LabFile, wording_of
from study.index.search_ranking import ranking
from study.index.standings import STANDING_COLUMNS
from study.language import current_language
from study.progress.database import AMONG, Database, as_array
from study.progress.scheduling.replay import Standing
from study.progress.wordings import PresentWording

decode_item: Callable[[bytes], Item] = msgspec.msgpack.Decoder(Card | Exercise).decode
# The course is the first root, whose number is 0.
IS_BUILT_IN = "position >> 32 = 0"


class Entry(Struct, frozen=True, gc=False):
    """An item as a list shows it."""

    id: str
    kind: Literal["card", "exercise"]
    chapter: str
    title: str
    history: str
    standing: Standing


class ChapterEntry(Struct, frozen=True):
    """A chapter as a list shows it. `root` is the added path, or the course, that it came from."""

    id: str
    title: str
    path: str
    root: str


class NoteCode(Struct, frozen=True):
    """A notes file that defines functions."""

    chapter: str
    path: str
    root: str
    functions: int
    # Its functions are among the items.
    practised: bool


class Catalogue:
    def __init__(self, cache: Database) -> None:
        self._cache = cache

    def headings(self) -> list[ChapterEntry]:
        """Every chapter without its text, in course order."""
        sql = f"SELECT chapter, {_title()}, path, root FROM sources WHERE en IS NOT NULL"
        rows = self._cache.run(f"{sql} ORDER BY position >> 32, rank, position")
        return [ChapterEntry(*row) for row in rows]

    def put_away(self) -> set[str]:
        """The ids of the course's chapters while it is put away."""
        return set(self._cache.column("SELECT chapter FROM put_away"))

    def note_code(self) -> list[NoteCode]:
        sql = "SELECT chapter, path, root, functions, practised FROM sources WHERE functions"
        return [NoteCode(*row) for row in self._cache.run(f"{sql} ORDER BY position")]

    def title_of(self, chapter: str) -> str:
        return str(self._cache.value(f"SELECT {_title()} FROM sources WHERE chapter = ?", chapter))

    def chapter(self, id: str) -> Chapter | None:
        """The chapter's text, objectives and labs. Its items are in `entries`."""
        body = self._cache.value(f"SELECT {_body()} FROM sources WHERE chapter = ?", id)
        return msgspec.msgpack.decode(body, type=Chapter) if body else None

    def faults(self) -> list[Fault]:
        """What was not taken from the sources, in the language of the day that it was read."""
        stored = self._cache.column("SELECT faults FROM sources WHERE faults IS NOT NULL")
        return [f for faults in stored for f in msgspec.msgpack.decode(faults, type=list[Fault])]

    def labs(self) -> dict[str, LabFile]:
        chapters = (self.chapter(heading.id) for heading in self.headings())
        return {lab.id: lab for chapter in chapters if chapter for lab in chapter.labs}

    def exercises(self) -> list[str]:
        """The ids of all exercises, in course order."""
        order = {heading.id: number for number, heading in enumerate(self.headings())}
        rows = self._cache.run(
            """SELECT id, notes.chapter, notes.ordinal FROM items CROSS JOIN notes USING (note)
               WHERE items.kind = 'exercise'"""
        )
        return [row[0] for row in sorted(rows, key=lambda row: (order[row[1]], row[2]))]

    def item(self, id: str) -> Item | None:
        body = self._cache.value(f"SELECT {_body()} FROM notes WHERE id = ?", id)
        return replace(decode_item(body), id=id) if body else None

    def items_in(self, chapter: str) -> list[Item]:
        sql = f"SELECT id, {_body()} FROM notes WHERE chapter = ? AND id NOT NULL ORDER BY ordinal"
        return [replace(decode_item(body), id=id) for id, body in self._cache.run(sql, chapter)]

    def entry(self, id: str) -> Entry | None:
        return next(iter(self.entries([id])), None)

    def entries(self, ids: Sequence[str]) -> list[Entry]:
        """Those of the ids that the notes hold, in the order given."""
        source = "(SELECT value AS id FROM json_each(?)) CROSS JOIN notes USING (id)"
        return self._entries(f"{source} CROSS JOIN items USING (history)", as_array(ids))

    def entries_in(self, chapter: str) -> list[Entry]:
        source = "notes CROSS JOIN items USING (history) WHERE notes.chapter = ?"
        return self._entries(f"{source} ORDER BY notes.ordinal", chapter)

    def labels(self) -> dict[str, list[str]]:
        """By history, each item's id, kind, chapter and title."""
        sql = f"SELECT history, id, kind, chapter, {_title()} FROM notes WHERE id IS NOT NULL"
        return {history: labels for history, *labels in self._cache.run(sql)}

    def id_for(self, history: str) -> str | None:
        """The card that has this history, or whose wording has this fingerprint."""
        id: str | None = self._cache.value(
            """SELECT id FROM items CROSS JOIN notes USING (note) WHERE items.history = ?1
               UNION ALL SELECT id FROM notes WHERE fingerprint = ?1 AND fingerprint IS NOT id""",
            history,
        )
        return id

    def wording(self, id: str) -> PresentWording | None:
        return next(iter(self._wordings("id = ?", id)), None)

    def wordings_not_in_log(self) -> list[PresentWording]:
        """The cards that are known only by a wording which the log may not have."""
        kept = "SELECT history FROM histories"
        return self._wordings(f"NOT named AND id IS NOT NULL AND (key <> id OR id NOT IN ({kept}))")

    def _wordings(self, condition: str, *values: object) -> list[PresentWording]:
        sql = f"""SELECT id, history, key, CASE WHEN named THEN id ELSE '' END, file,
                         {IS_BUILT_IN}, notes.en
                  FROM notes CROSS JOIN sources USING (chapter) WHERE {condition}"""
        rows = self._cache.run(sql, *values)
        return [PresentWording._make((*row, *wording_of(decode_item(body)))) for *row, body in rows]

    def counts(self, chapter: str) -> tuple[int, int]:
        """How many cards and how many exercises the chapter has."""
        sql = "SELECT total(kind = 'card'), total(kind = 'exercise') FROM items WHERE chapter = ?"
        [(cards, exercises)] = self._cache.run(sql, chapter)
        return int(cards), int(exercises)

    def repeats(self) -> list[tuple[Item, Item]]:
        """Each note that is not taken, with the one that has its id or its wording."""
        rows = self._cache.run(
            """SELECT en, coalesce(
                   (SELECT en FROM notes WHERE id = repeat.written AND written = id),
                   (SELECT en FROM notes WHERE written = repeat.written
                                           AND written IS NOT id AND id IS NOT NULL))
               FROM notes AS repeat WHERE id IS NULL"""
        )
        return [(decode_item(repeat), decode_item(taken)) for repeat, taken in rows]

    def count_repeated_ids(self) -> int:
        return int(self._cache.value("SELECT count(*) FROM notes WHERE id IS NULL AND named"))

    def count_absent(self, histories: set[str]) -> int:
        """How many of the histories have no card in the notes."""
        sql = f"SELECT count(note) FROM items WHERE history {AMONG}"
        return len(histories) - int(self._cache.value(sql, as_array(histories)))

    def stamps(self) -> dict[str, str]:
        """For each source, a text that changes whenever its files do."""
        return dict(self._cache.run("SELECT path, stamp FROM sources"))

    def numbered_ids(self) -> dict[str, str]:
        """By path, the chapters that got a number because another had their id."""
        return dict(self._cache.run("SELECT path, chapter FROM sources WHERE numbered"))

    def search(self, query: str) -> list[str]:
        """The ids of the items that have every word in their id or text, the best match first.

        Items that match alike, as all do without a query, are in course order.
        """
        score, condition, values = ranking(query, _title())
        sql = f"""SELECT id, {score} FROM notes WHERE chapter = ?{len(values) + 1}
                  AND id IS NOT NULL AND {condition} ORDER BY ordinal"""
        rows = [row for each in self.headings() for row in self._cache.run(sql, *values, each.id)]
        return [row[0] for row in sorted(rows, key=itemgetter(1), reverse=True)]

    def _entries(self, source: str, *values: object) -> list[Entry]:
        columns = f"id, items.kind, items.chapter, {_title()}, items.history, {STANDING_COLUMNS}"
        rows = self._cache.run(f"SELECT {columns} FROM {source}", *values)
        return [Entry(row[0], row[1], row[2], row[3], row[4], Standing(*row[5:])) for row in rows]


# Notes in one language are stored once, in the English columns.
def _title() -> str:
    return f"coalesce(title_{current_language()}, title_en)"


def _body() -> str:
    return f"coalesce({current_language()}, en)"
