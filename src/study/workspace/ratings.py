"""Giving, previewing and taking back ratings, and resting and suspending items."""

from datetime import datetime
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from study.course.model import Exercise, Item
from study.errors import StudyError
from study.progress.days import Day
from study.progress.events import (
    LETTERS,
    Event,
    Letter,
    Rating,
    Response,
    Rest,
    Suspension,
    Undo,
    after_all,
    by_time,
)
from study.progress.scheduling.deadline import before_deadline
from study.progress.scheduling.exercise_turns import ends_in_pass
from study.progress.scheduling.replay import Standing, replay, standing_ratings
from study.progress.scheduling.spread import new_rating_id
from study.workspace.workspace import Workspace

REST_DAYS = 7


class Rated(Struct, frozen=True):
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
    response: Response | None = None,
) -> Rated:
    """Returns once the rating is on disk."""
    history = workspace.history(item.id)
    rating = _rating(item, history, letter, at or workspace.now(), practice)
    details = {"dated": True, "after": ()} if at else {"seconds": round(seconds, 1)}
    rating = cast(Rating, workspace.record(replace(rating, response=response, **details))[0])
    return Rated(rating, _standing(workspace, item, [*history, rating]))


def next_days(workspace: Workspace, item: Item, *, practice: bool) -> dict[Letter, Day]:
    """When each letter, given now, would bring the item back."""
    history, moment = workspace.history(item.id), workspace.now()
    ratings = [_rating(item, history, letter, moment, practice) for letter in LETTERS]
    return {r.rating: _standing(workspace, item, [*history, r]).due or 0 for r in ratings}


def _standing(workspace: Workspace, item: Item, events: list[Event]) -> Standing:
    """The standing that the index will hold once it has taken in these events."""
    rules, deadline = workspace.rules(), workspace.deadline()
    standing = replay(events, rules)[0]
    if deadline and (entry := workspace.find(item.id)) and entry.chapter == deadline.chapter:
        return before_deadline(standing, deadline, rules.memory)
    return standing


def _rating(
    item: Item, history: list[Event], letter: Letter, at: datetime, practice: bool
) -> Rating:
    undone = {event.target for event in history if isinstance(event, Undo)}
    earlier = [e for e in history if isinstance(e, Rating) and e.id not in undone]
    return Rating(
        id=new_rating_id(item.id, len(earlier)),
        at=at,
        item=item.id,
        rating=letter,
        practice=practice,
        after=tuple(rating.id for rating in earlier if rating.at > at),
        spread=True,
        passed=isinstance(item, Exercise) and ends_in_pass(history, letter),
    )


def rest(workspace: Workspace, id: str, days: int = REST_DAYS) -> Day:
    """Keeps the item out of the queue for a while. Returns the day on which it comes back."""
    history = workspace.history(id)
    if not (given := standing_ratings(history)):
        raise StudyError(
            f"{id} has not been studied yet. `study suspend {id}` keeps it out of the queue.",
            f"{id} 还没有学过。可以用 `study suspend {id}` 让它不进入队列。",
        )
    event = Rest.new(id, workspace.now(), days=days, rating_id=given[-1].id)
    workspace.record(event)
    return _standing(workspace, workspace.item(id), [*history, event]).due or 0


def undo(workspace: Workspace, rating: Rating) -> None:
    workspace.log.append(Undo.new(rating.item, wording_id=rating.wording_id, target=rating.id))


def undo_last(workspace: Workspace) -> Rating:
    with workspace.log.transaction():
        rating = last_rating(workspace)
        undo(workspace, rating)
    return rating


def last_rating(workspace: Workspace) -> Rating:
    """The last one given on this machine that still stands, or else the latest imported one."""
    for given in workspace.log.rated_here():
        for rating in standing_ratings(workspace.log.history(given.key)):
            if rating.id == given.id:
                return rating
    latest = map(workspace.log.history, workspace.tallies.last_rated())
    ratings = [rating for events in latest for rating in standing_ratings(events)]
    if not ratings:
        raise StudyError("There is no rating to undo.", "没有可以撤销的评级。")
    return max(ratings, key=by_time)


def suspend(workspace: Workspace, items: list[str], *, suspended: bool) -> None:
    events = []
    for item in items:
        at = after_all(event for event in workspace.history(item) if isinstance(event, Suspension))
        events.append(Suspension.new(item, at, suspended=suspended))
    workspace.record(*events)
