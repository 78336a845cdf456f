"""Edits that only the learner can judge: is this new card that old one, reworded?"""

from typing import NamedTuple

from study.progress.aliases import rename
from study.progress.events import Distinction, new_id, now
from study.workspace.workspace import Workspace


class Doubt(NamedTuple):
    """`item` has a history, read as `question` and `answer`, and is gone from the notes."""

    item: str
    other: str
    question: str
    answer: str


def open_doubts(workspace: Workspace) -> list[Doubt]:
    rows = workspace.cache.run(
        """SELECT doubts.* FROM doubts CROSS JOIN items AS old ON old.id = item
           CROSS JOIN items AS new ON new.id = other
           WHERE old.note IS NULL AND old.reviews AND new.note IS NOT NULL"""
    )
    denied = {(event.item, event.other) for event in workspace.log.every(Distinction)}
    return [Doubt(*row) for row in rows if row[:2] not in denied]


def settle(workspace: Workspace, item: str, other: str, *, same: bool) -> None:
    if same:
        workspace.record(rename(item, other, workspace.item(other).named))
    else:
        workspace.record(Distinction(id=new_id(), at=now(), item=item, other=other))
    workspace.catch_up()
