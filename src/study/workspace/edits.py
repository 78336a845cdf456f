"""Following a card through an edit, so that it keeps its history.

A match is made without asking only when the notes were seen both before and after the edit. A card
that went missing at some other time may have had a near twin all along, so the learner is asked.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from study.course.edits import identity
from study.index.catalogue import decode_item
from study.index.note_files import Shelved, wording_of
from study.index.placing import SECOND, ids_where
from study.progress.aliases import rename
from study.progress.database import Database
from study.progress.events import Wording
from study.progress.log import Log

_Files = dict[str, list[Shelved]]


def follow_edits(log: Log, cache: Database, before: _Files, after: _Files) -> None:
    was = {note.item: note for notes in before.values() for note in notes if note.item}
    now = {note.item: note for notes in after.values() for note in notes if note.item}
    gone, arrived = ids_where(cache, "note IS NULL", was.keys() - now), now.keys() - was
    missing = {id for (id,) in cache.run("SELECT id FROM items WHERE note IS NULL AND reviews")}
    old = list(_wordings(before, gone))
    new = list(_wordings(after, arrived)) if gone or missing else []
    matches = identity.match_edits(old, new)
    # Two histories are joined only on the learner's word.
    studied = ids_where(cache, "reviews", (other for _, other in matches.sure))
    sure = [pair for pair in matches.sure if pair[1] not in studied]
    _doubt(cache, old, [*matches.unclear, *(pair for pair in matches.sure if pair[1] in studied)])

    renames = [rename(item, other, decode_item(now[other].body).named) for item, other in sure]
    # A return to an earlier wording makes that one the latest again.
    returned = [item for item in was.keys() & now if was[item].written != now[item].written]
    renames += [
        rename(item, now[item].written, other_is_named=False)
        for item in returned
        if not item.endswith(SECOND)
    ]
    if renames:
        log.append(*renames)

    matched = {other for _, other in (*matches.sure, *matches.unclear)}
    if unmatched := [wording for wording in new if wording.id not in matched]:
        _ask_about(cache, _remembered(log, missing - gone), unmatched)


def look_for_missing(log: Log, cache: Database, items: set[str]) -> None:
    """After an import: these items' notes may be here, in a wording that the backup never saw."""
    if remembered := _remembered(log, items):
        notes = cache.run("SELECT item, en FROM notes WHERE own AND item IS NOT NULL")
        candidates = [identity.Wording(id, *wording_of(decode_item(body))) for id, body in notes]
        _ask_about(cache, remembered, candidates)


def _wordings(files: _Files, changed: set[str]) -> Iterator[identity.Wording]:
    """The changed notes, each with its spot: its place in a run between unchanged neighbours."""
    for path, notes in files.items():
        runs = [list(run) for _, run in groupby(notes, lambda note: note.item in changed)]
        for number, run in enumerate(runs):
            above = runs[number - 1][-1].written if number else ""
            below = runs[number + 1][0].written if number + 1 < len(runs) else ""
            for position, note in enumerate(run):
                if note.own and note.item in changed:
                    spot = f"{path} {above} {position}/{len(run)} {below}"
                    yield identity.Wording(note.item, *wording_of(decode_item(note.body)), spot)


def _remembered(log: Log, items: set[str]) -> list[identity.Wording]:
    """How these items read when they were last rated."""
    if not items:
        return []
    aliases = log.aliases()
    latest = {aliases.item(event.item): event for event in log.every(Wording)}
    return [
        identity.Wording(item, event.question, event.answer)
        for item, event in latest.items()
        if item in items
    ]


def _ask_about(
    cache: Database, old: Sequence[identity.Wording], new: Sequence[identity.Wording]
) -> None:
    matches = identity.match_edits(old, new)
    _doubt(cache, old, [*matches.sure, *matches.unclear])


def _doubt(
    cache: Database, old: Sequence[identity.Wording], pairs: Sequence[tuple[str, str]]
) -> None:
    wordings = {wording.id: wording for wording in old}
    cache.run_each(
        "INSERT OR REPLACE INTO doubts VALUES (?, ?, ?, ?)",
        [(item, other, wordings[item].question, wordings[item].answer) for item, other in pairs],
    )
