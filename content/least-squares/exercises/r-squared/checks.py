import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

OWN_BASELINE = messages.mistake("own-baseline")
ERRORS_CENTRED = messages.mistake("errors-centred")
NOT_SQUARED = messages.mistake("not-squared")

Y, PRED = np.array([1.0, 2, 6]), np.array([2.0, 3, 5])
MEAN, SHARP = np.full(3, 3.0), np.array([1.0, 2, 5])


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """Predictions that beat the baseline in every row, so that R² is well above 0."""
    y = rng.normal(4, 2, rows)
    misses = rng.uniform([[0.2], [1.0]], [[0.8], [2.0]], (2, rows)) * rng.choice([-1, 1], (2, rows))
    return y.round(2), *(y + misses).round(2)


r_squared = Function(
    reference.r_squared, example, returns=messages.phrases("r2"), card="ls-r2-by-hand"
)


@r_squared.check(messages)
def by_hand(trial: Trial) -> None:
    for pred, baseline in (PRED, MEAN), (PRED, np.zeros(3)), (Y, MEAN), (MEAN, MEAN):
        trial.compare(r_squared, Y, pred, baseline)


@r_squared.check(messages)
def worse_than_baseline(trial: Trial) -> None:
    for pred, baseline in (PRED, SHARP), (Y + 100, MEAN):
        trial.compare(r_squared, Y, pred, baseline)


@r_squared.check(messages)
def unusual_targets(trial: Trial) -> None:
    trial.compare(r_squared, Y[:1], PRED[:1], MEAN[:1])
    trial.compare(r_squared, MEAN, PRED, SHARP)
    trial.compare(r_squared, 1e-9 * Y, 1e-9 * PRED, 1e-9 * MEAN)


@r_squared.symptom(messages.mistake("never-negative"), edge=True)
def hides_a_loss(probe: Probe) -> bool:
    return probe.is_right(Y, PRED, MEAN) and probe(Y, Y[::-1] + 1, MEAN) >= 0


@r_squared.symptom(messages.mistake("depends-on-units"), edge=True)
def has_an_epsilon(probe: Probe) -> bool:
    large, small = ([unit * Y, unit * PRED, unit * MEAN] for unit in (1e3, 1e-9))
    return probe.is_right(*large) and not probe.is_right(*small)


@r_squared.wrong(
    about_zero=messages.mistake("uncentred"),
    about_mean=OWN_BASELINE,
    averaged=OWN_BASELINE,
    variances=ERRORS_CENTRED,
    one_variance=ERRORS_CENTRED,
    absolute=NOT_SQUARED,
    roots=NOT_SQUARED,
    swapped=messages.mistake("rivals-swapped"),
    remaining=messages.mistake("share-left"),
)
def flawed(y: np.ndarray, pred: np.ndarray, baseline: np.ndarray, **on: bool) -> float:
    rivals = {"about_zero": 0, "about_mean": y.mean(), "averaged": baseline.mean()}
    errors = np.array([y - pred, y - next((rivals[s] for s in on if s in rivals), baseline)])
    centred = [["variances" in on or "one_variance" in on], ["variances" in on]]
    errors -= errors.mean(axis=1, keepdims=True) * centred
    sums = np.sum(abs(errors) if "absolute" in on else errors**2, axis=1)
    ours, theirs = sums[::-1] if "swapped" in on else sums
    ratio = np.sqrt(ours / theirs) if "roots" in on else ours / theirs
    return ratio if "remaining" in on else 1 - ratio


@r_squared.wrong(messages.mistake("squared-correlation"))
def correlation(y: np.ndarray, pred: np.ndarray, baseline: np.ndarray) -> float:
    return np.corrcoef(y, pred)[0, 1] ** 2


@r_squared.wrong(messages.mistake("explained-share"))
def explained(y: np.ndarray, pred: np.ndarray, baseline: np.ndarray) -> float:
    return np.sum((pred - baseline) ** 2) / np.sum((y - baseline) ** 2)


@r_squared.wrong("never-negative")
def clipped(y: np.ndarray, pred: np.ndarray, baseline: np.ndarray) -> float:
    return max(0, reference.r_squared(y, pred, baseline))
