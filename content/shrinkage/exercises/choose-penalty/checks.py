import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import regression
from . import reference

messages = Messages(__file__)

LINE, Y = np.array([[0.0], [1], [2], [3]]), np.array([1.0, 3, 2, 6])
PAIR = np.array([[0.0, 8], [1, 6], [2, 4], [3, 0]])


def table(*rows: list[float]) -> tuple[np.ndarray, np.ndarray]:
    """Each row is a penalty, followed by its errors."""
    both = np.array(rows, dtype=float)
    return both[:, 0].copy(), both[:, 1:].copy()


# In these, the best row has mean 4 and a standard error of exactly 1.
PLAIN = table([0.1, 4, 5], [0.2, 3, 5], [0.4, 4.5, 5], [0.8, 5, 5.5])
DESCENDING = PLAIN[0][::-1].copy(), PLAIN[1][::-1].copy()
SHUFFLED = PLAIN[0][[1, 3, 2, 0]], PLAIN[1][[1, 3, 2, 0]]
NOISY_RIVAL = table([0.1, 3, 5], [0.2, 4.5, 4.5], [0.4, 2, 10], [0.8, 9, 9])
ON_THE_LIMIT = table([0.1, 3, 5], [0.2, 4, 6], [0.4, 4.03125, 6.03125])
GAP = table([0.1, 3, 5], [0.2, 5, 7], [0.4, 3.5, 5.5], [0.8, 7, 9])
TIED = table([0.2, 3, 5], [0.1, 2, 6], [0.3, 3.75, 4.25], [0.4, 4, 5.5], [0.8, 5, 6])
FOLDS = np.array([4, 9])


def covarying(rng: np.random.Generator, rows: int) -> Arguments:
    """The strongest covariance is negative, so that it matters to take its size."""
    X, y = regression.xy(rng, rows)
    covariances = np.cov(X.T, y)[-1, :-1]
    return X, y if -covariances.min() > covariances.max() else -y


def fold_errors(rng: np.random.Generator, folds: int) -> Arguments:
    """Not rounded, so that no mean ties with another or with the limit."""
    lams = rng.permutation(np.geomspace(0.05, 1.6, 6) * rng.uniform(0.8, 1.2, 6)).round(3)
    return lams, rng.uniform(1, 3, (6, folds)) + 0.5 * lams[:, None]


