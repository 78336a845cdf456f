from functools import cache
from typing import NamedTuple

import numpy as np

from study.grading.checks import Arguments, Messages, Procedure, Trial, check

from ....shared import referee
from . import reference
from .haystack import haystack

messages = Messages(__file__)

MOST_RMSE = 63
LEAST_COVERAGE = 0.84
MOST_WIDTH = 225
ESTIMATE_RANGE = 0.85, 1.25
# With random targets, as shares of their standard deviation.
LEAST_ESTIMATE_BY_CHANCE = 0.94
LEAST_RMSE_BY_CHANCE = 0.85


class Split(NamedTuple):
    arguments: Arguments
    y_new: np.ndarray

    @property
    def shapes(self) -> referee.Shapes:
        return [*[self.y_new.shape] * 3, ()]


@cache
def splits() -> list[Split]:
    """Four folds, each with its own order of columns. No verdict depends on the seed."""
    (X, y), rng = haystack(1), np.random.default_rng(1)
    tables = (rng.permutation(X, axis=1) for _ in range(4))
    return [
        Split((X[train], y[train], X[new]), y[new])
        for X, (train, new) in zip(tables, referee.folds(rng, len(y), 4), strict=True)
    ]


@cache
def noise_splits(rows: int) -> list[Split]:
    """Each target is one deviation from the mean, so no choice of rows is easier than another."""
    rng, tosses = np.random.default_rng(2), np.repeat([-1, 1], rows // 2)
    return [
        Split((X[:rows], y.mean() + y.std() * rng.permutation(tosses), X_new), y_new)
        for (X, y, X_new), y_new in splits()
    ]


forecast = Procedure(
    reference.forecast,
    lambda rng, size: noise_splits(80)[0].arguments,
    returns=messages.phrases("pred", "low", "high", "estimate"),
)


def run(trial: Trial, cases: list[Split]) -> list[referee.Results]:
    return [forecast.run(trial, split.arguments, split.shapes) for split in cases]


@cache
def rivals() -> list[list[referee.Results]]:
    """The results of using no feature at all, and the reference's."""
    targets = (split.arguments[1] for split in splits())
    return [
        [(y.mean(), *np.quantile(y, [0.05, 0.95]), y.std()) for y in targets],
        [tuple(map(np.asarray, reference.forecast(*split.arguments))) for split in splits()],
    ]


def rmse(results: list[referee.Results]) -> float:
    errors = [split.y_new - pred for split, (pred, *_) in zip(splits(), results, strict=True)]
    return float(np.sqrt(np.mean(np.concatenate(errors) ** 2)))


def coverage(results: list[referee.Results]) -> float:
    pairs = zip(splits(), results, strict=True)
    covered = [(low <= y) & (y <= high) for (_, y), (_, low, high, _) in pairs]
    return float(np.concatenate(covered).mean())


def width(results: list[referee.Results]) -> float:
    return float(np.mean([np.mean(high - low) for _, low, high, _ in results]))


def promised(results: list[referee.Results]) -> float:
    return float(np.mean([estimate for *_, estimate in results]))


def on_training_rows(trial: Trial) -> tuple[float, bool]:
    """The RMSE on the rows that it was trained on, and whether that is all that it estimates."""
    X, y, _ = splits()[0].arguments
    [(pred, _, _, estimate)] = run(trial, [Split((X, y, X), y)])
    training = float(np.sqrt(np.mean((y - pred) ** 2)))
    return training, abs(estimate - training) <= 1e-6 * y.std()


def on_few_rows(trial: Trial, rows: int = 80) -> np.ndarray:
    """The estimate, the training RMSE and the held-out RMSE, which few rows set far apart."""
    figures = []
    for (X, y, X_new), y_new in splits():
        both = Split((X[:rows], y[:rows], np.vstack([X[:rows], X_new])), np.r_[y[:rows], y_new])
        [(pred, _, _, estimate)] = run(trial, [both])
        squares = (both.y_new - pred) ** 2
        figures.append([estimate, np.sqrt(squares[:rows].mean()), np.sqrt(squares[rows:].mean())])
    return np.mean(figures, axis=0)


@check(messages)
def predictions(trial: Trial) -> None:
    error, base, good = map(rmse, (run(trial, splits()), *rivals()))
    got, mark = f"{error:.1f}", f"≤ {MOST_RMSE}"
    referee.scores(trial, messages.text("mean"), ("RMSE", got, f"{base:.1f}", f"{good:.1f}", mark))
    finding, tried = messages.text("error-found"), messages.text("splits")
    if not referee.judge(trial, error <= MOST_RMSE, finding, tried=tried, mark=mark, got=got):
        training = on_training_rows(trial)[0]
        if training < min(good, 0.8 * error):
            trial.blame(messages.mistake("fits-noise"), training=f"{training:.1f}", error=got)


@check(messages)
def intervals(trial: Trial) -> None:
    results = run(trial, splits())
    for _, low, high, _ in results:
        ends = np.column_stack([low, high])
        referee.require(trial, low <= high, messages.text("ends-swapped"), "low ≤ high", ends)
    everyone = results, *rivals()
    rows = [
        (
            messages.text("covered"),
            *(f"{coverage(each):.1%}" for each in everyone),
            f"≥ {LEAST_COVERAGE:.0%}",
        ),
        (messages.text("width"), *(f"{width(each):.0f}" for each in everyone), f"≤ {MOST_WIDTH}"),
    ]
    referee.scores(trial, messages.text("mean"), *rows)
    mark, got = (", ".join(row[column] for row in rows) for column in (4, 1))
    holds = coverage(results) >= LEAST_COVERAGE and width(results) <= MOST_WIDTH
    finding = messages.text("intervals-found")
    referee.judge(trial, holds, finding, tried=messages.text("splits"), mark=mark, got=got)
    if coverage(results) < LEAST_COVERAGE and width(results) < 3 * rmse(results):
        trial.blame(messages.mistake("narrow-intervals"), covered=f"{coverage(results):.0%}")


@check(messages)
def honest_estimate(trial: Trial) -> None:
    results = run(trial, splits())
    estimate, error = promised(results), rmse(results)
    low, high = ESTIMATE_RANGE
    ratio = estimate / max(error, 1e-9)
    got, mark = f"{ratio:.2f}", f"{low}–{high}"
    figures = {"promised": f"{estimate:.1f}", "error": f"{error:.1f}", "ratio": got, "mark": mark}
    finding = messages.text("estimate-found", **figures)
    training, is_training_error = on_training_rows(trial)
    if is_training_error:
        finding = messages.text("estimate-in-sample", training=f"{training:.1f}", **figures)
        trial.blame(messages.mistake("training-error"))
    elif low <= np.sqrt(max(estimate, 0)) / max(error, 1e-9) <= high:
        trial.blame(messages.mistake("no-root"))
    holds = low <= ratio <= high and not is_training_error
    if holds:
        # The folds' mean training error, say, is near the training error without being equal to it.
        estimate, training, error = on_few_rows(trial)
        if estimate < min(1.05 * training, 0.8 * error):
            holds, got = False, f"{estimate / error:.2f}"
            figures = {"promised": f"{estimate:.1f}", "error": f"{error:.1f}"}
            finding = messages.text("estimate-near-training", training=f"{training:.1f}", **figures)
    referee.judge(trial, holds, finding, tried=messages.text("splits"), mark=mark, got=got)


@check(messages)
def random_targets(trial: Trial) -> None:
    # A leak shows best on few rows if few columns are kept, and on many rows if many are.
    results, on_many = run(trial, noise_splits(80)), run(trial, noise_splits(300)[:1])
    chance = float(np.mean([split.arguments[1].std() for split in splits()]))
    estimate, least = min(promised(results), promised(on_many)), LEAST_ESTIMATE_BY_CHANCE * chance
    got, mark = f"{estimate:.1f}", f"≥ {least:.1f}"
    finding = messages.text("chance-found", chance=f"{chance:.1f}", promised=got, mark=mark)
    if still_knows := rmse(results) < LEAST_RMSE_BY_CHANCE * chance:
        finding = messages.text("still-knows", error=f"{rmse(results):.1f}")
        trial.blame(messages.mistake("outside-knowledge"))
    elif estimate < least and np.ptp([each for *_, each in results]) == 0:
        trial.blame(messages.mistake("fixed-estimate"))
    elif estimate < least and not on_training_rows(trial)[1]:
        trial.blame(messages.mistake("selection-leak"), promised=got, chance=f"{chance:.1f}")
    holds = estimate >= least and not still_knows
    referee.judge(trial, holds, finding, tried=messages.text("tossed"), mark=mark, got=got)


@check(messages)
def rows_alone(trial: Trial) -> None:
    referee.judge_rows_alone(trial, forecast, splits()[0].arguments, splits()[0].shapes)
