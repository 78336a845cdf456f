import numpy as np

from study.grading.checks import Arguments, Function, Messages, Trial

from . import reference

messages = Messages(__file__)

DIVISOR = messages.mistake("pooled-divisor")
NO_MIDPOINT = messages.mistake("no-midpoint")

Y = np.array([0, 0, 0, 0, 1, 1])
ONE_FEATURE = np.array([[0.0], [0], [2], [2], [4], [6]])
TWO_FEATURES = np.array([[0.0, 1], [0, 2], [2, 2], [2, 3], [3, 0], [7, 4]])


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """Classes of unequal size and spread, with correlated features far from dependent."""
    k = 2 + rows % 2
    y = rng.permutation(np.arange(rows) < rows // 3).astype(int)
    while True:
        noise = (rng.normal(size=(rows, k)) + rng.normal(size=(rows, 1))) * (1 + y[:, None])
        X = (noise + np.outer(y, rng.uniform(1, 3, k)) + rng.uniform(1, 3, k)).round(2)
        if np.linalg.cond(scatters(X, y).sum(axis=0)) < 100:
            return X, y


def scatters(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    centred = [X[y == label] - X[y == label].mean(axis=0) for label in (0, 1)]
    return np.array([rows.T @ rows for rows in centred])


lda = Function(
    reference.lda,
    example,
    returns=messages.phrases("b", "w"),
    sizes=(9, 10, 13, 17, 24, 40),
    ready_made=("LinearDiscriminantAnalysis",),
    card="mix-lda-weights",
)


@lda.check(messages)
def by_hand(trial: Trial) -> None:
    trial.compare(lda, ONE_FEATURE, Y)
    trial.compare(lda, TWO_FEATURES, Y)


@lda.check(messages)
def either_class_larger(trial: Trial) -> None:
    for y in 1 - Y, np.array([1, 0, 1, 0, 1, 0]):
        trial.compare(lda, TWO_FEATURES, y)


@lda.check(messages)
def other_units(trial: Trial) -> None:
    for units in [0.01, -1], [0.001, 2], [1e-7, 1e-7], [1e7, 1e7]:
        trial.compare(lda, TWO_FEATURES * units, Y)


@lda.check(messages)
def far_apart(trial: Trial) -> None:
    trial.compare(lda, TWO_FEATURES + 100 * Y[:, None], Y)


@lda.check(messages)
def rare_class(trial: Trial) -> None:
    X, y = np.random.default_rng(0).normal(size=(250, 5)).round(2), np.arange(250) < 2
    for labels in y, ~y:
        trial.compare(lda, X, labels.astype(int))


@lda.wrong(
    total=messages.mistake("total-covariance"),
    unbiased=DIVISOR,
    averaged=messages.mistake("classes-averaged"),
    diagonal=messages.mistake("diagonal-only"),
    no_prior=messages.mistake("no-prior"),
    flipped=messages.mistake("prior-flipped"),
    overall=NO_MIDPOINT,
    swapped=messages.mistake("means-swapped"),
)
def flawed(X: np.ndarray, y: np.ndarray, **on: bool) -> tuple[float, np.ndarray]:
    counts, lost = np.bincount(y), "unbiased" in on
    if "total" in on:
        cov = np.atleast_2d(np.cov(X.T, ddof=int(lost)))
    elif "averaged" in on:
        cov = np.mean(scatters(X, y) / (counts - lost)[:, None, None], axis=0)
    else:
        cov = scatters(X, y).sum(axis=0) / (len(X) - 2 * lost)
    b, w = line(X, y, np.diag(np.diag(cov)) if "diagonal" in on else cov)
    if "swapped" in on:
        b, w = 2 * prior_log_odds(y) - b, -w
    if "overall" in on:
        b = prior_log_odds(y) - X.mean(axis=0) @ w
    return b - prior_log_odds(y) * (1 if "no_prior" in on else 2 * ("flipped" in on)), w


def prior_log_odds(y: np.ndarray) -> float:
    return float(np.log(y.sum() / (1 - y).sum()))


def line(X: np.ndarray, y: np.ndarray, cov: np.ndarray) -> tuple[float, np.ndarray]:
    first, second = X[y == 0].mean(axis=0), X[y == 1].mean(axis=0)
    w = np.linalg.solve(cov, second - first)
    return prior_log_odds(y) - (first + second) @ w / 2, w


@lda.wrong(DIVISOR)
def one_row_fewer(X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    return line(X, y, scatters(X, y).sum(axis=0) / (len(X) - 1))


@lda.wrong(DIVISOR)
def one_fewer_in_each_class(X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    counts = np.bincount(y)
    return line(X, y, np.tensordot(counts / (counts - 1), scatters(X, y), 1) / len(X))


@lda.wrong(DIVISOR)
def not_divided(X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    return line(X, y, scatters(X, y).sum(axis=0))


@lda.wrong(NO_MIDPOINT)
def prior_alone(X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    return prior_log_odds(y), reference.lda(X, y)[1]


@lda.wrong(NO_MIDPOINT)
def not_halved(X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    b, w = reference.lda(X, y)
    return 2 * b - prior_log_odds(y), w
