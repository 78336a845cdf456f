"""The likely matches between a history without a card and a card, until the learner decides."""

import math
from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from study.course.edits.assignment import History, Note
from study.course.edits.comparison import likely_matches
from study.index.catalogue import IS_BUILT_IN
from study.index.note_files import side_hash
from study.index.placement import NOTE_COLUMNS, text_of
from study.index.standings import decode_history
from study.progress.database import AMONG, Database, Row, as_array

_CARDLESS = """SELECT summary, path IS NULL, last_day
               FROM histories CROSS JOIN items USING (history) WHERE note IS NULL AND reviews"""
_OWN_NOTES = f"""SELECT {NOTE_COLUMNS}, first_day
                 FROM notes CROSS JOIN items USING (history) CROSS JOIN sources
                 ON sources.chapter = notes.chapter WHERE NOT {IS_BUILT_IN}"""
# A note is found by one index or the other, as its fingerprint is its id or not.
_OPEN = """FROM matches CROSS JOIN items AS old ON old.history = matches.history
           CROSS JOIN histories ON histories.history = matches.history
           CROSS JOIN notes ON notes.note = coalesce(
               (SELECT note FROM notes WHERE id = matches.fingerprint AND fingerprint = id),
               (SELECT note FROM notes WHERE fingerprint = matches.fingerprint
                                         AND fingerprint IS NOT id AND id IS NOT NULL))
           WHERE old.note IS NULL AND old.reviews"""


class OpenMatch(Struct, frozen=True):
    """`old` has ratings and no card. The card with the id `new` may be its edit."""

    old: History
    new: str
    # Where the old card was last seen, if it was on this machine.
    old_path: str | None
    score: float


class OpenMatches:
    def __init__(self, cache: Database) -> None:
        self._cache = cache

    def all(self) -> list[OpenMatch]:
        """The open matches, in course order."""
        return list(self._open("ORDER BY notes.note"))

    def _open(self, clause: str, *values: str) -> Iterator[OpenMatch]:
        sql = f"SELECT summary, id, path, score, notes.fingerprint {_OPEN} {clause}"
        return (
            OpenMatch(old, new, path, score)
            for summary, new, path, score, name in self._cache.rows(sql, *values)
            if {name, new}.isdisjoint((old := decode_history(summary)).refused)
        )

    def look_among(self, lost: Collection[str], arrived: Collection[str]) -> dict[str, str]:
        """Compares only these with each other. Returns the wording found for each history."""
        cardless = self._cache.run(f"{_CARDLESS} AND history {AMONG}", as_array(lost))
        condition = f"fingerprint {AMONG}"
        return self._keep_likely(cardless, condition, as_array(arrived)) if cardless else {}

    def look_for(self, lost: set[str], arrived: set[str], but: set[str]) -> None:
        """Matches `lost` histories, which have no card now, and the new wordings in `arrived`.

        The histories in `but` have just been matched.
        """
        cache, sql = self._cache, f"{_CARDLESS} AND history NOT {AMONG}"
        if arrived and (cardless := cache.run(sql, as_array(but))):
            self._keep_likely(cardless, f"fingerprint {AMONG}", as_array(arrived))
        unmatched = lost.difference(self._scores(lost))
        sql = f"{_CARDLESS} AND history {AMONG}"
        if unmatched and (cardless := cache.run(sql, as_array(unmatched))):
            # A card that stood beside the old one is no edit of it, unless much is the very same.
            olds = [decode_history(row[0]) for row in cardless]
            sides = [side_hash(side) for old in olds for side in (old.question, old.answer)]
            alike = f"(question_hash {AMONG} OR answer_hash {AMONG} OR written {AMONG})"
            self._keep_likely(cardless, alike, as_array({*sides, *(old.own_id for old in olds)}))

    def _scores(self, histories: Collection[str]) -> dict[str, float]:
        found = self._open(f"AND matches.history {AMONG}", as_array(histories)) if histories else ()
        return {match.old.id: match.score for match in found}

    def _keep_likely(self, cardless: Sequence[Row], condition: str, value: str) -> dict[str, str]:
        cache = self._cache
        since = min((day for _, never_seen, day in cardless if never_seen), default=math.inf)
        notes, first_days = [], []
        for *note, first_day in cache.rows(f"{_OWN_NOTES} AND {condition}", value):
            if first_day is None or first_day >= since:
                notes.append(Note(*note))
                first_days.append(first_day)

        def allowed(old: int, new: int) -> bool:
            # On another machine, the edit may have been rated without the old card's history.
            (summary, never_seen, last_day), first_day = cardless[old], first_days[new]
            begun_apart = first_day is None or (never_seen and first_day >= last_day)
            return begun_apart and not decode_history(summary).refuses(notes[new])

        ids = [decode_history(row[0]).id for row in cardless]
        scores, kept = self._scores(ids), {}
        olds = (decode_history(row[0]).text for row in cardless)
        texts = [text_of(cache, note) for note in notes]
        sql = "INSERT OR REPLACE INTO matches VALUES (?, ?, ?)"
        for old, new, score in likely_matches(olds, texts, allowed) if notes else ():
            if score > scores.get(ids[old], 0):
                cache.run(sql, ids[old], notes[new].fingerprint, score)
                kept[ids[old]] = notes[new].fingerprint
        return kept
