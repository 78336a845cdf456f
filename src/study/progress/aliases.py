"""Which ids have turned out to be one item."""

from collections.abc import Iterable

from study.progress.events import Rename, in_time_order, new_id, now


def rename(item: str, other: str, other_is_named: bool) -> Rename:
    """The old id stays, unless the learner has written the new one in the file."""
    kept, alias = (other, item) if other_is_named else (item, other)
    return Rename(id=new_id(), at=now(), item=kept, alias=alias)


class Aliases:
    def __init__(self, renames: Iterable[Rename]) -> None:
        # One shared list for each item: its id, then its aliases from oldest to newest.
        self._families: dict[str, list[str]] = {}
        for rename in sorted(renames, key=in_time_order):
            family, joining = self.family(rename.item), self.family(rename.alias)
            if family[0] != joining[0]:
                family += joining
                self._families.update(dict.fromkeys([family[0], *joining], family))

    def item(self, name: str) -> str:
        return self._families[name][0] if name in self._families else name

    def family(self, name: str) -> list[str]:
        return self._families.get(name) or [name]
