"""Finds the cards that have a rare feature, such as a phrase, in eight bytes for each."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse, islice

# An entry is a feature's hash with a card's position in place of its low bits.
_POSITION = (1 << 24) - 1
# Sorting needs the entries as objects, five times their size, so it takes a part at a time.
_PARTS = 64
_CARDS_COUNTED_TOGETHER = 1000


class RareFeatures:
    def __init__(self, cards: Iterable[list[int]], few: int) -> None:
        """Each card is the hashes of its features. One is rare if at most `few` cards have it."""
        self._few, self._parts = few, [array("q") for _ in range(_PARTS)]
        # Most features are seen to be common within a few cards, and then take no more entries.
        common: set[int] = set()
        self._is_common = common.__contains__
        numbered = enumerate(cards)
        while some := dict(islice(numbered, _CARDS_COUNTED_TOGETHER)):
            counts = Counter(filterfalse(self._is_common, chain.from_iterable(some.values())))
            common.update(feature for feature, count in counts.items() if count > few)
            for position, features in some.items():
                for feature in filterfalse(self._is_common, features):
                    self._parts[feature % _PARTS].append(feature & ~_POSITION | position)
        for part in self._parts:
            part[:] = array("q", sorted(part))

    def holders(self, features: Iterable[int]) -> Iterator[list[int]]:
        """For each of these features that is rare, the positions of the cards that have it."""
        for feature in filterfalse(self._is_common, features):
            part = self._parts[feature % _PARTS]
            start = bisect_left(part, feature & ~_POSITION)
            end = min(start + self._few + 1, len(part))
            stop = bisect_left(part, (feature | _POSITION) + 1, start, end)
            if 0 < stop - start <= self._few:
                yield [entry & _POSITION for entry in part[start:stop]]
