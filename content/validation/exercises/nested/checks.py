"""A wrong way to tune often picks the right setting by luck. So mistakes are recognised on two
fixed contests, in which each known way gives predictions of its own."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import regression
from . import reference

messages = Messages(__file__)

Predictor = Callable[[np.ndarray], np.ndarray]
Fit = Callable[[np.ndarray, np.ndarray, Any], Predictor]

# Each wrong way to choose a setting, and to predict with it, and the mistake that it makes.
CHOOSING = {
    "once": "tuned-once",
    "once-by-outer": "tuned-once",
    "peeking": "tuned-on-outer",
    "training": "training-error",
    "highest": "highest-error",
    "pooled": "pooled-error",
    "absolute": "other-error",
    "root": "other-error",
    "last": "last-fold",
}
PREDICTING = {
    "first-model": "no-refit",
    "last-model": "no-refit",
    "averaged": "no-refit",
    "every-row": "refit-on-all",
}


def fit_mean_or_3(X: np.ndarray, y: np.ndarray, setting: int) -> Predictor:
    value = np.mean(y) if setting else 3.0
    return lambda rows: np.full(len(rows), value)


def fit_constant(X: np.ndarray, y: np.ndarray, setting: float) -> Predictor:
    return lambda rows: np.full(len(rows), float(setting))


def fit_mean_plus_slope(X: np.ndarray, y: np.ndarray, setting: float) -> Predictor:
    intercept = (np.sum(y) - setting * np.sum(X)) / len(y)
    return lambda rows: intercept + setting * np.asarray(rows)[:, 0]


def fit_ridge(X: np.ndarray, y: np.ndarray, setting: float) -> Predictor:
    Z = regression.with_ones(X)
    theta = np.linalg.solve(Z.T @ Z + setting * np.eye(Z.shape[1]), Z.T @ y)
    return lambda rows: theta[0] + rows @ theta[1:]


def fit_mean_of_last(X: np.ndarray, y: np.ndarray, setting: dict[str, int] | None) -> Predictor:
    mean = np.mean(y if setting is None else np.asarray(y)[-setting["rows"] :])
    return lambda rows: np.full(len(rows), mean)


def fit_mean_or_constant(X: np.ndarray, y: np.ndarray, setting: str | int) -> Predictor:
    value = np.mean(y) if isinstance(setting, str) else setting
    return lambda rows: np.full(len(rows), value)


def contest(x: list[int], y: list[int], outer: int, inner: int) -> Arguments:
    slopes = [0.5, -1.0, 1.5, 0.0, 2.0, -0.5, 1.0, 0.25, 0.75]
    return (
        fit_mean_plus_slope,
        np.array(x, float)[:, None],
        np.array(y, float),
        slopes,
        outer,
        inner,
    )


X, Y = np.zeros((6, 1)), np.array([1.0, 3, 2, 6, 4, 8])
CONTESTS = (
    contest([5, 5, 0, 3, 3, 2, 3, 2, 3, 5, 5], [8, 8, 8, 6, 4, 1, 6, 3, 6, 2, 10], 3, 3),
    contest(
        [6, 1, 5, 2, 0, 6, 6, 0, 4, 5, 5, 2, 6, 5],
        [4, 0, 2, 4, 0, 3, 5, 5, 6, 4, 10, 7, 8, 10],
        4,
        3,
    ),
)
TIES = [(fit_constant, X, np.full(6, 2.0), grid, 3, 2) for grid in ([3, 1], [0, 1, 3])]


def example(rng: np.random.Generator, rows: int) -> Arguments:
    outer = int(rng.integers(2, 4))
    grid = rng.permutation([0.1, 2, 20]).tolist()
    return fit_ridge, *regression.xy(rng, rows), grid, outer, 5 - outer


nested = Function(
    reference.nested_predictions,
    example,
    returns=messages.phrases("pred"),
    sizes=(8, 11, 15, 22),
    ready_made=("GridSearchCV",),
    card="cv-nested-steps",
)


@nested.check(messages)
def by_hand(trial: Trial) -> None:
    for grid in [0, 1], [1]:
        trial.compare(nested, fit_mean_or_3, X, Y, grid, 3, 2)
    for grid in [1], [1, 0]:
        trial.compare(nested, fit_mean_or_3, X, Y.astype(int), grid, 4, 4)
    trial.compare(nested, fit_constant, X, np.full(6, 2.0), [1, 2, 4], 3, 2)


@nested.check(messages)
def close_contests(trial: Trial) -> None:
    for case in CONTESTS:
        trial.compare(nested, *case)


@nested.check(messages)
def ties(trial: Trial) -> None:
    for case in TIES:
        trial.compare(nested, *case)


@nested.check(messages)
def any_settings(trial: Trial) -> None:
    for grid in [{"rows": 1}, None], [None], [None, {"rows": 1}]:
        trial.compare(nested, fit_mean_of_last, X, Y, grid, 3, 2)
    trial.compare(nested, fit_mean_or_constant, X, Y, [3, "mean"], 3, 2)


@nested.check(messages)
def any_units(trial: Trial) -> None:
    for unit in 1e6, 1e-4:
        trial.compare(nested, fit_constant, X, unit * Y, [9 * unit, 3 * unit, 5 * unit], 3, 2)


def choose(way: str, held: np.ndarray, arguments: Arguments) -> Any:
    fit, X, y, grid, outer, inner = arguments
    seen = np.full(len(y), True) if way.startswith("once") else ~held
    ids = reference.fold_ids(seen.sum(), outer if way == "once-by-outer" else inner)

    def error(setting: Any) -> float:
        if way in ("peeking", "training"):
            rows = held if way == "peeking" else seen
            return float(np.mean((y[rows] - fit(X[seen], y[seen], setting)(X[rows])) ** 2))
        pred = reference.out_of_fold(partial(fit, setting=setting), X[seen], y[seen], ids)
        losses = abs(y[seen] - pred) ** (1 if way == "absolute" else 2)
        means = np.bincount(ids, losses) / np.bincount(ids)
        counted = {"pooled": losses, "root": np.sqrt(means), "last": means[-1], "highest": -means}
        return float(counted.get(way, means).mean())

    return min(grid, key=error)


def outer_folds(arguments: Arguments) -> list[np.ndarray]:
    _, _, y, _, outer, _ = arguments
    return [reference.fold_ids(len(y), outer) == fold for fold in range(outer)]


def predict(way: str, settings: list[Any], arguments: Arguments) -> np.ndarray:
    fit, X, y, _, _, inner = arguments
    parts = []
    for held, setting in zip(outer_folds(arguments), settings, strict=True):
        rest = np.flatnonzero(~held)
        inside = [rest[reference.fold_ids(len(rest), inner) != fold] for fold in range(inner)]
        training = {
            "first-model": inside[:1],
            "last-model": inside[-1:],
            "averaged": inside,
            "every-row": [np.arange(len(y))],
        }.get(way, [rest])
        parts.append(np.mean([fit(X[rows], y[rows], setting)(X[held]) for rows in training], 0))
    return np.concatenate(parts)


@cache
def winners(choosing: str, at: int) -> list[Any]:
    return [choose(choosing, held, CONTESTS[at]) for held in outer_folds(CONTESTS[at])]


@cache
def outcome(choosing: str, predicting: str, at: int) -> np.ndarray:
    return predict(predicting, winners(choosing, at), CONTESTS[at])


def recognise(mistake: str) -> None:
    """The mistake may come alone, or with one in the other half of the procedure."""
    ways = [
        (choosing, predicting)
        for choosing in ("right", *CHOOSING)
        for predicting in ("right", *PREDICTING)
        if mistake in (CHOOSING.get(choosing), PREDICTING.get(predicting))
    ]

    @nested.symptom(messages.mistake(mistake))
    def matches_in_both_contests(probe: Probe) -> bool:
        matching = ways
        for at, case in enumerate(CONTESTS):
            if matching:
                got = probe(*case)
                matching = [way for way in matching if np.allclose(got, outcome(*way, at))]
        return bool(matching)

    @nested.wrong(mistake)
    def flawed(*arguments: Any) -> np.ndarray:
        choosing, predicting = ways[0]
        settings = [choose(choosing, held, arguments) for held in outer_folds(arguments)]
        return predict(predicting, settings, arguments)


for mistake in dict.fromkeys((CHOOSING | PREDICTING).values()):
    recognise(mistake)


@nested.symptom(messages.mistake("tie-break"))
def breaks_ties_otherwise(probe: Probe) -> bool:
    return probe.is_right(*CONTESTS[0]) and not all(probe.is_right(*case) for case in TIES)


@nested.symptom(messages.mistake("truncated"))
def truncates(probe: Probe) -> bool:
    exact, cut = (probe(fit_mean_or_3, X, y, [1], 4, 2) for y in (Y, Y.astype(int)))
    return bool((cut == np.trunc(exact)).all() and (cut != exact).any())


@nested.wrong("tie-break")
def last_wins(fit: Fit, X: np.ndarray, y: np.ndarray, grid: list[Any], *folds: int) -> np.ndarray:
    return reference.nested_predictions(fit, X, y, grid[::-1], *folds)


@nested.wrong("truncated")
def typed_like_y(fit: Fit, X: np.ndarray, y: np.ndarray, *rest: Any) -> np.ndarray:
    return reference.nested_predictions(fit, X, y, *rest).astype(y.dtype)
