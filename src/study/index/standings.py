"""Keeps each history's standing and summary, and the daily tallies, in step with the log."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import astuple

from study.course.edits.assignment import History, fingerprint_in
from study.index.schema import indexed_afterwards
from study.progress.aliases import Aliases
from study.progress.database import AMONG, Database, as_array
from study.progress.days import Day
from study.progress.events import Distinction, Event, Fitting, Wording
from study.progress.log import Log
from study.progress.scheduling.memory import parameters_in
from study.progress.scheduling.replay import DayRating, Standing, replay, rules_of, steps_of
from study.progress.wordings import history_of
from study.settings import Settings
from study.ticker import Ticker, stage

# A standing has only the learner's own suspension: see put_away.py.
STANDING_COLUMNS = ", ".join(Standing.__struct_fields__).replace("suspended", "suspended & 1")
decode_history = msgspec.msgpack.Decoder(History).decode

_FIELDS = ("in_log", *Standing.__struct_fields__)
_COLUMNS, _BLANKS = ", ".join(_FIELDS), ", ".join("?" for _ in _FIELDS)
_NO_EVENTS = (False, *astuple(Standing()))
_SAVE = f"""INSERT INTO items (history, {_COLUMNS}) VALUES (?, {_BLANKS}) ON CONFLICT (history)
            DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in _FIELDS)}"""
_MARK_IN_LOG = """INSERT INTO items (history, in_log) SELECT value, 1 FROM json_each(?) WHERE true
                  ON CONFLICT (history) DO UPDATE SET in_log = 1 WHERE NOT in_log"""
_ADD_TALLY = """
    INSERT INTO days VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (day) DO UPDATE SET
    ratings = ratings + excluded.ratings, tested = tested + excluded.tested,
    recalled = recalled + excluded.recalled, timed = timed + excluded.timed,
    seconds = seconds + excluded.seconds
"""
# A history with no summary can belong only to a note that has its id as one of its names.
_MAY_FIND_A_CARD = f"""
    SELECT history FROM items WHERE history {AMONG} AND in_log AND note IS NULL AND (
        EXISTS (SELECT 1 FROM histories WHERE history = items.history)
        OR EXISTS (SELECT 1 FROM notes WHERE id = items.history)
        OR EXISTS (SELECT 1 FROM notes WHERE written = items.history AND written IS NOT id)
        OR EXISTS (SELECT 1 FROM notes WHERE fingerprint = items.history AND fingerprint IS NOT id))
