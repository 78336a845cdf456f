"""The callback through which a long job reports its progress to a front end."""

from collections.abc import Callable

# Called with the amount done and the whole amount. It may raise to interrupt the work.
Ticker = Callable[[int, int], None]


def silent(done: int, total: int) -> None:
    pass


def stage(tick: Ticker, start: float, end: float) -> Ticker:
    """A ticker for the part of the work between two shares of the whole."""
    return lambda done, total: tick(int((start + (end - start) * done / (total or 1)) * 1000), 1000)
