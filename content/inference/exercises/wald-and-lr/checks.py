import numpy as np
from scipy import special

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import regression
from . import reference

messages = Messages(__file__)

WEIGHTS = messages.mistake("wrong-weights")
DEGREES = messages.mistake("wrong-df")

FOUR_ROWS = regression.with_ones([0, 0, 1, 1])
NO_ONES = np.array([[2.0, 1], [1, 3], [4, -1]])


def a_fit(rng: np.random.Generator, rows: int) -> Arguments:
    Z = regression.with_ones(regression.features(rng, rows))
    theta = rng.uniform(0.2, 1, Z.shape[1]) * rng.choice([-1, 1], Z.shape[1])
    return Z, (theta * rng.uniform(1.5, 3) / abs(Z @ theta).max()).round(3)


def two_losses(rng: np.random.Generator, size: int) -> Arguments:
    n, df, loss_big = 10 * size, 2 + size % 3, round(rng.uniform(0.3, 0.5), 4)
    return round(loss_big + rng.uniform(2, 4) / n, 4), loss_big, n, df


se = Function(
    reference.logistic_se,
    a_fit,
    returns=messages.phrases("se"),
    sizes=regression.SIZES,
    card="inf-covariance",
)
lr = Function(reference.lr_test, two_losses, returns=messages.phrases("stat", "p"), card="inf-lr")


@se.check(messages)
def by_hand(trial: Trial) -> None:
    trial.compare(se, FOUR_ROWS[:, :1], np.zeros(1))
    trial.compare(se, FOUR_ROWS, np.zeros(2))
    trial.compare(se, FOUR_ROWS, np.log([1, 9]))


@se.check(messages)
def unusual_data(trial: Trial) -> None:
    trial.compare(se, NO_ONES, np.array([0.5, -0.25]))
    trial.compare(se, NO_ONES[:2], np.array([0.5, -0.25]))
    for logit in 10.0, -10.0:
        trial.compare(se, FOUR_ROWS, np.array([0, logit]))


@se.symptom(messages.mistake("intercept-left-out"))
def has_only_slopes(probe: Probe) -> bool:
    return bool(probe(np.vander([0.0, 1, 2, 3], 3, True), np.zeros(3)).shape == (2,))


@se.wrong("intercept-left-out")
def slopes_alone(Z: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return reference.logistic_se(Z, theta)[1:]


@se.wrong(
    mean=messages.mistake("mean-hessian"),
    reciprocal=messages.mistake("diagonal-first"),
    uninverted=messages.mistake("no-inverse"),
    variances=messages.mistake("no-root"),
    unweighted=WEIGHTS,
    by_p=WEIGHTS,
    squared=WEIGHTS,
    twice=messages.mistake("n-twice"),
)
def flawed_errors(Z: np.ndarray, theta: np.ndarray, **on: bool) -> np.ndarray:
    p = special.expit(Z @ theta)
    weights = p if "by_p" in on else p * (1 - p)
    weights = weights ** (0 if "unweighted" in on else 2 if "squared" in on else 1)
    information = Z.T @ (weights[:, None] * Z) * len(Z) ** (("twice" in on) - ("mean" in on))
    if "uninverted" in on:
        variances = np.diag(information)
    elif "reciprocal" in on:
        variances = 1 / np.diag(information)
    else:
        variances = np.diag(np.linalg.inv(information))
    return variances if "variances" in on else np.sqrt(variances)


@lr.check(messages)
def two_fits(trial: Trial) -> None:
    for df in 1, 2, 5:
        trial.compare(lr, 0.75, 0.5, 8, df)


@lr.check(messages)
def no_gain_and_a_large_one(trial: Trial) -> None:
    trial.compare(lr, 0.5, 0.5, 20, 1)
    trial.compare(lr, 0.75, 0.5, 40, 1)
    trial.compare(lr, 2.5, 1.25, 1000, 3)


@lr.wrong(
    single=messages.mistake("no-factor-2"),
    means=messages.mistake("mean-losses"),
    lower=messages.mistake("lower-tail"),
    doubled=messages.mistake("two-tails"),
    density=messages.mistake("density"),
    one=DEGREES,
    fewer=DEGREES,
    backwards=messages.mistake("losses-swapped"),
)
def flawed_test(
    loss_small: float, loss_big: float, n: int, df: int, **on: bool
) -> tuple[float, float]:
    stat = (1 if "single" in on else 2) * (1 if "means" in on else n) * (loss_small - loss_big)
    stat = -stat if "backwards" in on else stat
    df = 1 if "one" in on else df - ("fewer" in on)
    p = special.chdtrc(df, max(stat, 0))
    if "density" in on:
        p = np.power(stat / 2, df / 2 - 1) * np.exp(-stat / 2) / (2 * special.gamma(df / 2))
    p = 1 - p if "lower" in on else p
    return stat, float(2 * p if "doubled" in on else p)
