from collections.abc import Callable

import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import regression
from . import reference

messages = Messages(__file__)

Predictor = Callable[[np.ndarray], np.ndarray]
Fit = Callable[[np.ndarray, np.ndarray], Predictor]

X = np.array([[0.0], [1], [2], [4], [5], [9]])
Y = np.array([1.0, 3, 2, 6, 4, 9])
BLOCKS, MIXED = np.array([0, 0, 1, 1, 2, 2]), np.array([2, 0, 1, 0, 2, 0])
RENUMBERED = 3 * MIXED + 2, MIXED - 1, MIXED + 1
EQUAL = (6, 3), (4, 2), (12, 4), (3, 3)
UNEQUAL = (7, 3), (8, 3), (5, 4), (10, 4), (3, 2), (29, 12)


def fit_mean(X: np.ndarray, y: np.ndarray) -> Predictor:
    mean = np.mean(y)
    return lambda rows: np.full(len(rows), mean)


def fit_ridge(X: np.ndarray, y: np.ndarray) -> Predictor:
    Z = regression.with_ones(X)
    theta = np.linalg.solve(Z.T @ Z + np.eye(Z.shape[1]), Z.T @ y)
    return lambda rows: theta[0] + rows @ theta[1:]


def fit_favouring_later_rows(X: np.ndarray, y: np.ndarray) -> Predictor:
    mean = np.average(y, weights=np.arange(len(y)) + 1)
    return lambda rows: np.full(len(rows), mean)


# Python's sets keep small integers in order, but not a few that lie far apart.
SPARSE = np.zeros((17, 1)), np.arange(17.0), np.isin(np.arange(17), [3, 9, 16]).astype(int)
ORDERED = [(fit_favouring_later_rows, *case) for case in ((X, Y, BLOCKS), (X, Y, MIXED), SPARSE)]


def counts(rng: np.random.Generator, size: int) -> Arguments:
    return size, int(rng.integers(2, min(size, 7)))


def interleaved(rng: np.random.Generator, size: int) -> Arguments:
    ids = np.concatenate([[2, 0, 1], rng.integers(3, size=size - 3)])
    return fit_ridge, *regression.xy(rng, size), ids


folds = Function(
    reference.fold_ids,
    counts,
    returns=messages.phrases("ids"),
    sizes=(3, 5, 7, 11, 17, 23, 41),
    ready_made=("KFold",),
    card="cv-fold-size",
)
predictions = Function(
    reference.out_of_fold,
    interleaved,
    returns=messages.phrases("pred"),
    sizes=regression.SIZES,
    ready_made=("cross_val_predict",),
    card="cv-by-hand",
)


@folds.check(messages)
def equal_folds(trial: Trial) -> None:
    for case in EQUAL:
        trial.compare(folds, *case)


@folds.check(messages)
def rows_left_over(trial: Trial) -> None:
    for case in UNEQUAL:
        trial.compare(folds, *case)


def cuts_evenly(probe: Probe) -> bool:
    return all(probe.is_right(*case) for case in EQUAL)


@folds.symptom(messages.mistake("remainder-dropped"))
def comes_up_short(probe: Probe) -> bool:
    return cuts_evenly(probe) and np.count_nonzero(probe(8, 3) >= 0) == 6


@folds.symptom(messages.mistake("remainder-misplaced"))
def cuts_otherwise(probe: Probe) -> bool:
    all_right = all(probe.is_right(*case) for case in UNEQUAL)
    return cuts_evenly(probe) and not all_right and not comes_up_short(probe)


@folds.wrong("remainder-dropped")
def whole_blocks(n: int, k: int) -> np.ndarray:
    return np.repeat(np.arange(k), n // k)


@folds.wrong("remainder-misplaced")
def last_takes_all(n: int, k: int) -> np.ndarray:
    return np.minimum(np.arange(n) // (n // k), k - 1)


@folds.wrong(dealt=messages.mistake("dealt-in-turn"), from_one=messages.mistake("from-one"))
def flawed_ids(n: int, k: int, **on: bool) -> np.ndarray:
    ids = np.arange(n) % k if "dealt" in on else reference.fold_ids(n, k)
    return ids + ("from_one" in on)


@predictions.check(messages)
def by_hand(trial: Trial) -> None:
    for fit in fit_mean, fit_ridge:
        for ids in BLOCKS, MIXED, np.arange(6), BLOCKS // 2:
            trial.compare(predictions, fit, X, Y, ids)


@predictions.check(messages)
def any_labels(trial: Trial) -> None:
    for ids in RENUMBERED:
        trial.compare(predictions, fit_mean, X, Y, ids)


@predictions.check(messages)
def integer_targets(trial: Trial) -> None:
    trial.compare(predictions, fit_mean, X, Y.astype(int), BLOCKS)


@predictions.check(messages)
def row_order(trial: Trial) -> None:
    for case in ORDERED:
        trial.compare(predictions, *case)


@predictions.wrong(
    by_fold=messages.mistake("fold-order"),
    every_row=messages.mistake("saw-held-out"),
    own_fold=messages.mistake("fitted-on-fold"),
)
def flawed(fit: Fit, X: np.ndarray, y: np.ndarray, ids: np.ndarray, **on: bool) -> np.ndarray:
    pred = np.empty(len(y))
    for fold in np.unique(ids):
        held = ids == fold
        seen = held | ~held if "every_row" in on else held if "own_fold" in on else ~held
        pred[held] = fit(X[seen], y[seen])(X[held])
    return pred[np.argsort(ids, kind="stable")] if "by_fold" in on else pred


@predictions.symptom(messages.mistake("assumes-numbering"), edge=True)
def needs_plain_numbers(probe: Probe) -> bool:
    cases = [(fit_mean, X, Y, ids) for ids in RENUMBERED]
    return probe.is_right(fit_mean, X, Y, MIXED) and any(
        probe.error(*case) or not probe.is_right(*case) for case in cases
    )


@predictions.symptom(messages.mistake("rows-reordered"), edge=True)
def reorders(probe: Probe) -> bool:
    return any(
        probe.is_right(fit_mean, *case[1:]) and not probe.is_right(*case) for case in ORDERED[1:]
    )


@predictions.symptom(messages.mistake("truncated"), edge=True)
def truncates(probe: Probe) -> bool:
    exact, cut = (probe(fit_mean, X, y, MIXED) for y in (Y, Y.astype(int)))
    return bool((cut == np.trunc(exact)).all() and (cut != exact).any())


@predictions.wrong("assumes-numbering")
def counts_from_zero(fit: Fit, X: np.ndarray, y: np.ndarray, ids: np.ndarray) -> np.ndarray:
    return np.where(ids >= 0, reference.out_of_fold(fit, X, y, ids), 0)


@predictions.wrong("rows-reordered")
def backwards(fit: Fit, X: np.ndarray, y: np.ndarray, ids: np.ndarray) -> np.ndarray:
    return reference.out_of_fold(fit, X[::-1], y[::-1], ids[::-1])[::-1]


@predictions.wrong("truncated")
def typed_like_y(fit: Fit, X: np.ndarray, y: np.ndarray, ids: np.ndarray) -> np.ndarray:
    return reference.out_of_fold(fit, X, y, ids).astype(y.dtype)
