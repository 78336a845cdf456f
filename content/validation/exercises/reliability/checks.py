from functools import partial

import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

Curve = tuple[np.ndarray, np.ndarray]

SIZES = (6, 8, 12, 17, 25, 40)
Y = np.array([0, 0, 1, 1, 0, 1])
PLAIN = Y, np.array([0.1, 0.2, 0.3, 0.7, 0.8, 0.9]), 2
GAP = Y, np.array([0.1, 0.2, 0.6, 0.7, 0.8, 0.9]), 4
# The middle of the range, the median and 0.5 each split these differently.
LOPSIDED = Y, np.array([0.3, 0.55, 0.6, 0.85, 0.9, 0.95]), 2
ZERO = Y, np.array([0, 0.2, 0.3, 0.7, 0.8, 0.9]), 2
ONE = Y, np.array([0.1, 0.2, 0.3, 0.7, 0.8, 1]), 2
HALF = Y, np.array([0.1, 0.2, 0.5, 0.7, 0.8, 0.9]), 2
SCORE = np.array([1.0, 2, 3, 4])
ONE_SWAP, CASCADE = np.array([0, 0.5, 0.25, 1]), np.array([0.5, 0.75, 1, 0])


def forecasts(rng: np.random.Generator, rows: int) -> Arguments:
    """No bin is empty, no value is near an edge, and the last bin holds both labels."""
    bins = int(rng.integers(3, 6))
    bin_of = np.concatenate([[bins - 1], np.arange(bins)[::-1], rng.integers(bins, size=rows)])
    p = ((bin_of[:rows] + rng.uniform(0.1, 0.9, rows)) / bins).round(3)
    y, order = np.concatenate([[0, 1], rng.random(rows - 2) < p[2:]]), rng.permutation(rows)
    return y[order], p[order], bins


def noisy_trend(rng: np.random.Generator, rows: int) -> Arguments:
    """The three highest scores always need two merges, of blocks that differ in size."""
    score = np.cumsum(rng.uniform(0.1, 0.5, rows)) - 2
    y = score + rng.normal(size=rows)
    y[-3:] = abs(y).max() + np.array([3, 4, 0]) + rng.uniform(0, 0.5, 3)
    order = rng.permutation(rows)
    return score[order].round(2), y[order].round(2)


reliability = Function(
    reference.reliability,
    forecasts,
    returns=messages.phrases("observed", "predicted"),
    sizes=SIZES,
    settings=("bins",),
    ready_made=("calibration_curve",),
    card="cv-bin-point",
)
isotonic = Function(
    reference.isotonic,
    noisy_trend,
    returns=messages.phrases("fitted"),
    sizes=SIZES,
    ready_made=("isotonic_regression", "IsotonicRegression"),
    card="cv-pooling",
)


@reliability.check(messages)
def by_hand(trial: Trial) -> None:
    for case in PLAIN, LOPSIDED, (*PLAIN[:2], 1):
        trial.compare(reliability, *case)


@reliability.check(messages)
def empty_bins(trial: Trial) -> None:
    for case in GAP, (Y[:1], np.array([0.3]), 5), (Y[2:4], np.array([0.93, 0.42]), 20):
        trial.compare(reliability, *case)


@reliability.check(messages)
def edges(trial: Trial) -> None:
    for case in ZERO, ONE, HALF:
        trial.compare(reliability, *case)
    trial.compare(reliability, Y, np.array([1, 0.25, 0, 0.75, 0.5, 0.375]), 4)
    trial.compare(reliability, Y[1:3], np.array([0.0, 1]), 4)
    trial.compare(reliability, Y[1:3], np.array([0.499999, 0.500001]), 2)
    trial.compare(reliability, Y[1:3], np.array([0.333333, 0.333334]), 3)


def curve(y: np.ndarray, p: np.ndarray, bin_of: np.ndarray) -> Curve:
    counts = np.bincount(bin_of)
    used = counts > 0
    return np.bincount(bin_of, y)[used] / counts[used], np.bincount(bin_of, p)[used] / counts[used]


@reliability.wrong(centres=messages.mistake("bin-centres"), sums=messages.mistake("not-averaged"))
def flawed_curve(y: np.ndarray, p: np.ndarray, bins: int, **on: bool) -> Curve:
    observed, predicted = reference.reliability(y, p, bins)
    used, counts = np.unique(np.maximum(np.ceil(p * bins), 1), return_counts=True)
    centres = (used - 0.5) / bins
    return observed * (counts if "sums" in on else 1), centres if "centres" in on else predicted


@reliability.symptom(messages.mistake("empty-bins"), edge=True)
def keeps_empty_bins(probe: Probe) -> bool:
    return probe(*GAP)[0].shape == (4,)


@reliability.symptom(messages.mistake("edges-from-data"))
def moves_the_edges(probe: Probe) -> bool:
    """Squeezed into the first bin, the rows are still split in two."""
    y, p, bins = PLAIN
    squeezed = probe(y, 0.1 + p / 4, bins)
    return all(np.size(part) >= 2 for part in squeezed) and any(
        np.allclose(part, [1 / 3, 2 / 3]) or np.allclose(part, [1 / 3, 1 / 2]) for part in squeezed
    )


