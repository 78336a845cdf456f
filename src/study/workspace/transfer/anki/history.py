"""Turns Anki's review log and suspended cards into events.

An event's id comes from what happened in Anki, so no later import, on any machine, repeats it.
"""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple

import msgspec

from study.progress.batch import Record
from study.progress.events import Event, Letter, Rating, Reminder, Suspension
from study.progress.log import Log
from study.ticker import Ticker
from study.workspace.transfer.anki.ids import ID_PREFIX
from study.workspace.transfer.anki.unpacking.collection import Collection

# Hard is a success in Anki, and A is the only letter that is one here.
_LETTERS: dict[int, Letter] = {1: "C", 2: "A", 3: "A", 4: "A"}
_LEARNING, _RELEARNING, _FILTERED, _BY_HAND = 0, 2, 3, 4
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# In seconds, from 1973 to 2286. Anything else is not a time.
_EARLIEST, _LATEST = 10**8, 10**10
_ENTRIES_BETWEEN_TICKS = 20_000
_MILLISECOND, _DAY = timedelta(milliseconds=1), 86_400_000
_encode = msgspec.json.Encoder().encode


class AnkiHistory(NamedTuple):
    records: list[Record]
    reviews: int
    # Entries of the log that make no rating: changes by hand, and reviews of absent cards.
    reschedules: int
    strays: int
    # Anki has a schedule for these, but the package lacks the reviews behind it.
    cards_without_reviews: int


def history_of(collection: Collection, ids: Mapping[int, str], tick: Ticker) -> AnkiHistory:
    """A card that is left out keeps its reviews, for the day when it is mended."""
    _start_of_steady_day.cache_clear()  # The machine's zone may have changed.
    records: list[Record] = []
    reschedules = strays = 0
    reviewed: set[int] = set()
    # When each card was made new again, if it has not been reviewed since.
    resets: dict[int, int] = {}
    for done, entry in enumerate(collection.log):
        if not done % _ENTRIES_BETWEEN_TICKS:
            tick(done, len(collection.log))
        item, grade = ids.get(entry.card), entry.button
        if grade not in _LETTERS or entry.kind >= _BY_HAND:
            reschedules += 1
            if entry.kind == _BY_HAND and not entry.factor and entry.card in reviewed:
                resets[entry.card] = entry.id
        elif item is None or not _EARLIEST < entry.id // 1000 < _LATEST:
            strays += 1
        else:
            # The first scheduler had no Hard button while a card was being learnt.
            if collection.scheduler == 1 and entry.kind in (_LEARNING, _RELEARNING):
                grade += grade in (2, 3)
            is_preview = entry.kind == _FILTERED and not entry.factor
            rating = Rating(
                id=f"{ID_PREFIX}{entry.id}-{item.removeprefix(ID_PREFIX)}",
                at=_local_time(entry.id),
                item=item,
                rating=_LETTERS[grade],
                seconds=entry.milliseconds / 1000 if entry.milliseconds > 0 else 0.0,
                practice=is_preview,
                dated=True,
                grade=grade,
                afresh=not is_preview and resets.pop(entry.card, None) is not None,
            )
            records.append((rating.id, "rating", item, _encode(rating)))
            reviewed.add(entry.card)
    reviews, unscheduled = len(records), 0
    for card in collection.cards:
        if item := ids.get(card.id):
            unscheduled += not card.is_new and card.id not in reviewed
            if card.is_new and card.id in resets:
                at = _local_time(_plausible(resets[card.id] // 1000) * 1000 + 999)
                id = f"{ID_PREFIX}reset-{resets[card.id]}-{item}"
                records.append(_record(Reminder(id=id, at=at, item=item)))
    return AnkiHistory(records, reviews, reschedules, strays, unscheduled)


def suspensions_of(collection: Collection, ids: Mapping[int, str], log: Log) -> list[Record]:
    """Only what has changed in Anki since the last import, so that a choice made here stays."""
    earlier = log.every(Suspension)
    before = {each.item: each.suspended for each in earlier if each.id.startswith(ID_PREFIX)}
    # A package without scheduling shows every card as not suspended.
    has_schedule = any(card.is_suspended or not card.is_new for card in collection.cards)
    records = []
    for card in collection.cards if has_schedule else ():
        if (item := ids.get(card.id)) and card.is_suspended != before.get(item, False):
            change = "suspend" if card.is_suspended else "resume"
            id = f"{ID_PREFIX}{change}-{card.changed_at}-{item}"
            at = _local_time(_plausible(card.changed_at) * 1000)
            records.append(
                _record(Suspension(id=id, at=at, item=item, suspended=card.is_suspended))
            )
    return records


def _record(event: Event) -> Record:
    return event.id, type(event).__name__.lower(), event.item, _encode(event)


def _plausible(seconds: int) -> int:
    return seconds if _EARLIEST < seconds < _LATEST else _EARLIEST


def _local_time(milliseconds: int) -> datetime:
    """Anki keeps no time zone, so this machine's decides the study day."""
    if start := _start_of_steady_day(milliseconds // _DAY):
        return start + _MILLISECOND * (milliseconds % _DAY)
    return (_EPOCH + _MILLISECOND * milliseconds).astimezone()


@cache
def _start_of_steady_day(day: int) -> datetime | None:
    """None if the clocks change on it. Asking the system for each review's zone is slow."""
    start, end = ((_EPOCH + timedelta(each)).astimezone() for each in (day, day + 1))
    return start if start.tzinfo == end.tzinfo else None
