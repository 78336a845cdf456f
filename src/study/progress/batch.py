"""Events on their way into the log."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

# An event ready for storing: its id, type, key and JSON.
Record = tuple[str, str, str, bytes]

# So many fit one of SQLite's pages, where a recovery can find them whole.
_RATINGS_IN_A_GROUP = 16


class Group(Struct, gc=False):
    """The JSON of some ratings of one item, or of one other event. It has the id of the first."""

    id: str
    type: str
    key: str
    bodies: list[bytes]


class Batch:
    """Groups records as they come, since each later pass over a million of them is slow."""

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self.ids: list[str] = []
        self.groups: list[Group] = []
        self._bodies: list[bytes] = []
        self._group_of_each: list[Group] = []
        filling: dict[str, Group] = {}
        for id, kind, key, body in records:
            group = filling.get(key) if kind == "rating" else None
            if group is None or len(group.bodies) == _RATINGS_IN_A_GROUP:
                self.groups.append(group := Group(id, kind, key, []))
                if kind == "rating":
                    filling[key] = group
            group.bodies.append(body)
            self.ids.append(id)
            self._bodies.append(body)
            self._group_of_each.append(group)

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Record]:
        """The records, in the order in which they came."""
        for id, group, body in zip(self.ids, self._group_of_each, self._bodies, strict=True):
            yield id, group.type, group.key, body

    def count_types(self) -> Counter[str]:
        counts = Counter[str]()
        for group in self.groups:
            counts[group.type] += len(group.bodies)
        return counts