def misplaces(case: Arguments, probe: Probe) -> bool:
    """The case differs from the plain one in a single value."""
    return probe.is_right(*PLAIN) and bool(probe.error(*case) or not probe.is_right(*case))


for mistake, special in {"loses-zero": ZERO, "loses-one": ONE}.items():
    reliability.symptom(messages.mistake(mistake), edge=True)(partial(misplaces, special))


@reliability.symptom(messages.mistake("upper-bin"), edge=True)
def rounds_up(probe: Probe) -> bool:
    return probe.is_right(*PLAIN) and np.allclose(probe(*HALF)[0], [0, 3 / 4])


@reliability.wrong("empty-bins")
def every_bin(y: np.ndarray, p: np.ndarray, bins: int) -> Curve:
    bin_of = np.searchsorted(np.arange(1, bins) / bins, p)
    counts = np.maximum(np.bincount(bin_of, minlength=bins), 1)
    return np.bincount(bin_of, y, bins) / counts, np.bincount(bin_of, p, bins) / counts


@reliability.wrong("edges-from-data")
def over_the_range(y: np.ndarray, p: np.ndarray, bins: int) -> Curve:
    return curve(y, p, np.searchsorted(np.linspace(p.min(), p.max(), bins + 1)[1:-1], p))


@reliability.wrong("loses-zero")
def without_zero(y: np.ndarray, p: np.ndarray, bins: int) -> Curve:
    return reference.reliability(y[p > 0], p[p > 0], bins)


@reliability.wrong("loses-one")
def without_one(y: np.ndarray, p: np.ndarray, bins: int) -> Curve:
    return reference.reliability(y[p < 1], p[p < 1], bins)


@reliability.wrong("upper-bin")
def edges_go_up(y: np.ndarray, p: np.ndarray, bins: int) -> Curve:
    return curve(y, p, np.minimum(p * bins, bins - 1).astype(int))


@isotonic.check(messages)
def pooling(trial: Trial) -> None:
    for y in ONE_SWAP, CASCADE, np.array([5.0, -1, -3, 2]), SCORE, -SCORE:
        trial.compare(isotonic, SCORE, y)
    trial.compare(isotonic, SCORE[:1], SCORE[:1])
    trial.compare(isotonic, np.arange(14.0), np.append(np.arange(13.0), -80))
    for y in CASCADE / 1024, CASCADE / 1024**2, 1024 + CASCADE / 1024:
        trial.compare(isotonic, SCORE, y)


@isotonic.check(messages)
def unsorted(trial: Trial) -> None:
    for score in np.array([2.0, 3, -1, 4]), np.array([0.5002, 0.5004, 0.5003, 0.5001]):
        trial.compare(isotonic, score, ONE_SWAP)


@isotonic.check(messages)
def integer_labels(trial: Trial) -> None:
    trial.compare(isotonic, GAP[1], Y)


def merged_by_halves(y: np.ndarray) -> np.ndarray:
    means: list[float] = []
    counts: list[int] = []
    for mean in y:
        count = 1
        while means and means[-1] > mean:
            mean, count = (mean + means.pop()) / 2, count + counts.pop()
        means.append(mean)
        counts.append(count)
    return np.repeat(means, counts)


@isotonic.wrong(
    halves=messages.mistake("unweighted"),
    maximum=messages.mistake("running-maximum"),
    as_given=messages.mistake("score-ignored"),
    left=messages.mistake("left-sorted"),
    twice=messages.mistake("sorted-twice"),
    clipped=messages.mistake("clipped"),
)
def flawed_fit(score: np.ndarray, y: np.ndarray, **on: bool) -> np.ndarray:
    order = np.arange(len(y)) if "as_given" in on else np.argsort(score)
    fit = (
        merged_by_halves(y[order])
        if "halves" in on
        else reference.isotonic(np.arange(len(y)), y[order])
    )
    fit = np.maximum.accumulate(y[order]) if "maximum" in on else fit
    fit = fit.clip(0, 1) if "clipped" in on else fit
    return fit if "left" in on else fit[order if "twice" in on else np.argsort(order)]


@isotonic.symptom(messages.mistake("pooled-once"))
def still_falls(probe: Probe) -> bool:
    return probe.is_right(SCORE, ONE_SWAP) and np.diff(probe(SCORE, CASCADE)).min() < -0.01


@isotonic.symptom(messages.mistake("truncated"), edge=True)
def truncates(probe: Probe) -> bool:
    exact, cut = (probe(GAP[1], y) for y in (Y.astype(float), Y))
    return bool((cut == np.trunc(cut)).all() and (cut != exact).any())


@isotonic.wrong("pooled-once")
def one_pass(score: np.ndarray, y: np.ndarray) -> np.ndarray:
    fitted, order = y.astype(float), np.argsort(score)
    for pair in np.column_stack([order[:-1], order[1:]]):
        if fitted[pair[0]] > fitted[pair[1]]:
            fitted[pair] = fitted[pair].mean()
    return fitted


@isotonic.wrong("truncated")
def typed_like_y(score: np.ndarray, y: np.ndarray) -> np.ndarray:
    return reference.isotonic(score, y).astype(y.dtype)
