"""Keeps the cached standings and daily tallies in step with the log."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import astuple

from study.progress.aliases import Aliases
from study.progress.database import Database
from study.progress.days import Day
from study.progress.events import Event, Fitting
from study.progress.log import Log
from study.progress.scheduling.memory import Memory, Parameters, parameters_in
from study.progress.scheduling.replay import DayRating, Rules, Standing, replay, steps_of
from study.settings import Settings
from study.ticker import Ticker, silent

STANDING_COLUMNS = ", ".join(Standing.__struct_fields__)
_BLANKS = ", ".join("?" for _ in Standing.__struct_fields__)
_SAVE = (
    f"INSERT INTO items (id, {STANDING_COLUMNS}) VALUES (?, {_BLANKS}) ON CONFLICT DO UPDATE SET "
    + ", ".join(f"{name} = excluded.{name}" for name in Standing.__struct_fields__)
)
_ADD_TALLY = """
    INSERT INTO days VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    ratings = ratings + excluded.ratings, tested = tested + excluded.tested,
    recalled = recalled + excluded.recalled, timed = timed + excluded.timed,
    seconds = seconds + excluded.seconds
"""
_BATCH = 2000
# Longer than this, the learner had walked away or was writing code.
_LONGEST_CARD_SECONDS = 300


def parameters_of(log: Log) -> Parameters:
    return parameters_in(log.every(Fitting))


def rules_of(log: Log, settings: Settings) -> Rules:
    return Rules(Memory(parameters_of(log)), settings.retention, settings.day_starts_at)


def histories(
    log: Log, aliases: Aliases, names: Iterable[str], until: int, tick: Ticker = silent
) -> Iterator[tuple[str, list[Event]]]:
    """Each item that these names stand for, with its events under all of its names."""
    items = sorted({aliases.item(name) for name in names})
    for start in range(0, len(items), _BATCH):
        batch = items[start : start + _BATCH]
        found = log.histories([name for item in batch for name in aliases.family(item)], until)
        for item in batch:
            yield item, [event for name in aliases.family(item) for event in found.get(name, ())]
        tick(start + len(batch), len(items))


def catch_up(log: Log, cache: Database, settings: Settings, tick: Ticker = silent) -> set[str]:
    """Replays the items that have new events, and returns all the names of those items."""
    rules_key = repr((parameters_of(log), settings.retention, settings.day_starts_at))
    size = log.size()
    if cache.run("SELECT * FROM replayed") == [(size, log.id_at(size), rules_key)]:
        return set()
    with log.in_bulk(), cache.in_bulk(), cache.transaction():
        done = _replayed(log, cache, rules_key)
        size = log.size()
        rules, aliases = rules_of(log, settings), log.aliases(size)
        names = {name for item in log.items(done) if item for name in aliases.family(item)}
        tallies: dict[Day, list[float]] = defaultdict(lambda: [0, 0, 0, 0, 0])
        if done:
            for _, events in histories(log, log.aliases(done), names, done):
                _tally(tallies, steps_of(events, rules.day_starts_at), -1)

        def standings() -> Iterator[tuple[object, ...]]:
            for item, events in histories(log, aliases, names, size, tick):
                standing, steps = replay(events, rules)
                _tally(tallies, steps, 1)
                yield item, *astuple(standing)
                for alias in aliases.family(item)[1:]:
                    yield alias, *astuple(Standing())

        cache.run_each(_SAVE, standings())
        cache.run_each(_ADD_TALLY, [(day, *tally) for day, tally in tallies.items()])
        cache.run("DELETE FROM replayed")
        cache.run("INSERT INTO replayed VALUES (?, ?, ?)", size, log.id_at(size), rules_key)
    return names


def _replayed(log: Log, cache: Database, rules_key: str) -> int:
    """How much of the log the cache reflects. It is emptied if the log or the rules are others."""
    for place, event, key in cache.run("SELECT * FROM replayed"):
        if key == rules_key and log.id_at(place) == event:
            return int(place)
        cache.run(f"UPDATE items SET ({STANDING_COLUMNS}) = ({_BLANKS})", *astuple(Standing()))
        cache.run("DELETE FROM days")
    return 0


def _tally(tallies: dict[Day, list[float]], steps: Sequence[DayRating], sign: int) -> None:
    """Adds to, or takes from, each day's ratings, tested, recalled, timed and seconds."""
    for step in steps:
        tally = tallies[step.day]
        tally[0] += sign
        if step.gap:
            tally[1] += sign
            tally[2] += sign * (step.rating.rating == "A")
        if 0 < step.rating.seconds <= _LONGEST_CARD_SECONDS:
            tally[3] += sign
            tally[4] += sign * step.rating.seconds
