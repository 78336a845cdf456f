"""Writes the SQLite file of an Anki package, a deck at a time.

genanki supplies the tables and the settings. Its own writer takes a statement for each note, and
rewrites the list of decks for each deck.
"""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import genanki

from study.course.model import digest_of
from study.workspace.transfer.anki.own_notes import NOTE_TYPE

_MODEL = genanki.Model(
    1_874_203_561,  # Fixed: Anki updates a note only while its note type stays the same.
    NOTE_TYPE,
    fields=[{"name": "Question"}, {"name": "Hint"}, {"name": "Answer"}],
    templates=[
        {
            "name": "Recall",
            "qfmt": "{{Question}}{{#Hint}}{{hint:Hint}}{{/Hint}}",
            "afmt": "{{Question}}<hr id=answer>{{Answer}}",
        }
    ],
    css=".card { font: 20px/1.5 sans-serif; max-width: 40em; margin: 1em auto; }",
)
_DEFAULT_DECK = 1


class NewNote(NamedTuple):
    guid: str
    fields: list[str]
    sort_field: str
    tags: tuple[str, ...]


class NewCollection:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._now, self.size = database, time.time(), 0
        genanki.Package([]).write_to_db(database.cursor(), self._now, iter(()))
        self._decks = json.loads(database.execute("SELECT decks FROM col").fetchone()[0])

    def add_to_deck(self, name: str, notes: Sequence[NewNote]) -> None:
        """Each note has one card, which is new and comes after all that were added before."""
        deck, first = int(digest_of(name.encode(), 5), 16), int(self._now * 1000)
        self._decks[str(deck)] = genanki.Deck(deck, name).to_json()
        self._database.executemany(
            f"""INSERT INTO notes
                VALUES (?, ?, {_MODEL.model_id}, {int(self._now)}, -1, ?, ?, ?, 0, 0, '')""",
            [
                (id, guid, f" {' '.join(tags)} ", "\x1f".join(fields), sort_field)
                for id, (guid, fields, sort_field, tags) in enumerate(notes, first + self.size)
            ],
        )
        self._database.execute(
            """INSERT INTO cards
               SELECT id, id, ?, 0, mod, -1, 0, 0, id - ?, 0, 0, 0, 0, 0, 0, 0, 0, ''
               FROM notes WHERE id >= ?""",
            (deck, first, first + self.size),
        )
        self.size += len(notes)

    def finish(self) -> None:
        models = {_MODEL.model_id: _MODEL.to_json(self._now, _DEFAULT_DECK)}
        values = json.dumps(self._decks), json.dumps(models)
        self._database.execute("UPDATE col SET decks = ?, models = ?", values)
        self._database.commit()


@contextmanager
def new_collection(path: Path) -> Iterator[NewCollection]:
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA synchronous = OFF")
        database.execute("PRAGMA journal_mode = OFF")
        yield (collection := NewCollection(database))
        collection.finish()
