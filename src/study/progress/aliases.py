"""Which ids have turned out to be one item."""

from collections.abc import Iterable

from study.progress.events import Rename, in_time_order, new_id, now


def rename(item: str, other: str, other_is_named: bool) -> Rename:
    """The old id stays, unless the learner has written the new one in the file."""
    kept, alias = (other, item) if other_is_named else (item, other)
    return Rename(id=new_id(), at=now(), item=kept, alias=alias)


class Aliases:
    def __init__(self, renames: Iterable[Rename]) -> None:
        # One shared list for each item: its id, then its aliases.
        self._families: dict[str, list[str]] = {}
        self._recency: dict[str, int] = {}
        for number, event in enumerate(sorted(renames, key=in_time_order), 1):
            self._recency[event.alias] = number
            family, joining = self.family(event.item), self.family(event.alias)
            if family[0] != joining[0]:
                family += joining
                self._families.update(dict.fromkeys([family[0], *joining], family))

    def item(self, name: str) -> str:
        return self._families[name][0] if name in self._families else name

    def family(self, name: str) -> list[str]:
        return self._families.get(name) or [name]

    def recency(self, name: str) -> int:
        """Greater for the name that the notes took more lately."""
        return self._recency.get(name, 0)
