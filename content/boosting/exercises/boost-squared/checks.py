from typing import Any

import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import boosting
from . import reference

messages = Messages(__file__)

X = np.arange(1.0, 7)[:, None]
Y = np.array([1.0, 3, 2, 6, 10, 8])
NEW = np.array([[0.0], [4], [9]])
UNEVEN = np.array([1.0, 4, 2, 7, 19, 11])
CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])


def example(rng: np.random.Generator, rows: int) -> Arguments:
    def targets(X: np.ndarray) -> np.ndarray:
        return np.round(rng.normal(6, 2, rows) + X[:, 0] * X[:, 1] / 20, 2)

    rate = float(rng.choice([0.2, 0.3, 0.4]))
    return boosting.untied(rng, rows, targets, reference.boost, 3, rate, 1 + rows % 2, 3)


boost = Function(
    reference.boost,
    example,
    returns=messages.phrases("pred"),
    sizes=(8, 10, 12, 13, 14),
    settings=("rate",),
    ready_made=("GradientBoostingRegressor",),
    card="boost-one-round",
)


@boost.check(messages)
def round_by_round(trial: Trial) -> None:
    for rounds in 1, 0, 2:
        trial.compare(boost, X, Y, NEW, rounds, 0.5, 1, 1)
    trial.compare(boost, X, UNEVEN, X[::-1].copy(), 2, 1.0, 1, 1)
    trial.compare(boost, X, UNEVEN, NEW, 30, 0.1, 1, 1)


@boost.check(messages)
def tree_settings(trial: Trial) -> None:
    for depth, min_leaf in (2, 1), (1, 3), (3, 1), (3, 2):
        trial.compare(boost, X, UNEVEN, X + 0.25, 2, 0.25, depth, min_leaf)


@boost.check(messages)
def edges(trial: Trial) -> None:
    trial.compare(boost, X[:1], Y[1:2], NEW, 2, 0.5, 1, 1)
    trial.compare(boost, X, -Y, NEW[:1], 2, 0.5, 1, 4)
    trial.compare(boost, CORNERS[:3], np.array([0.0, 2, 3]), CORNERS, 4, 1.0, 1, 1)
    trial.compare(boost, X[:2], Y[:2], NEW, 20, 0.5, 1, 1)


@boost.wrong(
    fits_y=messages.mistake("fits-y"),
    stale=messages.mistake("stale-residuals"),
    zero=messages.mistake("starts-at-zero"),
    whole_new=messages.mistake("rate-in-training-only"),
    averaged=messages.mistake("trees-averaged"),
)
def flawed(
    X: np.ndarray,
    y: np.ndarray,
    X_new: np.ndarray,
    rounds: int,
    rate: float,
    depth: int,
    min_leaf: int,
    **on: bool,
) -> np.ndarray:
    n, rows = len(y), np.vstack([X, X_new])
    start = 0 if "zero" in on else rate * y.mean() if "scaled" in on else y.mean()
    total = tree = np.zeros(len(rows))
    for _ in range(rounds):
        share = 0 if "stale" in on else 1 if "whole_fit" in on else rate
        targets = y if "fits_y" in on else y - start - share * total[:n]
        tree = reference.tree_predict(X, targets, rows, depth, min_leaf)
        total = total + tree
    added = (tree if "last" in on else total)[n:] * (1 if "whole_new" in on else rate)
    return np.asarray(start + added / (max(rounds, 1) if "averaged" in on else 1))


@boost.wrong(messages.mistake("start-scaled"))
def scales_the_start(*arguments: Any) -> np.ndarray:
    return flawed(*arguments, scaled=True)


@boost.wrong(messages.mistake("rate-in-prediction-only"))
def subtracts_whole_trees(*arguments: Any) -> np.ndarray:
    return flawed(*arguments, whole_fit=True)


@boost.wrong(messages.mistake("last-tree-only"))
def keeps_the_last_tree(*arguments: Any) -> np.ndarray:
    return flawed(*arguments, last=True)


@boost.wrong(messages.mistake("start-left-out"))
def corrections_alone(X: np.ndarray, y: np.ndarray, *rest: Any) -> np.ndarray:
    return np.asarray(reference.boost(X, y, *rest) - y.mean())


@boost.symptom(messages.mistake("rounds-off-by-one"))
def miscounts(probe: Probe) -> bool:
    got = probe(X, UNEVEN, NEW, 3, 0.3, 1, 1)
    return any(np.allclose(got, probe.expected(X, UNEVEN, NEW, m, 0.3, 1, 1)) for m in (2, 4))
