import numpy as np

from study.grading.checks import Arguments, Function, Messages, Trial

from . import reference

messages = Messages(__file__)

VARIANCES_ONLY = messages.mistake("variances-only")
WRONG_TOTAL = messages.mistake("wrong-total")
THREE = np.array([[4.0, 1.5, -1], [1.5, 1, 0.25], [-1, 0.25, 9]])


def example(rng: np.random.Generator, assets: int) -> Arguments:
    """Assets that share a factor, with a clear short position and no covariance near 0."""
    while True:
        exposures = rng.uniform(0.5, 2.5, assets)
        own = rng.normal(size=(assets, 3 * assets))
        cov = (np.outer(exposures, exposures) + own @ own.T / (6 * assets)).round(2)
        cov = np.triu(cov) + np.triu(cov, 1).T
        values = np.linalg.eigvalsh(cov)
        is_tame = cov.min() > 0.1 and values[-1] < 300 * values[0]
        if is_tame and reference.min_variance(cov).min() < -0.05:
            return (cov,)


min_variance = Function(
    reference.min_variance,
    example,
    returns=messages.phrases("weights"),
    sizes=(2, 3, 4, 5, 6, 8),
    tolerance=1e-6,
    card="pca-weights-form",
)


@min_variance.check(messages)
def by_hand(trial: Trial) -> None:
    for cov in [[1.0, 0], [0, 4]], [[2.0, -1], [-1, 6]], [[3.0]]:
        trial.compare(min_variance, np.array(cov))


@min_variance.check(messages)
def short_positions(trial: Trial) -> None:
    for cov in [[1, 1.5], [1.5, 4]], THREE, [[4, 4.9], [4.9, 6.25]]:
        trial.compare(min_variance, np.array(cov))


@min_variance.check(messages)
def daily_returns(trial: Trial) -> None:
    trial.compare(min_variance, THREE / 10_000)
    # With many assets, a well-conditioned matrix has a tiny determinant.
    trial.compare(min_variance, (1 + np.diag(np.arange(1, 13))) / 10_000)


@min_variance.wrong(
    elementwise=messages.mistake("elementwise-inverse"),
    not_inverted=messages.mistake("no-inverse"),
    variances=VARIANCES_ONLY,
    deviations=VARIANCES_ONLY,
    long_only=messages.mistake("no-shorts"),
    by_sizes=messages.mistake("absolute-sum"),
    by_length=WRONG_TOTAL,
    unscaled=WRONG_TOTAL,
)
def flawed(cov: np.ndarray, **on: bool) -> np.ndarray:
    inverse = 1 / cov if "elementwise" in on else np.linalg.inv(cov)
    v = (cov if "not_inverted" in on else inverse).sum(axis=1)
    if "variances" in on or "deviations" in on:
        v = np.diag(cov) ** (-1 if "variances" in on else -0.5)
    v = v.clip(0) if "long_only" in on else v
    totals = {"by_sizes": abs(v).sum(), "by_length": np.linalg.norm(v), "unscaled": 1}
    return v / next((totals[switch] for switch in on if switch in totals), v.sum())


@min_variance.wrong(messages.mistake("no-shorts"))
def sizes_only(cov: np.ndarray) -> np.ndarray:
    sizes = abs(reference.min_variance(cov))
    return sizes / sizes.sum()


@min_variance.wrong(messages.mistake("last-component"))
def least_eigenvector(cov: np.ndarray) -> np.ndarray:
    v = np.linalg.eigh(cov)[1][:, 0]
    return v / v.sum()