def ladder(folds: int, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The penalty 10 is best, and 10 + step is worse by abs(step) standard errors."""
    best = 20 + 3.0 * np.arange(folds) ** 2
    return 10 + steps, best + abs(steps)[:, None] * best.std(ddof=1) / np.sqrt(folds)


largest = Function(
    reference.lam_max,
    covarying,
    returns=messages.phrases("lam"),
    sizes=regression.SIZES,
    mean=True,
    ready_made=("lasso_path", "LassoCV"),
    card="shr-lam-max",
)
rule = Function(
    reference.one_se,
    fold_errors,
    returns=messages.phrases("lam"),
    sizes=(2, 3, 4, 5, 7, 10),
    card="shr-one-se",
)


@largest.check(messages)
def by_hand(trial: Trial) -> None:
    for X in LINE, PAIR, -PAIR[:, ::-1] / 100:
        trial.compare(largest, X, Y)


@largest.check(messages)
def constant_or_wide(trial: Trial) -> None:
    trial.compare(largest, LINE * [0, 1] + 1, Y)
    trial.compare(largest, PAIR, np.full(4, 2.0))
    trial.compare(largest, PAIR.T.copy(), Y[:2])


@largest.wrong(
    uncentred=messages.mistake("not-centred"),
    signed=messages.mistake("signed"),
    rescaled=messages.mistake("rescaled"),
    summed=messages.mistake("summed-loss"),
)
def flawed_start(X: np.ndarray, y: np.ndarray, **on: bool) -> float:
    products = X.T @ (y if "uncentred" in on else y - y.mean())
    products /= (X.std(axis=0) if "rescaled" in on else 1) * (1 if "summed" in on else len(y))
    return float(np.max(products if "signed" in on else abs(products)))


@rule.check(messages)
def small_tables(trial: Trial) -> None:
    for case in PLAIN, NOISY_RIVAL, table([0.5, 3, 5]), table([0.1, 2, 2], [0.2, 3, 3]):
        trial.compare(rule, *case)
    trial.compare(rule, *table([0.1, 1, 5, 5, 5], [0.2, 4, 4, 4, 12]))
    for folds in 3, 5:
        trial.compare(rule, *ladder(folds, np.array([-0.5, 0, 0.98, 1.02])))


@rule.check(messages)
def any_order(trial: Trial) -> None:
    for case in DESCENDING, SHUFFLED, GAP:
        trial.compare(rule, *case)


@rule.check(messages)
def ties(trial: Trial) -> None:
    for case in ON_THE_LIMIT, TIED:
        trial.compare(rule, *case)


def reach(probe: Probe) -> np.ndarray:
    """How many standard errors from the best the choice lies, for each of FOLDS.

    Many mistakes pick the same row of a short table. A fine ladder tells them apart.
    """
    steps = np.sort(np.append(np.arange(-3.19, 3.2, 0.02), 0))
    return np.array([probe(*ladder(folds, steps)) for folds in FOLDS]) - 10


def reaches(probe: Probe, *margins: float | np.ndarray) -> bool:
    found = abs(reach(probe))
    return any(np.allclose(found, margin, rtol=0, atol=0.021) for margin in margins)


@rule.symptom(messages.mistake("deviation"))
def no_root_of_folds(probe: Probe) -> bool:
    return reaches(probe, np.sqrt(FOLDS), np.sqrt(FOLDS - 1))


@rule.symptom(messages.mistake("population-deviation"))
def ddof_zero(probe: Probe) -> bool:
    return reaches(probe, np.sqrt(1 - 1 / FOLDS), np.sqrt(FOLDS - 1))


@rule.symptom(messages.mistake("lowest-mean"))
def no_margin(probe: Probe) -> bool:
    return reaches(probe, 0)


@rule.symptom(messages.mistake("smallest"))
def weakest(probe: Probe) -> bool:
    found = reach(probe)
    return bool(np.all((found > -3.1) & (found < -0.1)))


@rule.symptom(messages.mistake("index"))
def position(probe: Probe) -> bool:
    return bool(probe(*PLAIN) == 2 and probe(*NOISY_RIVAL) == 1)


@rule.symptom(messages.mistake("assumes-order"))
def depends_on_order(probe: Probe) -> bool:
    right = [probe.is_right(*case) for case in (PLAIN, DESCENDING, SHUFFLED)]
    return any(right[:2]) and not all(right)


@rule.symptom(messages.mistake("own-standard-error"), edge=True)
def favours_noise(probe: Probe) -> bool:
    return reaches(probe, 1) and bool(probe(*NOISY_RIVAL) == 0.4)


@rule.symptom(messages.mistake("stops-at-gap"))
def stops_early(probe: Probe) -> bool:
    return reaches(probe, 1) and probe.is_right(*PLAIN) and bool(probe(*GAP) == 0.1)


@rule.symptom(messages.mistake("strict"), edge=True)
def below_the_limit(probe: Probe) -> bool:
    return reaches(probe, 1) and bool(probe(*ON_THE_LIMIT) == 0.1)


@rule.wrong("deviation")
def within_a_deviation(lams: np.ndarray, errors: np.ndarray) -> float:
    means = errors.mean(axis=1)
    return float(lams[means <= means.min() + errors[means.argmin()].std(ddof=1)].max())


@rule.wrong("smallest")
def smallest(lams: np.ndarray, errors: np.ndarray) -> float:
    return -reference.one_se(-lams, errors)
