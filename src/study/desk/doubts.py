"""Edits that only the learner can judge: is this new card that old one, reworded?"""

from typing import NamedTuple

from study.desk.desk import Desk
from study.progress.aliases import rename
from study.progress.events import Distinction, new_id, now


class Doubt(NamedTuple):
    """`item` has a history, read as `question` and `answer`, and is gone from the notes."""

    item: str
    other: str
    question: str
    answer: str


def open_doubts(desk: Desk) -> list[Doubt]:
    rows = desk.cache.run(
        """SELECT doubts.* FROM doubts CROSS JOIN items AS old ON old.id = item
           CROSS JOIN items AS new ON new.id = other
           WHERE old.note IS NULL AND old.reviews AND new.note IS NOT NULL"""
    )
    denied = {(event.item, event.other) for event in desk.log.every(Distinction)}
    return [Doubt(*row) for row in rows if row[:2] not in denied]


def settle(desk: Desk, item: str, other: str, *, same: bool) -> None:
    if same:
        desk.record(rename(item, other, desk.item(other).named))
    else:
        desk.record(Distinction(id=new_id(), at=now(), item=item, other=other))
    desk.catch_up()
