"""The least that importing a backup must do in Python, with no checks, indexes or rules.

Usage: bare_import.py BACKUP NEW_DATABASE. It decodes each rating once, stores a row for each item,
and runs FSRS over each item's ratings. run.py times it beside `study import`.
"""

import gc
import sqlite3
import sys
from collections import defaultdict
from datetime import datetime
from itertools import pairwise
from pathlib import Path

import msgspec

from study.progress.scheduling.memory import GRADES, Memory


class Backup(msgspec.Struct):
    events: msgspec.Raw


class Rating(msgspec.Struct, gc=False):
    id: str
    at: datetime
    item: str
    rating: str


def main(backup: str, database: str) -> None:
    gc.disable()
    events = msgspec.json.decode(Path(backup).read_bytes(), type=Backup).events
    ratings = msgspec.json.decode(events, type=list[Rating])
    texts = msgspec.json.decode(events, type=list[msgspec.Raw])
    assert len({rating.id for rating in ratings}) == len(ratings)
    bodies, grades = defaultdict(list), defaultdict(list)
    for rating, text in zip(ratings, texts, strict=True):
        bodies[rating.item].append(text)
        grades[rating.item].append((GRADES[rating.rating], rating.at.toordinal()))
    memory, rows = Memory(), []
    for item in sorted(grades):
        gaps = [(grade, day - last) for (_, last), (grade, day) in pairwise(grades[item])]
        rows.append((item, b",".join(bodies[item]), memory.stability([grades[item][0], *gaps])))
    with sqlite3.connect(database) as store:
        store.execute("CREATE TABLE items (item, events, stability)")
        store.executemany("INSERT INTO items VALUES (?, ?, ?)", rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
