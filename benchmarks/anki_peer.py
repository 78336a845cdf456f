"""Anki's own library doing the same jobs. It runs in an environment of its own.

Usage: anki_peer.py build COLLECTION CARDS_JSON BACKUP_JSON | due|memory COLLECTION
                  | export COLLECTION APKG | import COLLECTION APKG | describe COLLECTION PACKAGE
"""

import json
import os
import re
import subprocess
import sys
from datetime import datetime
from pathlib import Path

from anki.collection import (
    AddNoteRequest,
    Collection,
    ExportAnkiPackageOptions,
    ImportAnkiPackageOptions,
    ImportAnkiPackageRequest,
)


def build(collection: Collection, cards_file: str, backup_file: str) -> None:
    """The same cards, ratings and due dates as `study` has."""
    cards = json.loads(Path(cards_file).read_bytes())
    basic, notes = collection.models.by_name("Basic"), []
    for card in cards:
        notes.append(note := collection.new_note(basic))
        note.fields = [card["title"], card["title"]]
    collection.add_notes([AddNoteRequest(note, 1) for note in notes])
    by_note = dict(collection.db.all("select nid, id from cards"))
    ids = {card["id"]: by_note[note.id] for card, note in zip(cards, notes, strict=True)}
    today = datetime.now()
    collection.db.executemany(
        "update cards set type = 2, queue = 2, ivl = 10, factor = 2500, reps = ?, due = ? "
        "where id = ?",
        [
            (c["reviews"], (datetime.fromisoformat(c["due"]) - today).days, ids[c["id"]])
            for c in cards
            if c["due"]
        ],
    )
    collection.db.executemany(
        "insert or ignore into revlog values (?, ?, 0, ?, 10, 5, 2500, 9000, 1)",
        [
            (
                int(datetime.fromisoformat(event["at"]).timestamp() * 1000),
                ids[event["item"]],
                3 if event["rating"] == "A" else 1,
            )
            for event in json.loads(Path(backup_file).read_bytes())["events"]
        ],
    )


def describe(collection: Collection) -> list[dict[str, object]]:
    """Each card as Anki shows it, with its reviews, and its stability under FSRS's defaults."""
    from unittest.mock import patch  # here, so as not to slow the jobs that are timed

    cards = []
    for id in collection.find_cards(""):
        card = collection.get_card(id)
        with patch("anki.latex.render_latex_returning_errors", lambda html, *_, **__: (html, [])):
            shown = card.render_output()
        # The front's box for typing comes again with {{FrontSide}}, and is no part of the answer.
        asked = shown.question_text
        answer = shown.answer_text.replace(asked, re.sub(r"\[\[type:.*?\]\]", "", asked), 1)
        for name, value in card.note().items():  # Anki's window does this, not its library.
            answer = answer.replace(f"[[type:{name}]]", value)
        reviews = "select id, ease from revlog where cid = ? and ease > 0 and type < 4 order by id"
        reviews = collection.db.all(reviews, id)
        cards.append(
            {
                "guid": card.note().guid,
                "note": card.nid,
                "number": card.ord + 1,
                "is_cloze": card.note_type()["type"] == 1,
                "question": shown.question_text,
                "answer": answer,
                "suspended": card.queue == -1,
                "reviews": reviews,
                "stability": collection.compute_memory_state(id).stability if reviews else None,
            }
        )
    return cards


def _resident_mebibytes() -> float:
    resident = subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])
    return int(resident) / 1024


def main(job: str, path: str, *files: str) -> None:
    collection = Collection(path)
    if job == "build":
        build(collection, *files)
    elif job in ("due", "memory"):
        question = collection.sched.getCard().question()
        print(question if job == "due" else _resident_mebibytes())
    elif job == "export":
        options = ExportAnkiPackageOptions(with_scheduling=True, with_media=False, legacy=False)
        collection.export_anki_package(out_path=files[0], options=options, limit=None)
    else:
        wanted = ImportAnkiPackageOptions(with_scheduling=True)
        collection.import_anki_package(
            ImportAnkiPackageRequest(package_path=files[0], options=wanted)
        )
        if job == "describe":
            print(json.dumps(describe(collection)))
    collection.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
