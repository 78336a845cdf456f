"""How the log ties a history to the wordings that were rated."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from study.course.edits.assignment import History, fingerprint_in
from study.course.model import fingerprint
from study.progress.events import Distinction, Event, Rating, Rename, Wording, after_all, by_time
from study.progress.log import Log
from study.progress.scheduling.replay import standing_ratings


class PresentWording(NamedTuple):
    """A card as the notes have it now, and where its history is."""

    id: str
    history: str
    key: str
    own_id: str
    file: str
    built_in: bool
    question: str
    answer: str


def history_of(family: Sequence[str], events: Sequence[Event]) -> History:
    """Sums up the events that are stored under the keys of one history."""
    refused = sorted({fingerprint_in(e.other) for e in events if type(e) is Distinction})
    rated = [rating.key for rating in reversed(standing_ratings(events))]
    wordings = sorted((e for e in events if type(e) is Wording), key=by_time, reverse=True)
    keys = tuple(dict.fromkeys([*rated, *(w.key for w in wordings), *reversed(family)]))
    own_ids = {wording.own_id for wording in wordings}
    claims, last = [], None
    for key in keys:
        for wording in wordings:
            # One without a file is from an earlier release, which kept them under one key.
            name = key if wording.file else fingerprint(wording.question, wording.answer)
            if wording.key == key and (name in keys or name not in refused):
                claims.append(name)
                last = last or wording
        claims += [key] * (key not in own_ids)
    names = tuple(dict.fromkeys(map(fingerprint_in, claims)))
    about = (last.question, last.answer, last.own_id, last.file) if last else ("", "", "", "")
    return History(family[0], keys, names, *about, tuple(refused))


def read_history(log: Log, key: str) -> tuple[History, list[Event]]:
    events = log.history(key)
    return history_of(log.aliases().family(key), events), events


def with_wording(event: Event, card: PresentWording, log: Log) -> list[Event]:
    """The event under the right key, followed by whatever ties that key to the card's history."""
    if card.built_in:
        return [_under(card.key, event)]
    history, earlier = read_history(log, card.history)
    if history.question and not isinstance(event, Rating):
        return [_under(history.keys[0], event)]
    links = linking_events(card, history, earlier)
    # A backup or a script may name the card by its own id alone.
    if card.own_id and not log.history(card.id):
        links.append(Rename.new(card.id, after_all(links), alias=card.key, if_unused=True))
    return [_under(card.key, event), *links]


def linking_events(card: PresentWording, history: History, earlier: Sequence[Event]) -> list[Event]:
    """The events, if any are still needed, that make this wording one of that history's."""
    events: list[Event] = []
    at = after_all(e for e in earlier if isinstance(e, Wording | Rename | Distinction))
    known = [event for event in earlier if type(event) is Wording and event.key == card.key]
    known.sort(key=by_time)
    is_known = any(each.file == card.file for each in known) and known[-1].own_id == card.own_id
    if not (card.built_in or is_known):
        events.append(wording_event(card, at))
    if card.key not in history.keys:
        events.append(Rename.new(history.keys[0], at, alias=card.key))
    return events


def wording_event(card: PresentWording, at: datetime) -> Event:
    text = Wording.new(
        card.id, at, question=card.question, answer=card.answer, own_id=card.own_id, file=card.file
    )
    return _under(card.key, text)


def _under(key: str, event: Event) -> Event:
    return event if key == event.item else replace(event, wording_id=key)
