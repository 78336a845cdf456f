from typing import Any

import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import boosting
from . import reference

messages = Messages(__file__)

X = np.arange(1.0, 5)[:, None]
Y = np.array([0.0, 0, 1, 0])
NEW = np.array([[1.0], [9]])
LONGER = np.arange(1.0, 8)[:, None], np.array([1.0, 0, 1, 1, 1, 0, 0])
ON_THRESHOLD = np.array([[2.25], [2.5], [2.75]])


def example(rng: np.random.Generator, rows: int) -> Arguments:
    def labels(X: np.ndarray) -> np.ndarray:
        ranks = np.argsort(np.argsort(X.sum(axis=1) + rng.normal(0, 6, rows)))
        return np.asarray(ranks >= rows // 3, dtype=float)

    rate = float(rng.choice([0.4, 0.6, 0.7]))
    while True:
        arguments: Any = boosting.untied(rng, rows, labels, reference.boost_logits, 3, rate, 2)
        # The split must move between rounds, or choosing it from y would be right by luck.
        if not np.allclose(flawed(*arguments), flawed(*arguments, on_labels=True), atol=0.01):
            return tuple(arguments)


logits = Function(
    reference.boost_logits,
    example,
    returns=messages.phrases("z"),
    sizes=(9, 11, 13, 14, 16),
    settings=("rate",),
    ready_made=("GradientBoostingClassifier",),
    card="boost-logit-leaf",
)


@logits.check(messages)
def round_by_round(trial: Trial) -> None:
    for rounds in 0, 1, 2:
        trial.compare(logits, X, Y, NEW, rounds, 0.5, 1)
    trial.compare(logits, *LONGER, LONGER[0], 3, 1.0, 1)
    trial.compare(logits, *LONGER, NEW, 25, 0.1, 1)
    trial.compare(logits, X, np.array([0.0, 0, 1, 1]), NEW, 5, 1.0, 1)
    trial.compare(logits, np.arange(8.0)[:, None], np.eye(8)[7], NEW, 1, 0.5, 1)


@logits.check(messages)
def new_rows(trial: Trial) -> None:
    for new in ON_THRESHOLD, ON_THRESHOLD[::-1].copy(), NEW[1:]:
        trial.compare(logits, X, Y, new, 1, 0.5, 1)
    trial.compare(logits, X - 2.5, Y, NEW - 2.5, 1, 0.5, 1)
    trial.compare(logits, np.hstack([0 * X, X]), Y, np.hstack([NEW[::-1], NEW]), 1, 0.5, 1)


@logits.check(messages)
def leaf_limit(trial: Trial) -> None:
    trial.compare(logits, *LONGER, LONGER[0], 2, 0.5, 3)
    trial.compare(logits, X - 2.5, Y, NEW - 2.5, 2, 0.5, 3)
    trial.compare(logits, np.ones((4, 1)), Y, NEW - 2.5, 2, 0.5, 1)


@logits.wrong(
    share=messages.mistake("starts-at-share"),
    zero=messages.mistake("starts-at-zero"),
    mean=messages.mistake("mean-leaf"),
    stale=messages.mistake("stale-probabilities"),
    whole_new=messages.mistake("rate-in-training-only"),
    probabilities=messages.mistake("returns-probabilities"),
)
def flawed(
    X: np.ndarray,
    y: np.ndarray,
    X_new: np.ndarray,
    rounds: int,
    rate: float,
    min_leaf: int,
    **on: bool,
) -> np.ndarray:
    n, rows, share = len(y), np.vstack([X, X_new]), y.mean()
    starts = {"share": share, "zero": 0.0, "commoner": share.round(), "unlinked": share}
    start = next((starts[switch] for switch in on if switch in starts), np.log(share / (1 - share)))
    total = np.zeros(len(rows))
    for _ in range(rounds):
        z = start + (0 if "stale" in on else rate) * total[:n]
        p = z if "unlinked" in on else 1 / (1 + np.exp(-z))
        e, h = y - p, np.ones(n) if "mean" in on else p * (1 - p)
        feature, threshold = reference.best_split(X, y if "on_labels" in on else e, min_leaf)
        if "ratios" in on:
            e, h = e / h, np.ones(n)
        leaf = ((rows[:, feature] > threshold) & (feature >= 0)).astype(int)
        total += (np.bincount(leaf[:n], e) / np.bincount(leaf[:n], h))[leaf]
    z = start + (1 if "whole_new" in on else rate) * total[n:]
    return np.asarray(1 / (1 + np.exp(-z)) if "probabilities" in on else z)


@logits.wrong(messages.mistake("starts-at-class"))
def from_the_commoner_class(*arguments: Any) -> np.ndarray:
    return flawed(*arguments, commoner=True)


@logits.wrong(messages.mistake("mean-of-ratios"))
def averages_the_steps(*arguments: Any) -> np.ndarray:
    return flawed(*arguments, ratios=True)


@logits.wrong(messages.mistake("splits-on-labels"))
def splits_on_labels(*arguments: Any) -> np.ndarray:
    return flawed(*arguments, on_labels=True)


@logits.symptom(messages.mistake("adds-probabilities"))
def adds_to_probabilities(probe: Probe) -> bool:
    """With either kind of leaf, and whether or not the sum is turned into log odds at the end."""
    case = *LONGER, LONGER[0], 2, 0.1, 2
    got = probe(*case)
    sums = flawed(*case, unlinked=True), flawed(*case, unlinked=True, mean=True)
    return any(np.allclose(form, p) for p in sums for form in (got, (1 + np.tanh(got / 2)) / 2))


@logits.symptom(messages.mistake("threshold-goes-right"), edge=True)
def sends_the_threshold_right(probe: Probe) -> bool:
    below, on, above = probe(X, Y, ON_THRESHOLD, 1, 0.5, 1)
    return bool(below < on == above)


@logits.symptom(messages.mistake("no-split-ignored"), edge=True)
def splits_on_the_last_feature(probe: Probe) -> bool:
    data = X - 2.5, Y, NEW - 2.5, 1, 0.5
    # A solution that ignores min_leaf splits here too, but also fails the second case.
    return np.allclose(probe(*data, 3), probe.expected(*data, 1)) and probe.is_right(
        *LONGER, LONGER[0], 1, 0.5, 3
    )
