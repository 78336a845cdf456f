"""The least that a transfer must do in Python, with no checks, templates, indexes or rules.

Usage: bare_anki_loops.py import PACKAGE NEW_FOLDER | csv LOG NEW_FILE

`import` takes a package of the newest generation. It writes each note's fields as a card, reads
that file as study reads any notes, makes each review a rating, and stores a row for each card with
its ratings and its stability. `csv` takes a progress.sqlite3, and writes its ratings in order of
time with the csv module. Both run in one process.
"""

import csv
import gc
import sqlite3
import sys
import zipfile
from collections import defaultdict
from datetime import UTC, datetime
from itertools import pairwise
from operator import attrgetter
from pathlib import Path

import msgspec

from study.course.formats.registry import read_chapter
from study.course.sources import Source
from study.progress.events import Rating
from study.progress.scheduling.memory import Memory
from study.workspace.transfer.anki.unpacking.package import zstd

DAY = 86_400_000


def import_package(package: Path, folder: Path) -> None:
    folder.mkdir()
    with zipfile.ZipFile(package) as archive:
        (folder / "collection").write_bytes(zstd.decompress(archive.read("collection.anki21b")))
    collection = sqlite3.connect(folder / "collection")
    notes = collection.execute("SELECT cards.id, flds FROM cards JOIN notes ON nid = notes.id")
    entries = ("Q: {1} {{#{0}}}\nA: {2}\n\n".format(id, *text.split("\x1f")) for id, text in notes)
    size = (deck := folder / "deck.md").write_bytes("".join(entries).encode())
    cards = read_chapter(Source(str(deck), "", size), "en").chapter.items

    bodies, grades, encode = defaultdict(list), defaultdict(list), msgspec.json.Encoder().encode
    for time, card, grade in collection.execute("SELECT id, cid, ease FROM revlog ORDER BY id"):
        at, letter = datetime.fromtimestamp(time / 1000, UTC), "A" if grade > 1 else "C"
        rating = Rating(id=f"{time}-{card}", at=at, item=str(card), rating=letter, grade=grade)
        bodies[card].append(encode(rating))
        grades[card].append((grade, time // DAY))
    memory, rows = Memory(), []
    for card in cards:
        reviews, events = grades[int(card.id)], b",".join(bodies[int(card.id)])
        gaps = [(grade, day - last) for (_, last), (grade, day) in pairwise(reviews)]
        stability = memory.stability([(reviews[0][0], 0), *gaps]) if reviews else None
        rows.append((card.id, msgspec.msgpack.encode(card), events, stability))
    with sqlite3.connect(folder / "store") as store:
        store.execute("CREATE TABLE items (item, card, events, stability)")
        store.executemany("INSERT INTO items VALUES (?, ?, ?, ?)", rows)


def export_spreadsheet(log: Path, path: Path) -> None:
    bodies = sqlite3.connect(log).execute("SELECT body FROM events WHERE type = 'rating'")
    ratings = msgspec.json.decode(b"[%b]" % b",".join(row[0] for row in bodies), type=list[Rating])
    ratings.sort(key=lambda rating: rating.at.timestamp())
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(map(attrgetter("at", "item", "rating", "seconds"), ratings))


if __name__ == "__main__":
    gc.disable()
    {"import": import_package, "csv": export_spreadsheet}[sys.argv[1]](*map(Path, sys.argv[2:]))
