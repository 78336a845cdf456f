"""Fitting FSRS to one learner, and testing the fit on reviews that it has not seen."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from study.errors import StudyError
from study.progress.scheduling.memory import DEFAULT_PARAMETERS, Memory, Parameters, Review
from study.progress.scheduling.replay import DayRating, reviews_of

# Reviews made on a later day than the one before them; only those test a memory. With fewer
# than this, a fit that wins on the latest fifth can predict much worse from then on.
REVIEWS_NEEDED = 1600
_TRAINING_SHARE = 0.8
_MOST_RATINGS = 100_000


class ScoredFit(NamedTuple):
    """Fitted parameters, and log losses on the latest fifth of the history."""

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


class _Outcome(NamedTuple):
    """One rating to predict: the one at `position` in its item's history."""

    at: datetime
    steps: Sequence[DayRating]
    position: int

    @property
    def recalled(self) -> bool:
        return self.steps[self.position].rating.rating == "A"

    @property
    def tests_memory(self) -> bool:
        """Whether it came on a later day than the rating before it."""
        step = self.steps[self.position]
        return bool(step.gap) and not step.rating.afresh


def try_fitting(
    histories: Iterable[Sequence[DayRating]], present: Parameters
) -> ScoredFit | TooFew:
    """Trains on the first 80% of ratings by time, and scores on the later-day reviews after."""
    counted = [[step for step in steps if step.gap is not None] for steps in histories]
    # Whole histories are sampled, since the fit starts from how first reviews went.
    counted = counted[:: sum(map(len, counted)) // _MOST_RATINGS + 1]
    ratings = [
        _Outcome(step.rating.at, steps, position)
        for steps in counted
        for position, step in enumerate(steps)
    ]
    ratings.sort(key=lambda rating: rating.at.timestamp())
    split = int(len(ratings) * _TRAINING_SHARE)
    training, scoring = (
        [test for test in part if test.tests_memory] for part in (ratings[:split], ratings[split:])
    )
    if len(training) + len(scoring) < REVIEWS_NEEDED or not training or not scoring:
        return TooFew(len(training) + len(scoring))

    fitted = _fit([reviews_of(test.steps[: test.position + 1]) for test in training])
    average = sum(test.recalled for test in training) / len(training)
    return ScoredFit(
        parameters=fitted,
        trained_on=len(training),
        scored_on=len(scoring),
        present_loss=_log_loss(scoring, _predictions(scoring, Memory(present))),
        fitted_loss=_log_loss(scoring, _predictions(scoring, Memory(fitted))),
        constant_loss=_log_loss(scoring, [average] * len(scoring)),
    )


def _fit(histories: Sequence[Sequence[Review]]) -> Parameters:
    """Fits to the last review of each history. Give them oldest first: recent ones weigh more."""
    try:
        # Imported here because a new Python gets this library late, and only fitting needs it.
        from fsrs_rs_python import FSRS, FSRSItem, FSRSReview

        items = [FSRSItem([FSRSReview(*review) for review in each]) for each in histories]
        return tuple(FSRS(DEFAULT_PARAMETERS).compute_parameters(items))
    except ImportError:
        raise StudyError(
            "Fitting needs fsrs-rs-python, which is not built for this Python. "
            "Install study with Python 3.14 to fit; your progress stays.",
            "拟合需要 fsrs-rs-python，但它还不支持当前版本的 Python。"
            "请改用 Python 3.14 安装 study 后再拟合，学习进度不受影响。",
        ) from None
    except ValueError as error:
        raise StudyError(
            f"This history cannot be fitted ({error}). Nothing has changed.",
            f"无法用这份记录拟合（{error}）。未作改动。",
        ) from None


def _predictions(tests: Sequence[_Outcome], memory: Memory) -> list[float]:
    return [
        memory.recall(memory.stability(reviews_of(steps[:position])), steps[position].gap or 0)
        for _, steps, position in tests
    ]


def _log_loss(tests: Sequence[_Outcome], predictions: Sequence[float]) -> float:
    chances = [p if test.recalled else 1 - p for test, p in zip(tests, predictions, strict=True)]
    return -sum(math.log(max(chance, 1e-9)) for chance in chances) / len(chances)
