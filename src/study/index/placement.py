"""Stores which history each note has. Only the notes that a change can affect are looked at."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from study.course.edits.assignment import History, Note, assign
from study.course.edits.comparison import CardText, card_text
from study.course.model import wording_of
from study.index.catalogue import IS_BUILT_IN, decode_item
from study.index.standings import decode_history
from study.progress.database import AMONG, Database, as_array

NOTE_COLUMNS = f"notes.note, written, fingerprint, sources.file, {IS_BUILT_IN}"
DETACH_NOTES = "UPDATE items SET note = NULL, chapter = NULL, ordinal = NULL, kind = NULL"
_ATTACH = """INSERT INTO items (history, note, chapter, ordinal, kind) {}
             ON CONFLICT (history) DO UPDATE SET note = excluded.note, chapter = excluded.chapter,
                 ordinal = excluded.ordinal, kind = excluded.kind"""
_SEEN_AT = "UPDATE histories SET file = ?, path = ? WHERE history = ?"
_IN_FILES = f"FROM sources CROSS JOIN notes USING (chapter) WHERE file {AMONG}"
# The names in some files that a second note has too, or a history other than the note's own.
_CONTESTED = f"""
    SELECT name FROM (
        SELECT note AS own, fingerprint AS name, history <> fingerprint AS has_other {_IN_FILES}
        UNION ALL SELECT note, written, 0 {_IN_FILES} AND written <> fingerprint)
    WHERE name IN (SELECT history FROM histories) OR name IN (SELECT name FROM claims)
        OR has_other AND EXISTS (SELECT 1 FROM items WHERE history = name AND in_log)
        OR EXISTS (SELECT 1 FROM notes WHERE id = name AND note <> own)
        OR EXISTS (SELECT 1 FROM notes WHERE written = name AND written IS NOT id AND note <> own)
        OR EXISTS (
            SELECT 1 FROM notes WHERE fingerprint = name AND fingerprint IS NOT id AND note <> own)
    UNION ALL SELECT history FROM histories WHERE file {AMONG}
