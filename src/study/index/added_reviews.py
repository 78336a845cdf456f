"""Keeps the due dates in step with the date by which the learner wants to know a chapter."""

from study.index.standings import STANDING_COLUMNS
from study.progress.database import AMONG, Database, as_array
from study.progress.events import Fitting, Focus
from study.progress.log import Log
from study.progress.scheduling.deadline import before_deadline, deadline_of
from study.progress.scheduling.replay import Standing, rules_of
from study.settings import Settings


def add_reviews(log: Log, cache: Database, settings: Settings, replayed: set[str] | None) -> None:
    """Brings due dates forward for the histories just `replayed`, or with None for all."""
    deadline = deadline_of(next(reversed(log.every(Focus)), None), settings.day_starts_at)
    if cache.run("SELECT * FROM deadline") != ([deadline] if deadline else []):
        cache.run("DELETE FROM deadline")
        cache.run_each("INSERT INTO deadline VALUES (?, ?, ?)", [deadline] if deadline else [])
        replayed = None
    if replayed is None:
        cache.run("UPDATE items SET due = usual_due, usual_due = NULL WHERE usual_due IS NOT NULL")
    if not deadline or replayed == set():
        return
    among = "chapter = ?2" if replayed is None else f"history {AMONG} AND +chapter = ?2"
    sql = f"SELECT history, {STANDING_COLUMNS} FROM items WHERE {among} AND +due >= ?3"
    rows = cache.run(sql, as_array(replayed or ()), deadline.chapter, deadline.day)
    memory = rules_of(log.every(Fitting), settings).memory
    moved = ((row[0], before_deadline(Standing(*row[1:]), deadline, memory)) for row in rows)
    cache.run_each(
        "UPDATE items SET due = ?, usual_due = ? WHERE history = ?",
        [(each.due, each.usual_due, history) for history, each in moved if each.usual_due],
    )
