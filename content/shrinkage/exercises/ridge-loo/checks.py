import numpy as np

from study.grading.checks import Arguments, Function, Messages, Trial

from ....shared import regression
from . import reference

messages = Messages(__file__)

LINE, Y = np.array([[0.0], [1], [2], [3]]), np.array([1.0, 3, 2, 6])
PAIR = np.array([[0.0, 4], [1, 0], [2, 6], [3, 8]])
LAMS = np.array([0.5, 4, 0.125])


def example(rng: np.random.Generator, rows: int) -> Arguments:
    return *regression.xy(rng, rows), (LAMS * rng.uniform(0.7, 1.3, 3)).round(2)


loo = Function(
    reference.ridge_loo_mse,
    example,
    returns=messages.phrases("errors"),
    sizes=regression.SIZES,
    mean=True,
    ready_made=("RidgeCV",),
    card="shr-ridge-leverage",
)


@loo.check(messages)
def by_hand(trial: Trial) -> None:
    trial.compare(loo, LINE, Y, np.array([0.5]))
    trial.compare(loo, PAIR, Y, LAMS)


@loo.check(messages)
def weak_and_strong(trial: Trial) -> None:
    trial.compare(loo, LINE**4, Y, np.array([1e6, 0.01, 0.01]))
    # The far row's 1 - h is 4e-4, so a floor under it shows. Much less, and rounding would fail
    # sound solutions that work with the n by n matrix of inner products.
    trial.compare(loo, np.array([[0.0], [1], [2], [100]]), Y, np.array([0.5]))


@loo.check(messages)
def dependent_columns(trial: Trial) -> None:
    for X in LINE * [1, 2], LINE * [0, 1] + 1:
        trial.compare(loo, X, Y, LAMS)
    trial.compare(loo, np.hstack([PAIR, PAIR % 3])[1:], Y[1:], LAMS)


def hat_matrix(X: np.ndarray, strength: float, penalised: bool = False) -> np.ndarray:
    Z = regression.with_ones(X)
    penalty = strength * np.diag([penalised] + [True] * X.shape[1])
    return Z @ np.linalg.lstsq(Z.T @ Z + penalty, Z.T)[0]


@loo.wrong(
    unpenalised=messages.mistake("least-squares-leverages"),
    no_mean=messages.mistake("intercept-left-out"),
    training=messages.mistake("training-error"),
    summed=messages.mistake("summed-loss"),
    fewer=messages.mistake("penalty-shrinks"),
    penalised=messages.mistake("penalised-intercept"),
    once=messages.mistake("divided-once"),
    ordered=messages.mistake("sorted"),
)
def flawed(X: np.ndarray, y: np.ndarray, lams: np.ndarray, **on: bool) -> np.ndarray:
    rows = 1 if "summed" in on else len(y) - ("fewer" in on)
    power = 0 if "training" in on else 1 if "once" in on else 2
    errors = []
    for lam in np.sort(lams) if "ordered" in on else lams:
        P = hat_matrix(X, rows * lam, "penalised" in on)
        h = np.diag(hat_matrix(X, 0) if "unpenalised" in on else P) - ("no_mean" in on) / len(y)
        errors.append(np.mean((y - P @ y) ** 2 / (1 - h) ** power))
    return np.array(errors)


@loo.wrong(messages.mistake("root"))
def root_mean_square(X: np.ndarray, y: np.ndarray, lams: np.ndarray) -> np.ndarray:
    return np.sqrt(reference.ridge_loo_mse(X, y, lams))
