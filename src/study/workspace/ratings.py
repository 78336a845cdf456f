"""Giving, previewing and taking back ratings, and suspending items."""

from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from study.course.model import Item
from study.errors import StudyError
from study.index.note_files import wording_of
from study.language import tr
from study.progress.days import Day
from study.progress.events import (
    LETTERS,
    Event,
    Letter,
    Rating,
    Suspension,
    Undo,
    Wording,
    after_all,
    in_time_order,
    new_id,
    now,
)
from study.progress.scheduling.replay import Standing, replay, standing_ratings
from study.workspace.workspace import Workspace


class Rated(NamedTuple):
    rating: Rating
    standing: Standing


def rate(
    workspace: Workspace,
    item: Item,
    letter: Letter,
    *,
    at: datetime | None = None,
    seconds: float = 0,
    practice: bool = False,
) -> Rated:
    """Returns once the rating is on disk."""
    history = workspace.history(item.id)
    rating = _rating(item, history, letter, at or workspace.now(), practice)
    rating = (
        replace(rating, dated=True, after=()) if at else replace(rating, seconds=round(seconds, 1))
    )
    workspace.record(rating, *_new_wording(item, history))
    return Rated(rating, replay([*history, rating], workspace.rules())[0])


def next_days(workspace: Workspace, item: Item, *, practice: bool) -> dict[Letter, Day]:
    """When each letter, given now, would bring the item back."""
    history, rules = workspace.history(item.id), workspace.rules()
    moment = workspace.now()
    ratings = [_rating(item, history, letter, moment, practice) for letter in LETTERS]
    return {r.rating: replay([*history, r], rules)[0].due or 0 for r in ratings}


def _rating(
    item: Item, history: list[Event], letter: Letter, at: datetime, practice: bool
) -> Rating:
    undone = {event.target for event in history if isinstance(event, Undo)}
    later = [e.id for e in history if isinstance(e, Rating) and e.at > at and e.id not in undone]
    return Rating(
        id=new_id(), at=at, item=item.id, rating=letter, practice=practice, after=tuple(later)
    )


def _new_wording(item: Item, history: list[Event]) -> list[Wording]:
    question, answer = wording_of(item)
    wordings = [event for event in history if isinstance(event, Wording)]
    last = max(wordings, key=in_time_order, default=None)
    if item.named or (last and (last.question, last.answer) == (question, answer)):
        return []
    return [Wording(id=new_id(), at=now(), item=item.id, question=question, answer=answer)]


def undo(workspace: Workspace, rating: Rating) -> None:
    workspace.record(Undo(id=new_id(), at=now(), item=rating.item, target=rating.id))


def undo_last(workspace: Workspace) -> Rating:
    with workspace.log.transaction():
        rating = last_rating(workspace)
        undo(workspace, rating)
    return rating


def last_rating(workspace: Workspace) -> Rating:
    """The last one given on this machine that still stands, or else the latest imported one."""
    for given in workspace.log.rated_here():
        for rating in standing_ratings(workspace.history(given.item)):
            if rating.id == given.id:
                return rating
    items = workspace.cache.run(
        "SELECT id FROM items WHERE last_day = (SELECT max(last_day) FROM items)"
    )
    ratings = [rating for (item,) in items for rating in standing_ratings(workspace.history(item))]
    if not ratings:
        raise StudyError(tr("There is no rating to undo.", "没有可以撤销的评级。"))
    return max(ratings, key=in_time_order)


def suspend(workspace: Workspace, items: list[str], *, suspended: bool) -> None:
    events = []
    for item in items:
        at = after_all(event for event in workspace.history(item) if isinstance(event, Suspension))
        events.append(Suspension(id=new_id(), at=at, item=item, suspended=suspended))
    workspace.record(*events)
