import numpy as np

from study.grading.checks import Function, Messages, Probe, Trial

from ....shared import regression
from . import reference

messages = Messages(__file__)

OWN_INTERCEPT = messages.mistake("own-intercept")

Y = np.array([1.0, 2, 6])
LINE = regression.with_ones([0, 1, 2])
TWICE = LINE[:, [0, 1, 1]]
DOUBLED = TWICE * [1, 1, 2]
NO_ONES = np.array([[2.0, 1], [1, 3], [4, -1]])

ols = Function(
    reference.ols,
    regression.zy,
    returns=messages.phrases("theta"),
    sizes=regression.SIZES,
    ready_made=("OLS", "LinearRegression"),
    card="ls-normal-equations",
)


@ols.check(messages)
def by_hand(trial: Trial) -> None:
    for Z in LINE, LINE[:, :1], LINE * [1, 1e-3]:
        trial.compare(ols, Z, Y)
    trial.compare(ols, LINE[1:], Y[1:])


@ols.check(messages)
def no_intercept(trial: Trial) -> None:
    for Z in NO_ONES[:, :1], NO_ONES:
        trial.compare(ols, Z, Y)


# Small whole numbers, so that every method sees the dependence through its own rounding.
@ols.check(messages)
def dependent_columns(trial: Trial) -> None:
    two_groups = regression.with_ones([[1, 0], [1, 0], [0, 1]])
    for Z in TWICE, DOUBLED, two_groups, TWICE * [1, 0, 1]:
        trial.compare(ols, Z, Y)
    trial.compare(ols, TWICE[[0, 1, 2, 0]], np.append(Y, 0))


@ols.check(messages)
def few_rows(trial: Trial) -> None:
    trial.compare(ols, np.array([[1.0, 2]]), np.array([5.0]))
    trial.compare(ols, regression.with_ones([[1, 0], [0, 2]]), np.array([3.0, -1]))
    trial.compare(ols, np.array([[1.0, 2, 2], [1, 2, 2]]), np.array([6.0, 12]))


@ols.symptom(OWN_INTERCEPT)
def one_too_many(probe: Probe) -> bool:
    return probe(NO_ONES[:, :1], Y).size == 2 and probe(NO_ONES, Y).size == 3


@ols.symptom(messages.mistake("assumes-ones"), edge=True)
def needs_a_column_of_ones(probe: Probe) -> bool:
    return (
        probe.is_right(LINE, Y) and abs(probe(NO_ONES, Y) - probe.expected(NO_ONES, Y)).max() > 0.01
    )


@ols.symptom(messages.mistake("inverted"), edge=True)
def breaks_on_dependent_columns(probe: Probe) -> bool:
    return probe.is_right(LINE, Y) and any(
        isinstance(probe.error(Z, Y), np.linalg.LinAlgError) or not abs(probe(Z, Y)).max() < 1e6
        for Z in (TWICE, DOUBLED, TWICE * [1, 0, 1])
    )


@ols.symptom(messages.mistake("not-shortest"), edge=True)
def fits_but_is_longer(probe: Probe) -> object:
    for Z in TWICE, DOUBLED, regression.with_ones(np.eye(3)):
        theta, best = probe(Z, Y), probe.expected(Z, Y)
        if np.allclose(Z @ theta, Z @ best) and 1.001 < (theta @ theta) / (best @ best) < 1e3:
            return {"yours": float(theta @ theta), "least": float(best @ best)}
    return False


@ols.symptom(messages.mistake("hidden-penalty"), edge=True)
def shrinks_a_small_column(probe: Probe) -> bool:
    small = 1e-5 * NO_ONES[:, :1]
    return probe.is_right(1e9 * small, Y) and 0 < probe(small, small[:, 0]) < 1 - 1e-6


@ols.wrong(OWN_INTERCEPT)
def centred(Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    return reference.ols(Z - Z.mean(axis=0), y - y.mean())


@ols.wrong(messages.mistake("one-at-a-time"))
def column_by_column(Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    return Z.T @ y / (Z**2).sum(axis=0)


@ols.wrong(messages.mistake("fitted-values"))
def projection(Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    return Z @ reference.ols(Z, y)


@ols.wrong("inverted")
def textbook(Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.linalg.inv(Z.T @ Z) @ Z.T @ y
