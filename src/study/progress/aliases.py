"""Which keys in the log belong to one history, because they are wordings of one card."""

from collections import defaultdict
from collections.abc import Iterable

from study.progress.events import Distinction, Rename, by_time


class Aliases:
    def __init__(self, events: Iterable[Rename | Distinction] = ()) -> None:
        # One shared list for each history: its id, then its other keys.
        self._families: dict[str, list[str]] = {}
        own_ids: dict[str, list[str]] = defaultdict(list)
        for event in sorted(events, key=by_time):
            family = self.family(event.item)
            if isinstance(event, Distinction):
                if event.other in family:
                    # An own id leaves with the wording that it was given to.
                    leaving = [k for k in family if k in (event.other, *own_ids[event.other])]
                    self._join([key for key in family if key not in leaving])
                    self._join(leaving)
            elif event.alias not in family and not (event.if_unused and len(family) > 1):
                own_ids[event.alias] += [event.item] * event.if_unused
                self._join(family + self.family(event.alias))

    def _join(self, family: list[str]) -> None:
        self._families.update(dict.fromkeys(family, family))

    def item(self, key: str) -> str:
        """The id of the history that the key belongs to."""
        return self.family(key)[0]

    def family(self, key: str) -> list[str]:
        return self._families.get(key) or [key]

    def relatives(self, keys: set[str]) -> set[str]:
        """The keys of each history that has several, if one of them is among these."""
        return {each for key in self._families.keys() & keys for each in self._families[key]}
