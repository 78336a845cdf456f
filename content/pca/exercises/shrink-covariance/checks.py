import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import clouds, regression
from . import reference

messages = Messages(__file__)

NEARLY_ROUND = np.array([[6.0, 2], [0, 2], [3, 6], [3, -2]])
SMALL = clouds.MARKS / 1000
# Its mean and variance are whole numbers, so every way to compute a gives exactly 0.
ONE_FEATURE = np.array([[1.0], [7], [7], [9]])


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """Rows whose shrinkage is clear of 0, of the cap, and of 1/2, where reversing hides."""
    while True:
        X = regression.features(rng, rows)
        X = (X + rng.normal(size=(rows, 1))).round(2)
        if 0.03 < reference.ledoit_wolf(X)[1] < 0.45:
            return (X,)


ledoit_wolf = Function(
    reference.ledoit_wolf,
    example,
    returns=messages.phrases("cov", "shrinkage"),
    sizes=regression.SIZES,
    ready_made=("ledoit_wolf", "LedoitWolf", "ledoit_wolf_shrinkage"),
    card="pca-shrunk-eigenvalue",
)


@ledoit_wolf.check(messages)
def by_hand(trial: Trial) -> None:
    for X in clouds.MARKS, clouds.MARKS / 10, clouds.CONSTANT:
        trial.compare(ledoit_wolf, X)


@ledoit_wolf.check(messages)
def wide(trial: Trial) -> None:
    for X in clouds.WIDE[:3], clouds.WIDE:
        trial.compare(ledoit_wolf, X)


@ledoit_wolf.check(messages)
def mostly_noise(trial: Trial) -> None:
    trial.compare(ledoit_wolf, NEARLY_ROUND)


@ledoit_wolf.check(messages)
def daily_returns(trial: Trial) -> None:
    trial.compare(ledoit_wolf, SMALL)


@ledoit_wolf.check(messages)
def one_feature(trial: Trial) -> None:
    trial.compare(ledoit_wolf, ONE_FEATURE)


@ledoit_wolf.symptom(messages.mistake("uncapped"), edge=True)
def overshoots(probe: Probe) -> bool:
    return probe.is_right(clouds.MARKS) and bool(probe(NEARLY_ROUND)[1] > 1.01)


@ledoit_wolf.symptom(messages.mistake("small-units"), edge=True)
def depends_on_the_units(probe: Probe) -> bool:
    return probe.is_right(clouds.MARKS) and not probe.is_right(SMALL)


@ledoit_wolf.wrong("small-units")
def takes_small_for_zero(X: np.ndarray) -> tuple[np.ndarray, float]:
    cov, shrinkage = reference.ledoit_wolf(X)
    return cov, shrinkage if cov.max() > 1e-3 else 0.0


@ledoit_wolf.symptom(messages.mistake("no-pattern"), edge=True)
def divides_by_zero(probe: Probe) -> bool:
    if not probe.is_right(clouds.MARKS):
        return False
    error = probe.error(ONE_FEATURE)
    return isinstance(error, ZeroDivisionError) if error else bool(probe(ONE_FEATURE)[1] != 0)


@ledoit_wolf.symptom(messages.mistake("not-a-matrix"), edge=True)
def loses_the_axes(probe: Probe) -> bool:
    error = probe.error(ONE_FEATURE)
    return probe.is_right(clouds.MARKS) and isinstance(error, ValueError | IndexError)


@ledoit_wolf.wrong("not-a-matrix")
def trace_of_np_cov(X: np.ndarray) -> tuple[np.ndarray, float]:
    np.trace(np.cov(X.T))
    return reference.ledoit_wolf(X)


@ledoit_wolf.symptom(messages.mistake("rows-as-features"))
def covariance_of_rows(probe: Probe) -> bool:
    if probe.error(clouds.MARKS) is None and probe(clouds.MARKS)[0].shape == (2, 2):
        return False
    # Only on a square X does this mistake always get as far as a result.
    X = clouds.WIDE[:, :4].copy()
    total = np.trace(probe(X)[0])
    return any(np.isclose(total, X.var(axis=1, ddof=ddof).sum()) for ddof in (0, 1))


@ledoit_wolf.wrong("rows-as-features")
def transposed(X: np.ndarray) -> tuple[np.ndarray, float]:
    return reference.ledoit_wolf(X.T)


@ledoit_wolf.wrong("uncapped")
def without_a_cap(X: np.ndarray) -> tuple[np.ndarray, float]:
    return flawed(X, uncapped=True)


@ledoit_wolf.wrong("no-pattern")
def full_when_plain(X: np.ndarray) -> tuple[np.ndarray, float]:
    cov, shrinkage = reference.ledoit_wolf(X)
    return cov, shrinkage or 1.0


@ledoit_wolf.wrong(
    by_n_less_one=messages.mistake("sample-divisor"),
    uncentred=messages.mistake("uncentred"),
    across=messages.mistake("centred-across"),
    identity=messages.mistake("unscaled-target"),
    diagonal=messages.mistake("diagonal-target"),
    swapped=messages.mistake("weights-reversed"),
    roots=messages.mistake("norms-not-squared"),
    full=messages.mistake("all-the-way"),
)
def flawed(X: np.ndarray, **on: bool) -> tuple[np.ndarray, float]:
    n, d = X.shape
    rows = X if "uncentred" in on else X - X.mean(axis=int("across" in on), keepdims=True)
    S = rows.T @ rows / (n - ("by_n_less_one" in on))
    plain = np.diag(np.diag(S)) if "diagonal" in on else np.eye(d) * np.trace(S) / d
    plain = np.eye(d) if "identity" in on else plain
    power = 1 if "roots" in on else 2
    a = np.linalg.norm(S - plain) ** power
    misses = [np.linalg.norm(np.outer(x, x) - S) for x in rows]
    ratio = float(np.sum(np.power(misses, power)) / n**2 / a) if a else 0.0
    shrinkage = 1.0 if "full" in on else ratio if "uncapped" in on else min(ratio, 1)
    weight = 1 - shrinkage if "swapped" in on else shrinkage
    return (1 - weight) * S + weight * plain, shrinkage