"""


class _StoredNote(Note, frozen=True):
    """A note with its place in the course, and its placement so far."""

    id: str | None
    history: str | None
    key: str | None
    chapter: str
    ordinal: int
    kind: str
    position: int
    path: str


def place_uncontested(cache: Database, files: set[str]) -> set[str]:
    """Gives these files' notes the histories that they were stored with, if nothing disputes that.

    Returns the names that are left for `place_notes`.
    """
    contested = set(cache.column(_CONTESTED, as_array(files)))
    uncontested = f"""SELECT history, note, chapter, ordinal, kind {_IN_FILES} AND history NOT NULL
        AND written NOT IN (SELECT value FROM json_each(?2))
        AND fingerprint NOT IN (SELECT value FROM json_each(?2)) ORDER BY history"""
    cache.run(_ATTACH.format(uncontested), as_array(files), as_array(contested))
    return contested


def keep_in_place(cache: Database, first_worded: set[str]) -> set[str]:
    """Returns those of the histories that are on a card with that wording, and notes its file."""
    sql = f"""SELECT file, path, items.history FROM items CROSS JOIN notes USING (note)
              CROSS JOIN sources ON sources.chapter = notes.chapter
              WHERE items.history {AMONG} AND written = items.history AND fingerprint = written"""
    rows = cache.run(sql, as_array(first_worded))
    cache.run_each(_SEEN_AT, rows)
    return {row[2] for row in rows}


def place_notes(cache: Database, names: set[str]) -> set[str]:
    """Places again all that is tied to these names. Returns the histories left cardless."""
    if not names:
        return set()
    notes, histories = _tied_to(cache, names)
    placed = assign(notes, histories, lambda note: text_of(cache, note))
    held = {placed[note.number].history: note for note in notes if note.number in placed}
    left = {note.history for note in notes if note.history}.union(each.id for each in histories)
    cache.run(f"{DETACH_NOTES} WHERE history {AMONG}", as_array(left - held.keys()))
    moved = []
    for note in notes:
        placement = placed.get(note.number, (None, None, None))
        if placement != (note.id, note.history, note.key):
            moved.append((*placement, note.number))
    cache.run_each("UPDATE notes SET id = ?, history = ?, key = ? WHERE note = ?", moved)
    cache.run_each(
        _ATTACH.format("VALUES (?, ?, ?, ?, ?)"),
        sorted(
            (id, note.number, note.chapter, note.ordinal, note.kind) for id, note in held.items()
        ),
    )
    worded = {history.id for history in histories if history.question}
    seen_at = [(held[id].file, held[id].path, id) for id in worded & held.keys()]
    cache.run_each(_SEEN_AT, seen_at)
    cache.run(f"DELETE FROM matches WHERE history {AMONG}", as_array(worded & held.keys()))
    return worded - held.keys()


def text_of(cache: Database, note: Note) -> CardText:
    item = decode_item(cache.value("SELECT en FROM notes WHERE note = ?", note.number))
    return card_text(*wording_of(item), note.own_id)


def _tied_to(cache: Database, names: set[str]) -> tuple[list[_StoredNote], list[History]]:
    """Follows shared names from notes to histories and back, until nothing more turns up.

    A history whose wording is nowhere also brings in its file, where it may have been edited.
    """
    notes: dict[int, _StoredNote] = {}
    histories: dict[str, History] = {}
    names_seen: set[str] = set()
    files, files_seen = set[str](), {""}
    while names or files:
        names_seen |= names
        files_seen |= files
        more_notes = list(_notes(cache, names, files, but=notes))
        more_histories = [h for h in _histories(cache, names, files) if h.id not in histories]
        notes.update((note.number, note) for note in more_notes)
        histories.update((history.id, history) for history in more_histories)
        names = {name for n in more_notes for name in (n.written, n.fingerprint, n.history) if name}
        names.update(name for each in more_histories for name in (*each.keys, *each.claims))
        names, files = names - names_seen, set()
        if not names:
            present = {name for n in notes.values() for name in (n.written, n.fingerprint)}
            unclaimed = [each for each in histories.values() if present.isdisjoint(each.claims)]
            files = {history.file for history in unclaimed} - files_seen
    in_order = sorted(notes.values(), key=lambda note: (note.position, note.ordinal))
    return in_order, sorted(histories.values(), key=lambda history: history.id)


def _notes(
    cache: Database, names: Iterable[str], files: Iterable[str], but: Iterable[int]
) -> Iterator[_StoredNote]:
    rows = cache.rows(
        f"""SELECT {NOTE_COLUMNS}, id, history, key, chapter, ordinal, kind, position, path
            FROM notes CROSS JOIN sources USING (chapter) WHERE note IN (
                SELECT note FROM notes WHERE id {AMONG}
                UNION ALL SELECT note FROM notes WHERE written {AMONG} AND written IS NOT id
                UNION ALL SELECT note FROM notes WHERE fingerprint {AMONG} AND fingerprint IS NOT id
                UNION ALL SELECT note FROM items WHERE history {AMONG}
                UNION ALL SELECT note FROM sources CROSS JOIN notes USING (chapter)
                          WHERE file IN (SELECT value FROM json_each(?2))
                EXCEPT SELECT value FROM json_each(?3))""",
        as_array(names),
        as_array(files),
        as_array(but),
    )
    return (_StoredNote(*row) for row in rows)


def _histories(cache: Database, names: Iterable[str], files: Iterable[str]) -> Iterator[History]:
    rows = cache.rows(
        f"""SELECT history, summary, file FROM items LEFT JOIN histories USING (history)
            WHERE in_log AND history IN (
                SELECT value FROM json_each(?1)
                UNION ALL SELECT history FROM claims WHERE name {AMONG}
                UNION ALL SELECT history FROM histories
                          WHERE file IN (SELECT value FROM json_each(?2)))""",
        as_array(names),
        as_array(files),
    )
    return (
        replace(decode_history(summary), file=file) if summary else History(id, (id,), (id,))
        for id, summary, file in rows
    )