"""
# Longer than this, the learner had walked away or was writing code.
_LONGEST_CARD_SECONDS = 300.0
_ABOUT_WORDING = frozenset({Wording, Distinction})


class Replayed(NamedTuple):
    histories: set[str]
    # Those that may now belong to another card.
    changed: set[str]
    # Of those, the ones that only got their first wording, the one that they are named after.
    first_worded: set[str]


def replay_new_events(log: Log, cache: Database, settings: Settings, tick: Ticker) -> Replayed:
    """Replays the histories with new events."""
    fittings = log.every(Fitting)
    rules_key = repr((parameters_in(fittings), settings.retention, settings.day_starts_at))
    size = log.size()
    if cache.run("SELECT * FROM replayed") == [(size, log.id_at(size), rules_key)]:
        return Replayed(set(), set(), set())
    with log.in_bulk():
        done = _replayed(log, cache, rules_key)
        rules, before, aliases = rules_of(fittings, settings), log.aliases(done), log.aliases(size)
        known = [] if done else cache.column("SELECT history FROM histories")
        keys = _with_relatives({*known, *log.keys(done)} - {""}, before, aliases)
        tallies: dict[Day, list[float]] = defaultdict(lambda: [0, 0, 0, 0, 0])
        # A wording changes no schedule, and ratings tell a summary only which key came last.
        worded = keys.intersection(log.keys_with_only_wordings(done) if done else ())
        worded -= before.relatives(worded) | aliases.relatives(worded)
        rated, share = keys - worded, len(worded) / (len(keys) or 1)
        summaries = {
            id: history_of([id], events)
            for id, events in log.histories(worded, size, stage(tick, 0, share), ratings=False)
        }
        cache.run(_MARK_IN_LOG, as_array(summaries))
        for _, events in log.histories(rated if done else (), done):
            _tally(tallies, steps_of(events, rules.day_starts_at), -1)

        def rows() -> Iterator[tuple[object, ...]]:
            for id, events in log.histories(rated, size, stage(tick, share, 1)):
                family = aliases.family(id)
                standing, steps = replay(events, rules)
                _tally(tallies, steps, 1)
                if _needs_summary(family, events):
                    summaries[id] = history_of(family, events)
                yield id, bool(events), *astuple(standing)
                yield from ((alias, *_NO_EVENTS) for alias in family[1:])

        with indexed_afterwards(cache, len(rated)):
            cache.run_each(_SAVE, rows())
    cache.run_each(_ADD_TALLY, [(day, *tally) for day, tally in tallies.items()])
    cache.run("DELETE FROM replayed")
    cache.run("INSERT INTO replayed VALUES (?, ?, ?)", size, log.id_at(size), rules_key)
    changed, first_worded = _save_summaries(cache, keys, summaries)
    changed.update(cache.column(_MAY_FIND_A_CARD, as_array(keys - changed)))
    return Replayed(rated, changed, first_worded)


def _replayed(log: Log, cache: Database, rules_key: str) -> int:
    """How many events the cache reflects. It starts again if the log or the rules are others."""
    for place, event, key in cache.run("SELECT * FROM replayed"):
        if key == rules_key and log.id_at(place) == event:
            return int(place)
        cache.run(f"UPDATE items SET ({_COLUMNS}) = ({_BLANKS})", *_NO_EVENTS)
        cache.run("DELETE FROM days")
    return 0


def _with_relatives(keys: set[str], before: Aliases, after: Aliases) -> set[str]:
    """Adds each key that shares a history with one of these, or did so before the new events."""
    added = keys
    while added := (before.relatives(added) | after.relatives(added)) - keys:
        keys = keys | added
    return keys


def _needs_summary(family: Sequence[str], events: Sequence[Event]) -> bool:
    """Whether it has wordings or several keys. Any other belongs to the card with its id."""
    has_one_key = len(family) == 1 and family[0] == fingerprint_in(family[0])
    return bool(events) and not (has_one_key and _ABOUT_WORDING.isdisjoint(map(type, events)))


def _save_summaries(
    cache: Database, keys: set[str], summaries: dict[str, History]
) -> tuple[set[str], set[str]]:
    """Stores the summaries. Returns the histories whose summary changed, and the first worded."""
    sql = f"SELECT history, summary FROM histories WHERE history {AMONG}"
    stored = {id: decode_history(summary) for id, summary in cache.run(sql, as_array(keys))}
    outdated = [history for id, history in stored.items() if summaries.get(id) != history]
    fresh = [history for id, history in summaries.items() if stored.get(id) != history]
    cache.run_each("DELETE FROM claims WHERE name = ? AND history = ?", _claim_rows(outdated))
    # Where a card was last seen says nothing about another wording.
    alike = {h.id for h in fresh if h.id in stored and stored[h.id].claims[:1] == h.claims[:1]}
    gone = as_array(history.id for history in outdated if history.id not in alike)
    cache.run(f"DELETE FROM histories WHERE history {AMONG}", gone)
    cache.run_each("INSERT INTO claims VALUES (?, ?)", _claim_rows(fresh))
    cache.run_each(
        """INSERT INTO histories VALUES (?, ?, ?, NULL) ON CONFLICT (history) DO UPDATE
           SET summary = excluded.summary,
               file = CASE WHEN path IS NULL THEN excluded.file ELSE file END""",
        [(history.id, msgspec.msgpack.encode(history), history.file) for history in fresh],
    )
    plain = {h.id for h in fresh if h.keys == h.claims == (h.id,) and not (h.own_id or h.refused)}
    return {history.id for history in (*outdated, *fresh)}, plain - stored.keys()


def _claim_rows(summaries: Sequence[History]) -> list[tuple[str, str]]:
    return [
        (name, each.id) for each in summaries for name in {*each.claims, *each.keys} - {each.id}
    ]


def _tally(tallies: dict[Day, list[float]], steps: Sequence[DayRating], sign: int) -> None:
    """Adds to, or takes from, each day's ratings, tested, recalled, timed and seconds."""
    for step in steps:
        tally, rating = tallies[step.day], step.rating
        tally[0] += sign
        if step.gap:
            tally[1] += sign
            if rating.rating == "A":
                tally[2] += sign
        if 0.0 < rating.seconds <= _LONGEST_CARD_SECONDS:
            tally[3] += sign
            tally[4] += sign * rating.seconds
