"""Picks from the cache the few items that today's queue is built from, and other lists to study."""

from collections.abc import Collection

from study.index.catalogue import Catalogue
from study.index.standings import STANDING_COLUMNS
from study.index.unrated_items import unrated_items
from study.progress.database import AMONG, Database, as_array
from study.progress.days import Day
from study.progress.events import Focus
from study.progress.scheduling.deadline import Deadline, WorkLeft
from study.progress.scheduling.queue import (
    KINDS,
    Candidate,
    Candidates,
    Done,
    DueItem,
    Siblings,
    may_be_called,
)
from study.progress.scheduling.replay import Standing
from study.settings import Settings

_WEAK_PRACTICE = 20
_WITH_IDS = "items CROSS JOIN notes USING (note)"


class QueueCandidates:
    def __init__(self, cache: Database, catalogue: Catalogue) -> None:
        self._cache, self._catalogue = cache, catalogue

    def for_day(
        self,
        day: Day,
        settings: Settings,
        focus: Focus | None,
        *,
        all_due: bool,
        chapters: Collection[str] | None = None,
    ) -> Candidates:
        """The items that could be in that day's queue, from `chapters` alone if any are given."""
        rated = f"SELECT id, family FROM {_WITH_IDS} WHERE last_day = ? AND family IS NOT NULL"
        siblings = Siblings(dict(self._cache.run(rated, day)))
        # A C of an earlier day is an ordinary review by now, and there can be thousands of those.
        rows = self._cache.run(
            f"""SELECT id, items.kind, items.chapter, family, {STANDING_COLUMNS} FROM {_WITH_IDS}
                WHERE NOT suspended AND items.history IN (
                    SELECT history FROM items WHERE last_day > ?1
                    UNION ALL SELECT history FROM items
                    WHERE called <= ?1 AND (called = ?1 OR rating IS NOT 'C'))
                ORDER BY items.chapter, items.ordinal""",
            day,
        )
        urgent = []
        for id, kind, chapter, family, *columns in rows:
            standing = Standing(*columns)
            is_wanted = (chapters is None or chapter in chapters) and may_be_called(standing, day)
            if is_wanted and siblings.admit(id, family):
                urgent.append(Candidate(id, kind, standing))
        # Only an item that is called back can come twice, so only those need spare candidates.
        spare = len(urgent)
        most = max(settings.reviews_per_day, settings.exercises_per_day) + spare
        chapter = focus.chapter if focus and (chapters is None or focus.chapter in chapters) else ""
        pressing = chapter if focus and focus.by and focus.by.toordinal() >= day else ""
        due, due_counts = {}, {}
        for kind in KINDS:
            found = self._due(kind, day, None if all_due else most, siblings, pressing, chapters)
            due[kind], due_counts[kind] = found
        cards, exercises = settings.new_cards_per_day + spare, settings.exercises_per_day + spare
        unrated = unrated_items(
            self._cache, self._catalogue, chapter, cards, exercises, siblings, chapters
        )
        return Candidates(self.done_on(day), urgent, due, due_counts, unrated)

    def _due(
        self,
        kind: str,
        day: Day,
        most: int | None,
        siblings: Siblings,
        pressing: str,
        chapters: Collection[str] | None,
    ) -> tuple[list[DueItem], int]:
        """Those of the `pressing` chapter and then the longest overdue, and how many there are.

        A card that gives way to its sibling is neither listed nor counted.
        """
        where = "WHERE items.kind = ?2 AND suspended = 0 AND due <= ?3"
        if chapters is not None:
            where += f" AND +items.chapter {AMONG}"
        values = as_array(chapters or ()), kind, day
        count = self._cache.value(f"SELECT count(*) FROM items {where}", *values)
        listed: list[DueItem] = []
        for test in ("=", "<>") if pressing else ("<>",):
            sql = f"""SELECT id, due, family FROM {_WITH_IDS} {where} AND +items.chapter {test} ?4
                      ORDER BY due LIMIT ?5 OFFSET ?6"""
            seen = 0
            # One more than fits shows whether any are waiting.
            while most is None or len(listed) <= most:
                page = -1 if most is None else max(most + 1, seen)
                rows = self._cache.run(sql, *values, pressing, page, seen)
                kept = [row for row in rows if siblings.admit(row[0], row[2])]
                listed += [DueItem(id, due, test == "=") for id, due, _ in kept]
                count, seen = count - len(rows) + len(kept), seen + len(rows)
                if len(rows) != page:
                    break
        return listed, count

    def done_on(self, day: Day) -> Done:
        [done] = self._cache.run(
            """SELECT count(CASE WHEN kind = 'card' AND first_day <> ?1 THEN 1 END),
                      count(CASE WHEN kind = 'card' AND first_day = ?1 THEN 1 END),
                      count(CASE WHEN kind = 'exercise' THEN 1 END)
               FROM items WHERE last_day = ?1""",
            day,
        )
        return Done(*done)

    def work_left(self, deadline: Deadline, today: Day) -> WorkLeft:
        [counts] = self._cache.run(
            """SELECT count(CASE WHEN kind = 'card' AND rating IS NULL THEN 1 END),
                      count(CASE WHEN kind = 'exercise' AND rating IS NULL THEN 1 END),
                      count(CASE WHEN kind = 'card' AND due < ?2 THEN 1 END),
                      count(CASE WHEN kind = 'exercise' AND due < ?2
                                 AND earliest IS NULL THEN 1 END)
               FROM items WHERE chapter = ?1 AND NOT suspended""",
            *(deadline.chapter, deadline.day),
        )
        siblings = self._cache.value(
            f"""SELECT count(*) FROM {_WITH_IDS} WHERE items.chapter = ? AND rating IS NULL
                AND NOT suspended AND family IS NOT NULL GROUP BY family ORDER BY 1 DESC LIMIT 1""",
            deadline.chapter,
        )
        backlog = "SELECT count(*) FROM items WHERE kind = 'card' AND suspended = 0 AND due <= ?"
        return WorkLeft._make((*counts, siblings or 0, self._cache.value(backlog, today)))

    def in_chapter(self, chapter: str) -> list[str]:
        """The chapter's items, even if it is put away, except those that the learner suspended."""
        sql = f"SELECT id FROM {_WITH_IDS} WHERE items.chapter = ? AND NOT suspended & 1"
        return self._cache.column(f"{sql} ORDER BY items.ordinal", chapter)

    def weakest(self, most: int = _WEAK_PRACTICE) -> list[str]:
        """The items with the most recent misses, and not yet two clean recalls since the last."""
        return self._cache.column(
            """SELECT (SELECT id FROM notes WHERE note = weak.note) FROM (
                    SELECT note FROM items
                    WHERE lapses AND recent NOT GLOB '*AA' AND note IS NOT NULL AND NOT suspended
                    ORDER BY length(replace(recent, 'A', '')) DESC, rating DESC, stability, history
                    LIMIT ?) AS weak""",
            most,
        )
