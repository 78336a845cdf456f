import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import clouds, regression
from . import reference

messages = Messages(__file__)

NOT_SQUARED = messages.mistake("not-squared")
# Reversing or negating columns changes the signs that a solver happens to return.
MIRRORED = clouds.WIDE, -clouds.WIDE, clouds.WIDE[:, ::-1], clouds.WIDE * [1, -1, 1, -1, 1]


def example(rng: np.random.Generator, rows: int) -> Arguments:
    X = clouds.cloud(rng, rows)
    return X, X.shape[1] - 1


pca = Function(
    reference.pca,
    example,
    returns=messages.phrases("components", "variances"),
    sizes=regression.SIZES,
    ready_made=("PCA",),
    card="pca-first",
)


@pca.check(messages)
def by_hand(trial: Trial) -> None:
    for X in clouds.MARKS, clouds.MARKS[:, ::-1], clouds.MARKS / 1000:
        trial.compare(pca, X.copy(), 1)
        trial.compare(pca, X.copy(), 2)


@pca.check(messages)
def uncorrelated(trial: Trial) -> None:
    for k in 1, 3:
        trial.compare(pca, clouds.ON_THE_AXES, k)


@pca.check(messages)
def wide(trial: Trial) -> None:
    trial.compare(pca, clouds.WIDE[:2], 1)
    for X in MIRRORED:
        trial.compare(pca, X.copy(), 3)


@pca.check(messages)
def constant_column(trial: Trial) -> None:
    for k in 1, 3:
        trial.compare(pca, clouds.CONSTANT, k)


@pca.symptom(messages.mistake("signs"))
def right_but_for_signs(probe: Probe) -> bool:
    def agreement(X: np.ndarray) -> np.ndarray:
        return np.sum(probe(X, 3)[0] * probe.expected(X, 3)[0], axis=1)

    cosines = np.array([agreement(X.copy()) for X in (*MIRRORED, clouds.CONSTANT)])
    return bool(np.allclose(abs(cosines), 1) and (cosines < 0).any())


@pca.wrong("signs")
def first_entry_positive(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    components, variances = reference.pca(X, k)
    return components * np.sign(components[:, :1]), variances


def eigen(X: np.ndarray, **on: bool) -> tuple[np.ndarray, np.ndarray]:
    """Every direction, as a row, and every variance, with the mistakes that are switched on."""
    rows = X if "uncentred" in on else X - X.mean(axis=0)
    if "standardised" in on:
        rows = rows / X.std(axis=0)
    if "by_sample_deviation" in on:
        rows = rows / X.std(axis=0, ddof=1)
    values, vectors = np.linalg.eigh(rows.T @ rows / (len(X) - ("by_n" not in on)))
    order = slice(None, None, 1 if "ascending" in on else -1)
    return vectors.T[order], values[order]


def signed(directions: np.ndarray) -> np.ndarray:
    return np.array([v * np.sign(v[abs(v).argmax()]) for v in directions])


@pca.wrong(
    uncentred=messages.mistake("uncentred"),
    standardised=messages.mistake("standardised"),
    by_sample_deviation=messages.mistake("standardised"),
    ascending=messages.mistake("smallest-first"),
    by_n=messages.mistake("divided-by-n"),
    not_squared=NOT_SQUARED,
    undivided=messages.mistake("undivided"),
    shares=messages.mistake("shares"),
)
def flawed(X: np.ndarray, k: int, **on: bool) -> tuple[np.ndarray, np.ndarray]:
    directions, values = eigen(X, **on)
    divisor = len(X) - ("by_n" not in on)
    sums = np.sqrt(values * divisor) if "not_squared" in on else values * divisor
    variances = sums / (sums.sum() if "shares" in on else 1 if "undivided" in on else divisor)
    return signed(directions[:k]), variances[:k]


@pca.wrong(NOT_SQUARED)
def standard_deviations(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    components, variances = reference.pca(X, k)
    return components, np.sqrt(variances)


@pca.wrong(messages.mistake("ascending"))
def last_of_eigh(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    components, variances = reference.pca(X, k)
    return components[::-1], variances[::-1]


@pca.symptom(messages.mistake("feature-variances"))
def measures_the_columns(probe: Probe) -> bool:
    return np.allclose(probe(clouds.MARKS, 2)[1], clouds.MARKS.var(axis=0, ddof=1))


@pca.wrong("feature-variances")
def of_the_features(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    return reference.pca(X, k)[0], X.var(axis=0, ddof=1)[:k]


@pca.symptom(messages.mistake("unsorted"))
def keeps_the_solvers_order(probe: Probe) -> bool:
    # The features are uncorrelated, so `eig` returns their variances in the columns' order.
    X = clouds.ON_THE_AXES
    components, variances = probe(X, 3)
    return np.allclose(abs(components), np.eye(3)) and np.allclose(variances, X.var(axis=0, ddof=1))


@pca.wrong("unsorted")
def as_eig_gives(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eig(np.cov(X.T))
    return signed(vectors.real.T[:k]), values.real[:k]


@pca.symptom(messages.mistake("wrong-axis"))
def reads_across(probe: Probe) -> bool:
    X = clouds.WIDE.T.copy()
    sizes, got = abs(eigen(X)[0].T), abs(probe(X, 4)[0])
    return any(np.allclose(got, sizes[::down, ::across]) for down in (1, -1) for across in (1, -1))


@pca.wrong("wrong-axis")
def rows_of_eigh(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    directions, values = eigen(X)
    return signed(directions.T[:k]), values[:k]
