"""Picks from the cache the first unrated items of each course, and of the chapter in focus."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from study.course.sources import BUILT_IN
from study.index.catalogue import Catalogue
from study.progress.database import AMONG, Database, as_array
from study.progress.scheduling.new_items import Course, Unrated
from study.progress.scheduling.queue import Siblings

_UNRATED = """SELECT id, items.kind, items.ordinal, family
              FROM items CROSS JOIN notes USING (note)
              WHERE items.chapter = ? AND rating IS NULL AND NOT suspended"""


def unrated_items(
    cache: Database,
    catalogue: Catalogue,
    focus: str,
    cards: int,
    exercises: int,
    siblings: Siblings,
    only: Collection[str] | None,
) -> Unrated:
    """The next unrated items, up to so many cards and exercises, from the chapters in `only`."""

    def in_order(chapters: Iterable[str], core: Course = ()) -> Iterator[tuple[str, str]]:
        cards_left, exercises_left = cards, exercises
        for chapter in chapters:
            last = -1
            # Exercises beyond so many are passed over, since notes can hold thousands of functions.
            sql = f"""{_UNRATED} AND items.ordinal > ? AND (? OR items.kind = 'card')
                      ORDER BY items.ordinal LIMIT 100"""
            while rows := cache.run(sql, chapter, last, exercises_left > 0):
                for id, kind, _, family in rows:
                    if (id, kind) in core or not siblings.admit(id, family):
                        continue
                    if kind == "card" and (cards_left := cards_left - 1) < 0:
                        return
                    exercises_left -= kind == "exercise"
                    yield id, kind
                last = rows[-1][2]

    # The chapter ids of the built-in course and of each added path.
    courses: dict[str, list[str]] = {}
    root = None
    for heading in catalogue.headings():
        if heading.id == focus:
            root = heading.root
        elif only is None or heading.id in only:
            courses.setdefault(heading.root, []).append(heading.id)
    # Someone who puts their own notes in focus wants the rest of those before the course.
    following = courses.pop(root, []) if root and root != str(BUILT_IN) else []
    others = [list(in_order(chapters)) for chapters in courses.values()]
    if not (chapter := root and catalogue.chapter(focus)):
        return Unrated(others)
    sql = f"""SELECT id, notes.kind, family FROM notes CROSS JOIN items USING (history)
              WHERE id {AMONG} AND +notes.chapter = ?2 AND rating IS NULL AND NOT suspended
              ORDER BY notes.ordinal"""
    rows = cache.run(sql, as_array(chapter.core), focus)
    core = [(id, kind) for id, kind, family in rows if siblings.admit(id, family)]
    return Unrated(others, list(chain(core, in_order([focus, *following], core))))
