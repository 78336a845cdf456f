"""Fitting FSRS to one learner, and testing the fit on reviews that it has not seen."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from study.progress.scheduling.memory import Memory, Parameters, fit
from study.progress.scheduling.replay import DayRating, reviews_of

# Reviews made on a later day than the one before them; only those test a memory.
REVIEWS_NEEDED = 400
_TRAINING_SHARE = 0.8
_MOST_RATINGS = 100_000


class ScoredFit(NamedTuple):
    """Log losses on the latest fifth of the history."""

    parameters: Parameters
    trained_on: int
    scored_on: int
    present_loss: float
    fitted_loss: float
    constant_loss: float

    @property
    def better(self) -> bool:
        return self.fitted_loss < self.present_loss


class TooFew(NamedTuple):
    reviews: int


class _Test(NamedTuple):
    at: datetime
    steps: Sequence[DayRating]
    position: int

    @property
    def recalled(self) -> bool:
        return self.steps[self.position].rating.rating == "A"


def try_fitting(
    histories: Iterable[Sequence[DayRating]], present: Parameters
) -> ScoredFit | TooFew:
    """Trains on the first 80% of ratings by time, and scores on the later-day reviews after."""
    counted = [[step for step in steps if step.gap is not None] for steps in histories]
    # Whole histories are sampled, since the fit starts from how first reviews went.
    counted = counted[:: sum(map(len, counted)) // _MOST_RATINGS + 1]
    ratings = [
        _Test(step.rating.at, steps, position)
        for steps in counted
        for position, step in enumerate(steps)
    ]
    ratings.sort(key=lambda rating: rating.at.timestamp())
    split = int(len(ratings) * _TRAINING_SHARE)
    training, scoring = (
        [test for test in part if test.steps[test.position].gap]
        for part in (ratings[:split], ratings[split:])
    )
    if len(training) + len(scoring) < REVIEWS_NEEDED or not training or not scoring:
        return TooFew(len(training) + len(scoring))

    fitted = fit([reviews_of(test.steps[: test.position + 1]) for test in training])
    average = sum(test.recalled for test in training) / len(training)
    return ScoredFit(
        parameters=fitted,
        trained_on=len(training),
        scored_on=len(scoring),
        present_loss=_log_loss(scoring, _predictions(scoring, Memory(present))),
        fitted_loss=_log_loss(scoring, _predictions(scoring, Memory(fitted))),
        constant_loss=_log_loss(scoring, [average] * len(scoring)),
    )


def _predictions(tests: Sequence[_Test], memory: Memory) -> list[float]:
    return [
        memory.recall(memory.stability(reviews_of(steps[:position])), steps[position].gap or 0)
        for _, steps, position in tests
    ]


def _log_loss(tests: Sequence[_Test], predictions: Sequence[float]) -> float:
    chances = [p if test.recalled else 1 - p for test, p in zip(tests, predictions, strict=True)]
    return -sum(math.log(max(chance, 1e-9)) for chance in chances) / len(chances)
