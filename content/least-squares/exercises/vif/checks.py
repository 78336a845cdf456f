import numpy as np

from study.grading.checks import Function, Messages, Probe, Trial

from ....shared import regression
from . import reference

messages = Messages(__file__)

UNFINISHED = messages.mistake("not-a-factor")
ROOT = messages.mistake("root")

EXAMPLE = np.array([[1.0, 1, 1], [2, 3, 0], [3, 2, 0], [4, 4, 1]])

vif = Function(
    reference.vif,
    lambda rng, rows: (regression.features(rng, rows),),
    returns=messages.phrases("factors"),
    sizes=regression.SIZES,
    ready_made=("variance_inflation_factor",),
    card="ls-vif-form",
)


@vif.check(messages)
def by_hand(trial: Trial) -> None:
    for X in EXAMPLE, EXAMPLE[:, :2], EXAMPLE[:, 1:]:
        trial.compare(vif, X)


@vif.check(messages)
def other_units(trial: Trial) -> None:
    trial.compare(vif, EXAMPLE * [10, -1, 0.01] + [5, -20, 0])
    trial.compare(vif, 1e-4 * EXAMPLE)


@vif.check(messages)
def nearly_a_sum(trial: Trial) -> None:
    parts = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1], [0, 0]])
    total = parts.sum(axis=1) + np.array([0, 0, 0, 0, 0.05])
    trial.compare(vif, np.column_stack([parts, total]))


@vif.symptom(messages.mistake("intercept-counted"))
def one_too_many(probe: Probe) -> bool:
    X = EXAMPLE[:, :2]
    return np.allclose(probe(X)[1:], probe.expected(X)) and probe(X).size == 3


@vif.wrong(
    no_intercept=messages.mistake("no-intercept"),
    about_zero=messages.mistake("uncentred"),
    adjusted=messages.mistake("adjusted"),
    unsquared=ROOT,
    root=ROOT,
    r2=UNFINISHED,
    share_left=UNFINISHED,
)
def flawed(X: np.ndarray, **on: bool) -> np.ndarray:
    rows, k = X.shape
    centred = X - X.mean(axis=0)
    fitted = X if "no_intercept" in on else centred
    errors = 1 / np.diag(np.linalg.inv(fitted.T @ fitted))
    left = errors / np.sum((X if "about_zero" in on else centred) ** 2, axis=0)
    left *= (rows - 1) / (rows - k) if "adjusted" in on else 1
    left = 1 - np.sqrt(1 - left) if "unsquared" in on else left
    factors = 1 - left if "r2" in on else left if "share_left" in on else 1 / left
    return np.sqrt(factors) if "root" in on else factors


# Without an intercept, libraries also measure R² about 0: that is one mistake, not two.
@vif.wrong(messages.mistake("no-intercept"))
def through_the_origin(X: np.ndarray) -> np.ndarray:
    return flawed(X, no_intercept=True, about_zero=True)


@vif.wrong(messages.mistake("pairwise"))
def closest_partner(X: np.ndarray) -> np.ndarray:
    squares = np.corrcoef(X.T) ** 2 - np.eye(X.shape[1])
    return 1 / (1 - squares.max(axis=1))


@vif.wrong(messages.mistake("covariance"))
def inverse_covariance(X: np.ndarray) -> np.ndarray:
    return np.diag(np.linalg.inv(np.cov(X.T)))


@vif.wrong(messages.mistake("covariance"))
def inverse_covariance_over_n(X: np.ndarray) -> np.ndarray:
    return np.diag(np.linalg.inv(np.cov(X.T, ddof=0)))
