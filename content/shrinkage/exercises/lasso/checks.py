import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import regression
from . import reference

messages = Messages(__file__)

HARD = messages.mistake("hard-threshold")
UNIT_VARIANCE = messages.mistake("unit-variance")
SWEEP_COUNT = messages.mistake("sweep-count")

LINE, LINE_Y = np.array([[0.0], [1], [2], [3]]), np.array([1.0, 3, 2, 6])
PAIR, Y = np.array([[-1.0, -2], [-1, 0], [1, 0], [1, 2]]), np.array([0.0, 2, 2, 8])
# Close columns, on which the slopes take many sweeps to settle.
CLOSE = np.array([[0.0, 0], [1, 2], [2, 2], [3, 4]])
# The first column has no covariance with Y, and enters only after the second has.
LATE = np.array([[0.0, -2], [5, 4], [5, 3], [2, 5]])
# The first slope ends at 0, but not yet. scikit-learn foresees that, and drops it early.
LEAVING = np.array([[1.0, 1], [2, 1], [1, 3], [2, -1]]), np.array([6.0, 1, 6, 0]), 1.0, 2

Fit = tuple[float, np.ndarray]


def values_and_threshold(rng: np.random.Generator, size: int) -> Arguments:
    """Values of both signs, some within the threshold and some beyond it."""
    t = round(rng.uniform(0.4, 0.9), 2)
    shares = np.resize([2, -0.5, -2, 0.5], size) * rng.uniform(0.7, 1.5, size)
    return rng.permutation(t * shares).round(2), t


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """Drawn again until two slopes are in play and still moving, so that each step shows."""
    while True:
        X, y = regression.xy(rng, rows)
        lam, sweeps = round(rng.uniform(0.1, 0.4), 2), int(rng.integers(2, 4))
        w, later = (reference.lasso_cd(X, y, lam, count)[1] for count in (sweeps, sweeps + 1))
        if np.count_nonzero(w) >= 2 and abs(later - w).max() > 0.01:
            return X, y, lam, sweeps


soft = Function(
    reference.soft_threshold,
    values_and_threshold,
    returns=messages.phrases("value"),
    settings=("t",),
    card="shr-soft",
)
lasso = Function(
    reference.lasso_cd,
    example,
    returns=messages.phrases("b", "w"),
    sizes=regression.SIZES,
    settings=("lam", "sweeps"),
    ready_made=("Lasso", "ElasticNet", "lasso_path", "enet_path"),
    card="shr-lasso-slope",
)


@soft.check(messages)
def single_numbers(trial: Trial) -> None:
    for a in 3.0, -3.0, 0.5, -0.5, 1.0, 0.0:
        trial.compare(soft, a, 1.0)


@soft.check(messages)
def arrays(trial: Trial) -> None:
    for t in 1.0, 0.0, 2.5:
        trial.compare(soft, np.array([-3, -1, -0.5, 0, 0.5, 1, 1.0001, 2]), t)


@soft.symptom(messages.mistake("numbers-only"))
def fails_on_arrays(probe: Probe) -> bool:
    return probe.is_right(3.0, 1.0) and probe.error(np.array([3.0, -3]), 1.0) is not None


@soft.wrong(HARD)
def hard(a: np.ndarray, t: float) -> np.ndarray:
    return np.where(np.abs(a) > t, a, 0)


@soft.wrong(messages.mistake("past-zero"))
def never_stops(a: np.ndarray, t: float) -> np.ndarray:
    return a - t * np.sign(a)


@soft.wrong(messages.mistake("negative-values"))
def positive_only(a: np.ndarray, t: float) -> np.ndarray:
    return np.maximum(a - t, 0)


@soft.wrong(messages.mistake("unsigned"))
def unsigned(a: np.ndarray, t: float) -> np.ndarray:
    return np.maximum(np.abs(a) - t, 0)


@lasso.check(messages)
def by_hand(trial: Trial) -> None:
    trial.compare(lasso, LINE, LINE_Y, 0.5, 1)
    for sweeps in 1, 2:
        trial.compare(lasso, PAIR, Y, 1.0, sweeps)
    trial.compare(lasso, PAIR * [3, -0.5] + [1, 2], Y, 0.25, 2)


@lasso.check(messages)
def zeros(trial: Trial) -> None:
    for lam, sweeps in (1.0, 0), (5.0, 2), (0.0, 1):
        trial.compare(lasso, PAIR + 1, Y, lam, sweeps)
    trial.compare(lasso, LATE, Y, 0.25, 3)
    trial.compare(lasso, *LEAVING)


@lasso.check(messages)
def many_sweeps(trial: Trial) -> None:
    for sweeps in 10, 150:
        trial.compare(lasso, CLOSE, LINE_Y, 0.02, sweeps)


@lasso.symptom(messages.mistake("whole-numbers"))
def integer_slopes(probe: Probe) -> bool:
    """The right slopes are 1.2 and 2.6."""
    return [probe(LINE, y, 0.25, 1)[1] for y in (LINE_Y, 2 * LINE_Y)] == [1, 2]


@lasso.symptom(messages.mistake("dropped-early"), edge=True)
def screens_features(probe: Probe) -> bool:
    early = np.allclose(probe(*LEAVING)[1], probe.expected(*LEAVING)[1] * [0, 1])
    return early and probe.is_right(PAIR, -Y, 1.0, 1)


@lasso.wrong(
    summed=messages.mistake("summed-loss"),
    stale=messages.mistake("stale-residuals"),
    unit=UNIT_VARIANCE,
    hard=HARD,
    late=messages.mistake("threshold-after-dividing"),
    whole=messages.mistake("whole-residual"),
    uncentred=messages.mistake("not-centred"),
    mean=messages.mistake("intercept-not-restored"),
)
def flawed(X: np.ndarray, y: np.ndarray, lam: float, sweeps: int, **on: bool) -> Fit:
    n, k = X.shape
    Xc, yc = (X, y) if "uncentred" in on else (X - X.mean(axis=0), y - y.mean())
    shrink = hard if "hard" in on else reference.soft_threshold
    t, w = lam / n if "summed" in on else lam, np.zeros(k)
    covariances, with_target = Xc.T @ Xc / n, Xc.T @ yc / n
    for _ in range(sweeps):
        seen = w.copy() if "stale" in on else w
        for j, row in enumerate(covariances):
            c = with_target[j] - row @ seen + (0 if "whole" in on else row[j] * seen[j])
            v = 1 if "unit" in on else row[j]
            w[j] = shrink(c / v, t) if "late" in on else shrink(c, t) / v
    return np.mean(y if "mean" in on else y - X @ w), w


@lasso.wrong(UNIT_VARIANCE)
def steps_of_one(X: np.ndarray, y: np.ndarray, lam: float, sweeps: int) -> Fit:
    Xc, w = X - X.mean(axis=0), np.zeros(X.shape[1])
    for j in list(range(len(w))) * sweeps:
        w[j] = reference.soft_threshold(w[j] + np.mean(Xc[:, j] * (y - Xc @ w)), lam)
    return np.mean(y - X @ w), w


@lasso.wrong(fewer=SWEEP_COUNT, more=SWEEP_COUNT, rescaled=messages.mistake("rescaled"))
def another_problem(X: np.ndarray, y: np.ndarray, lam: float, sweeps: int, **on: bool) -> Fit:
    scale = X.std(axis=0) if "rescaled" in on else 1
    b, w = reference.lasso_cd(X / scale, y, lam, sweeps + ("more" in on) - ("fewer" in on))
    return b, w / scale
