"""Moves each interval a little, so that cards learnt together do not return together."""

from math import sqrt
from zlib import crc32

from study.progress.events import new_id
from study.progress.scheduling.memory import LONGEST_INTERVAL

_SHORTEST_SPREAD = 3
# So many characters at the end of a rating's id seed its spread.
_SEED_LENGTH = 4


def spread(interval: int, rating_id: str) -> int:
    """Moves an interval a little: 3 days become 2 to 4, 11 become 9 to 13, 46 become 42 to 50."""
    if interval < _SHORTEST_SPREAD:
        return interval
    reach = round(0.6 * sqrt(interval))
    seed = crc32(rating_id[-_SEED_LENGTH:].encode())
    return min(interval - reach + seed % (2 * reach + 1), LONGEST_INTERVAL)


def new_rating_id(item: str, ratings_before: int) -> str:
    """A fresh id whose seed is known beforehand, so that the date on offer is the date given."""
    seed = crc32(f"{item} {ratings_before}".encode())
    return new_id()[:-_SEED_LENGTH] + f"{seed:08x}"[:_SEED_LENGTH]
