"""Reading whole histories, and the rules that schedule them, from the log."""

from collections.abc import Iterable, Iterator

from study.progress.aliases import Aliases
from study.progress.events import Event, Fitting
from study.progress.log import Log
from study.progress.scheduling.memory import Memory, Parameters, parameters_in
from study.progress.scheduling.replay import Rules
from study.settings import Settings
from study.ticker import Ticker, silent

_BATCH = 2000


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
