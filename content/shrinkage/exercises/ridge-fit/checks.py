import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import regression
from . import reference

messages = Messages(__file__)

HALVES = messages.mistake("halves")
LOST_INTERCEPT = messages.mistake("intercept-not-restored")
NOT_CENTRED = messages.mistake("not-centred")

LINE, Y = np.array([[0.0], [1], [2], [3]]), np.array([1.0, 3, 2, 6])
PAIR = np.array([[0.0, 4], [1, 0], [2, 6], [3, 8]])

Fit = tuple[float, np.ndarray]


def example(rng: np.random.Generator, rows: int) -> Arguments:
    return *regression.xy(rng, rows), round(rng.uniform(0.2, 0.8), 2)


ridge = Function(
    reference.ridge_fit,
    example,
    returns=messages.phrases("b", "w"),
    sizes=regression.SIZES,
    settings=("lam",),
    ready_made=("Ridge", "ridge_regression"),
    card="shr-ridge-form",
)


@ridge.check(messages)
def by_hand(trial: Trial) -> None:
    for X in LINE, PAIR:
        trial.compare(ridge, X, Y, 0.5)
    trial.compare(ridge, PAIR, Y - 100, 2.0)


@ridge.check(messages)
def weak_and_strong(trial: Trial) -> None:
    for lam in 0.0, 1e-4, 1000.0:
        trial.compare(ridge, PAIR * [0.1, 1], Y, lam)


@ridge.check(messages)
def dependent_columns(trial: Trial) -> None:
    trial.compare(ridge, LINE * [1, 2], Y, 0.5)
    trial.compare(ridge, LINE * [0, 1] + 1, Y, 0.5)
    trial.compare(ridge, PAIR[:2], Y[:2], 0.5)
    trial.compare(ridge, PAIR.T.copy(), Y[:2], 0.5)


@ridge.symptom(LOST_INTERCEPT)
def intercept_of_zero(probe: Probe) -> bool:
    b, w = probe(PAIR, Y, 0.5)
    return bool(abs(b) < 1e-9) and np.allclose(w, probe.expected(PAIR, Y, 0.5)[1])


@ridge.wrong(
    summed=messages.mistake("summed-loss"),
    doubled=HALVES,
    halved=HALVES,
    penalised=messages.mistake("penalised-intercept"),
    mean=LOST_INTERCEPT,
    uncentred=NOT_CENTRED,
    everywhere=messages.mistake("every-entry"),
)
def flawed(X: np.ndarray, y: np.ndarray, lam: float, **on: bool) -> Fit:
    strength = lam * (1 if "summed" in on else len(y))
    strength *= 2 if "doubled" in on else 0.5 if "halved" in on else 1

    def solve(A: np.ndarray, target: np.ndarray) -> np.ndarray:
        where = 1 if "everywhere" in on else np.eye(A.shape[1])
        return np.linalg.lstsq(A.T @ A + strength * where, A.T @ target)[0]

    if "penalised" in on:
        theta = solve(regression.with_ones(X), y)
        return theta[0], theta[1:]
    w = solve(X if "uncentred" in on else X - X.mean(axis=0), y - y.mean())
    return np.mean(y if "mean" in on else y - X @ w), w


@ridge.wrong(NOT_CENTRED)
def nothing_centred(X: np.ndarray, y: np.ndarray, lam: float) -> Fit:
    w = np.linalg.solve(X.T @ X + len(y) * lam * np.eye(X.shape[1]), X.T @ y)
    return np.mean(y - X @ w), w


@ridge.wrong(messages.mistake("rescaled"))
def standardised(X: np.ndarray, y: np.ndarray, lam: float) -> Fit:
    scale = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    b, w = reference.ridge_fit(X / scale, y, lam)
    return b, w / scale
