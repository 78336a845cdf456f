"""Which keys in the log belong to one history, because they are wordings of one card."""

from collections.abc import Iterable

from study.progress.events import Distinction, Rename, in_time_order


class Aliases:
    def __init__(self, events: Iterable[Rename | Distinction] = ()) -> None:
        # One shared list for each history: its id, then its other keys.
        self._families: dict[str, list[str]] = {}
        for event in sorted(events, key=in_time_order):
            family = self.family(event.item)
            if isinstance(event, Distinction):
                if event.other in family and len(family) > 1:
                    self._families.pop(event.other).remove(event.other)
            elif event.alias not in family and not (event.if_unused and len(family) > 1):
                family += self.family(event.alias)
                self._families.update(dict.fromkeys(family, family))

    def item(self, key: str) -> str:
        """The id of the history that the key belongs to."""
        return self.family(key)[0]

    def family(self, key: str) -> list[str]:
        return self._families.get(key) or [key]
