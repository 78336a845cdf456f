import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

Mixture = tuple[np.ndarray, np.ndarray, np.ndarray]

messages = Messages(__file__)

X = np.array([[0.0], [0], [2], [2], [4], [6]])
HALVES, ONES = np.array([0.5, 0.5]), np.ones((2, 1, 1))
PLAIN = X, HALVES, np.array([[2.0], [4]]), ONES, 0.0
FAR = [(np.vstack([X, rows]), *PLAIN[1:]) for rows in ([[80.0]], [[-3e4], [5e4]])]
PLANE = np.array([[0.0, 1], [0, 2], [2, 2], [2, 3], [3, 0], [7, 4]])
TILTED = np.array([[[2.0, 1], [1, 3]], [[4, -1], [-1, 1]]])


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """Three overlapping components, of unequal weight, size and tilt."""
    k = 2 + 2 * (rows % 2)
    X = (rng.normal(2, 1.5, (rows, k)) + rng.normal(size=(rows, 1))).round(2)
    roots = rng.normal(0, 0.6, (3, k, k)).round(1)
    covs = roots @ roots.transpose(0, 2, 1) + np.multiply.outer([1, 2, 3], np.eye(k))
    means = (X[:3] + rng.normal(0, 0.3, (3, k))).round(2)
    return X, rng.permutation([0.2, 0.3, 0.5]), means, covs, float(rng.choice([0.2, 0.3, 0.4]))


step = Function(
    reference.em_step,
    example,
    returns=messages.phrases("weights", "means", "covs"),
    sizes=(8, 9, 12, 17, 24),
    ready_made=("GaussianMixture",),
    card="mix-m-mean",
)


@step.check(messages)
def by_hand(trial: Trial) -> None:
    trial.compare(step, *PLAIN)
    trial.compare(step, X, np.ones(1), X[:1], ONES[:1], 0.5)


@step.check(messages)
def full_covariances(trial: Trial) -> None:
    for reg in 0.0, 0.5:
        trial.compare(step, PLANE, np.array([0.75, 0.25]), PLANE[[4, 1]], TILTED, reg)


@step.check(messages)
def other_units(trial: Trial) -> None:
    for units in [1e-7, 1e-7], [1e7, 1e7], [0.001, 2]:
        rows, covs = PLANE * units, TILTED * np.outer(units, units)
        trial.compare(step, rows, np.array([0.75, 0.25]), rows[[4, 1]], covs, 0.0)


@step.check(messages)
def tiny_weight(trial: Trial) -> None:
    rows, weights = np.array([[0.0], [2], [7], [7.5], [8], [9]]), np.array([1 - 1e-12, 1e-12])
    trial.compare(step, rows, weights, np.array([[0.0], [8]]), ONES, 0.1)


@step.check(messages)
def single_row(trial: Trial) -> None:
    trial.compare(step, X, HALVES, np.array([[2.0], [6]]), np.array([[[4]], [[0.01]]]), 0.1)


@step.check(messages)
def far_away(trial: Trial) -> None:
    for case in FAR:
        trial.compare(step, *case)
    # Equally far from both components, so it is shared in proportion to their weights.
    rows, means = np.vstack([PLANE, [[2, 70]]]), np.array([[1.0, 2], [3, 2]])
    trial.compare(step, rows, np.array([0.75, 0.25]), means, np.array([np.eye(2)] * 2), 0.1)


@step.symptom(messages.mistake("underflow"), edge=True)
def leaves_the_logs(probe: Probe) -> bool:
    nearly = np.allclose(probe(*PLAIN)[1], probe.expected(*PLAIN)[1], atol=1e-3)
    return nearly and any(
        probe.error(*case) is not None
        or not np.allclose(probe(*case)[1], probe.expected(*case)[1], atol=1e-3)
        for case in FAR
    )


def scores(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """Log weight plus log density, with a row for each component."""
    centred = X - means[:, None]
    distances = np.sum(centred @ np.linalg.inv(covs) * centred, axis=2)
    return (np.log(weights) - np.linalg.slogdet(2 * np.pi * covs)[1] / 2)[:, None] - distances / 2


def normalised(logs: np.ndarray, axis: int = 0) -> np.ndarray:
    return np.exp(logs - np.logaddexp.reduce(logs, axis=axis, keepdims=True))


def refit(X: np.ndarray, shares: np.ndarray, reg: float) -> Mixture:
    counts = shares.sum(axis=1)
    means = shares @ X / counts[:, None]
    centred = X - means[:, None]
    covs = (shares[:, None] * centred.transpose(0, 2, 1)) @ centred / counts[:, None, None]
    return counts / len(X), means, covs + reg * np.eye(X.shape[1])


@step.wrong(
    old=messages.mistake("old-means"),
    by_n=messages.mistake("divided-by-n"),
    no_reg=messages.mistake("collapse"),
    everywhere=messages.mistake("reg-everywhere"),
    unweighted=messages.mistake("no-weights"),
    no_volume=messages.mistake("no-determinant"),
    axis=messages.mistake("wrong-axis"),
)
def flawed(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray, reg: float, **on: bool
) -> Mixture:
    if "no_volume" in on:
        weights = weights * np.sqrt(np.linalg.det(covs))
    logs = scores(X, weights, means, covs)
    if "unweighted" in on:
        logs = scores(X, np.ones(len(weights)), means, covs)
    weights, new_means, covs = refit(X, normalised(logs, int("axis" in on)), 0)
    if "old" in on:
        covs += (new_means - means)[:, :, None] * (new_means - means)[:, None]
    if "by_n" in on:
        covs *= weights[:, None, None]
    if "no_reg" not in on:
        covs += reg if "everywhere" in on else reg * np.eye(X.shape[1])
    return weights, new_means, covs


@step.wrong(messages.mistake("reg-too-early"))
def reg_before_dividing(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray, reg: float
) -> Mixture:
    weights, means, covs = reference.em_step(X, weights, means, covs, 0)
    return weights, means, covs + np.multiply.outer(reg / weights / len(X), np.eye(X.shape[1]))


@step.wrong(messages.mistake("reg-in-e-step"))
def reg_twice(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray, reg: float
) -> Mixture:
    return reference.em_step(X, weights, means, covs + reg * np.eye(X.shape[1]), reg)


@step.wrong(messages.mistake("hard-assignment"))
def winner_takes_all(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray, reg: float
) -> Mixture:
    winners = scores(X, weights, means, covs).argmax(axis=0)
    return refit(X, np.eye(len(weights))[:, winners], reg)


@step.wrong("underflow")
def through_densities(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray, reg: float
) -> Mixture:
    joint = np.exp(scores(X, weights, means, covs))
    return refit(X, joint / joint.sum(axis=0), reg)
