"""Counts of ratings by day, and of items by letter and by due date."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from msgspec.structs import replace

from study.progress.database import AMONG, Database, as_array
from study.progress.days import Day, date_of
from study.progress.mastery import WINDOW_DAYS, Mastery, RecallRate, mastery_on
from study.progress.scheduling.memory import Memory
from study.progress.scheduling.replay import Standing

_USUAL_CARD_SECONDS = 40.0
_USUAL_WEIGHT = 10
_RECALL_SAMPLE = 200


class Tallies:
    def __init__(self, cache: Database) -> None:
        self._cache = cache

    def letters_by_chapter(self) -> dict[str, Mastery]:
        """How many items have each letter. `with_recall` adds the recall, which costs more."""
        counts: dict[str, dict[str, int]] = defaultdict(dict)
        for chapter, letter, count in self._cache.run(
            "SELECT chapter, rating, count(*) FROM items WHERE chapter IS NOT NULL GROUP BY 1, 2"
        ):
            counts[chapter][letter or "new"] = count
        return {chapter: Mastery(**letters) for chapter, letters in counts.items()}

    def with_recall(
        self, chapters: Sequence[str], letters: Mastery, day: Day, memory: Memory
    ) -> Mastery:
        """Adds the chapters' predicted recall. With many rated items, it is that of a sample."""
        if not letters.seen:
            return letters
        # Multiples of the golden ratio spread evenly, and fall in step with no pattern of cards.
        # Each chapter starts at another, or else only the first cards of small files would count.
        sql = """SELECT rating, last_day, stability FROM json_each(?) CROSS JOIN items
                 ON chapter = value WHERE rating IS NOT NULL
                 AND ((ordinal + key * 101) * 2654435769) & 4294967295 < ?"""
        rows = self._cache.run(sql, as_array(chapters), (_RECALL_SAMPLE << 32) // letters.seen)
        sample = [Standing(letter, last_day=last, stability=days) for letter, last, days in rows]
        recall = mastery_on(day, sample, memory).recall
        return replace(letters, recall=recall * letters.seen / letters.total)

    def has_items(self, chapter: str, *, unrated: bool = False) -> bool:
        """Whether the chapter has items or, with `unrated`, items that will come as new."""
        which = " AND rating IS NULL AND NOT suspended" if unrated else ""
        return bool(
            self._cache.run(f"SELECT 1 FROM items WHERE chapter = ?{which} LIMIT 1", chapter)
        )

    def ratings_by_day(self) -> dict[date, int]:
        rows = self._cache.run("SELECT day, ratings FROM days WHERE ratings ORDER BY day")
        return {date_of(day): ratings for day, ratings in rows}

    def first_day_studied(self, after: Day = 0) -> Day | None:
        sql = "SELECT min(day) FROM days WHERE ratings AND day > ?"
        day: Day | None = self._cache.value(sql, after)
        return day

    def last_rated(self) -> list[str]:
        """The histories that were rated on the latest day of study."""
        sql = "SELECT history FROM items WHERE last_day = (SELECT max(last_day) FROM items)"
        return self._cache.column(sql)

    def streak(self, today: Day) -> int:
        """Days studied in a row. Today does not break it before it is over."""
        studied = set(self._cache.column("SELECT day FROM days WHERE ratings"))
        last = day = today if today in studied else today - 1
        while day in studied:
            day -= 1
        return last - day

    def forecast(self, today: Day) -> list[int]:
        """The items due on each of the next days. Today's count takes in all that is overdue."""
        # Grouped in the order of the index, which spares a sort of every due item.
        sql = """SELECT due, count(*) FROM items WHERE kind IN ('card', 'exercise')
                 AND suspended = 0 AND due < ? GROUP BY kind, due"""
        counts = [0] * WINDOW_DAYS
        for due, count in self._cache.run(sql, today + WINDOW_DAYS):
            counts[max(due - today, 0)] += count
        return counts

    def count_due(self, chapters: Sequence[str], today: Day) -> int:
        sql = f"""SELECT count(*) FROM items INDEXED BY by_chapter WHERE chapter {AMONG}
                  AND kind IN ('card', 'exercise') AND suspended = 0 AND due <= ?2"""
        return int(self._cache.value(sql, as_array(chapters), today))

    def recall_rate(self, today: Day, target: float) -> RecallRate:
        sql = "SELECT total(tested), total(recalled) FROM days WHERE day > ?"
        [(tested, recalled)] = self._cache.run(sql, today - WINDOW_DAYS)
        return RecallRate(int(tested), int(recalled), target)

    def seconds_per_card(self, today: Day) -> float:
        """The learner's recent pace, drawn towards a usual one while there is little to go on."""
        sql = "SELECT total(timed), total(seconds) FROM days WHERE day > ?"
        [(timed, seconds)] = self._cache.run(sql, today - WINDOW_DAYS)
        return float((seconds + _USUAL_CARD_SECONDS * _USUAL_WEIGHT) / (timed + _USUAL_WEIGHT))
