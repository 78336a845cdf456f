from collections.abc import Iterator

import numpy as np

from study.grading.checks import Function, Messages, Probe, Trial

from ....shared import data
from . import reference

messages = Messages(__file__)

Ranking = tuple[np.ndarray, np.ndarray]

PAIR_COUNT = messages.mistake("pair-count")
TRAPEZOID = messages.mistake("trapezoid-ap")
EVERY_ROW = messages.mistake("all-rows-averaged")


def distinct(rng: np.random.Generator, rows: int) -> Ranking:
    """No ties, and neither a perfect ranking nor its reverse."""
    y = np.concatenate([[0], data.labels(rng, rows - 2), [0]])
    y[[0, -1]] = rng.integers(2)
    order = rng.permutation(rows)
    return y[order], np.sort(rng.random(rows))[order]


def tied(rng: np.random.Generator) -> Iterator[Ranking]:
    for y in [0, 1], [1, 0], [1, 1, 0], [0, 1, 0, 1]:
        yield np.array(y), np.full(len(y), 0.5)
    yield np.array([1, 0, 1, 1, 0, 0, 1]), np.array([0.9, 0.7, 0.7, 0.7, 0.2, 0.9, 0.2])
    yield np.array([1, 1, 0, 1]), np.array([0.6, 0.6, 0.8, 0.1])
    for rows in 12, 300:
        yield data.labels(rng, rows), rng.integers(0, 6, rows) / 5


# Six rows, then one far below them and one far above.
NEAR_Y, NEAR_RANKS = np.array([1, 0, 0, 1, 0, 1, 0, 1]), np.array([5, 0, 4, 1, 2, 3])


def near_ties(gap: float) -> Iterator[Ranking]:
    """With a gap of 0 they are true ties. No grid over the last one's range tells them apart."""
    yield NEAR_Y[:6], 0.5 + gap * NEAR_RANKS
    yield NEAR_Y[:6], gap * 1e-6 * NEAR_RANKS
    yield NEAR_Y, np.append(0.5 + gap * NEAR_RANKS, [-1000, 1000])


def measure(name: str, result: str, card: str) -> Function:
    function = Function(
        getattr(reference, name),
        distinct,
        returns=messages.phrases(result),
        sizes=(4, 5, 8, 11, 17, 40),
        card=card,
        cards={"changes-input": "in-place-update", "wrong-shape": "broadcast-trap"},
    )

    @function.check(messages)
    def by_hand(trial: Trial) -> None:
        for y in [0, 0, 1, 1], [0, 1, 0, 1], [1, 0, 1, 0], [0, 0, 1, 0], [1, 1, 1, 0]:
            trial.compare(function, np.array(y), np.array([0.1, 0.4, 0.35, 0.8]))

    @function.check(messages)
    def ties(trial: Trial) -> None:
        for ranking in tied(trial.rng):
            trial.compare(function, *ranking)

    @function.check(messages)
    def any_scale(trial: Trial) -> None:
        for score in NEAR_RANKS - 9.0, 400.0 * NEAR_RANKS - 1000:
            trial.compare(function, NEAR_Y[:6], score)
        for ranking in *near_ties(1e-6), *near_ties(1e-14):
            trial.compare(function, *ranking)

    @function.symptom(messages.mistake("near-ties-merged"))
    def merges_near_ties(probe: Probe) -> object:
        apart = all(probe.is_right(np.roll(NEAR_Y[:6], k), NEAR_RANKS / 5) for k in range(6))
        merged = any(
            not probe.is_right(*near) and np.isclose(probe(*near), probe.expected(*tie))
            for near, tie in zip(near_ties(1e-14), near_ties(0), strict=True)
        )
        return apart and merged

    def minds_the_order(probe: Probe, y: np.ndarray, score: np.ndarray) -> bool:
        return bool(abs(probe(y, score) - probe(y[::-1], score[::-1])) > 1e-9)

    @function.symptom(messages.mistake("ties"))
    def orders_ties(probe: Probe) -> object:
        rng = np.random.default_rng(0)
        only_then = not any(minds_the_order(probe, *distinct(rng, rows)) for rows in (7, 20))
        return only_then and any(minds_the_order(probe, *r) for r in tied(rng))

    @function.symptom(messages.mistake("worth-of-ties"))
    def miscounts_ties(probe: Probe) -> object:
        rng = np.random.default_rng(0)
        untied = [distinct(rng, rows) for rows in (5, 20, 300)]
        only_then = all(probe.is_right(y, s) and probe.is_right(1 - y, s) for y, s in untied)
        return only_then and not all(probe.is_right(*r) for r in tied(rng))

    @function.wrong(messages.mistake("reversed"))
    def lowest_first(y: np.ndarray, score: np.ndarray) -> float:
        return function.reference(y, -score)

    @function.wrong("ties")
    def in_input_order(y: np.ndarray, score: np.ndarray) -> float:
        return function.reference(y, score.argsort(kind="stable").argsort())

    return function


auc = measure("roc_auc", "auc", "auc-pairs")
ap = measure("average_precision", "average-precision", "ap-not-trapezoid")


@auc.wrong("ties")
def ties_lose(y: np.ndarray, score: np.ndarray) -> float:
    return np.mean(score[y == 1, None] > score[y == 0])


@auc.wrong(messages.mistake("thresholded"))
def at_one_half(y: np.ndarray, score: np.ndarray) -> float:
    return reference.roc_auc(y, score >= 0.5)


@auc.wrong(undivided=PAIR_COUNT, all_pairs=PAIR_COUNT, squared=PAIR_COUNT)
def misdivided(y: np.ndarray, score: np.ndarray, **on: bool) -> float:
    n = len(y)
    divisor = 1 if "undivided" in on else n * (n - 1) if "all_pairs" in on else n * n
    return reference.roc_auc(y, score) * y.sum() * (n - y.sum()) / divisor


def curve(y: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The precision, and the recall gained, at each distinct score from the highest down."""
    passes = score >= np.unique(score)[::-1, None]
    return passes @ y / passes.sum(axis=1), np.diff(passes @ y / y.sum(), prepend=0)


@ap.wrong(from_one=TRAPEZOID, from_zero=TRAPEZOID, from_level=TRAPEZOID, from_first=TRAPEZOID)
def trapezoid(y: np.ndarray, score: np.ndarray, **on: bool) -> float:
    precision, gain = curve(y, score)
    starts = {
        "from_one": 1,
        "from_zero": 0,
        "from_level": precision[0],
        "from_first": -precision[0],
    }
    return gain @ (precision + np.append(starts[next(iter(on))], precision[:-1])) / 2


@ap.wrong(TRAPEZOID)
def trapezoid_between_positives(y: np.ndarray, score: np.ndarray) -> float:
    precision, gain = curve(y, score)
    precision, gain = precision[gain > 0], gain[gain > 0]
    return gain @ (precision + np.append(1, precision[:-1])) / 2


@ap.wrong(messages.mistake("interpolated-ap"))
def envelope(y: np.ndarray, score: np.ndarray) -> float:
    precision, gain = curve(y, score)
    return gain @ np.maximum.accumulate(precision[::-1])[::-1]


@ap.wrong(EVERY_ROW)
def all_precisions(y: np.ndarray, score: np.ndarray) -> float:
    return curve(y, score)[0].mean()


@ap.wrong(EVERY_ROW)
def divided_by_rows(y: np.ndarray, score: np.ndarray) -> float:
    return reference.average_precision(y, score) * y.mean()


@ap.wrong(messages.mistake("undivided"))
def summed(y: np.ndarray, score: np.ndarray) -> float:
    return reference.average_precision(y, score) * y.sum()
