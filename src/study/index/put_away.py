"""Keeps the built-in course out of the queue and the figures while it is put away.

The lowest bit of `items.suspended` is the learner's own suspension, which the log holds. The next
is set here, so whatever passes over suspended items passes over these too. The chapters stay in
the cache, and so keep their ids from any notes that are added meanwhile.
"""

from study.index.catalogue import IS_BUILT_IN
from study.progress.database import Database


def choose_put_away(cache: Database, *, course: bool) -> None:
    wanted = f"SELECT chapter FROM sources WHERE {IS_BUILT_IN} AND chapter IS NOT NULL"
    chapters = cache.run(wanted) if course else []
    if set(chapters) != set(cache.run("SELECT chapter FROM put_away")):
        cache.run("DELETE FROM put_away")
        cache.run_each("INSERT INTO put_away VALUES (?)", chapters)


def mark_put_away(cache: Database) -> None:
    """Sets or clears the bit on each item. Replaying and placing do not, so call it after them."""
    cache.run(
        """UPDATE items SET suspended = suspended & 1
           WHERE kind IN ('card', 'exercise') AND suspended > 1 AND chapter NOT IN put_away"""
    )
    cache.run(
        "UPDATE items SET suspended = suspended | 2 WHERE chapter IN put_away AND +suspended < 2"
    )
