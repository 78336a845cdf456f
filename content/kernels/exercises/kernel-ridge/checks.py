import numpy as np

from study.grading.checks import Arguments, Function, Messages, Trial

from . import reference

messages = Messages(__file__)

WIDTH = messages.mistake("width-for-gamma")
FACTOR_N = messages.mistake("factor-n")
CENTRED = messages.mistake("centred")

X, Y = np.array([[0.0], [1]]), np.array([5.0, 3])
NEW = np.array([[0.0], [2], [9]])
PLANE = np.array([[0.0, 0], [1, 2], [2, -1]])
HALVING = float(np.log(2))


def example(rng: np.random.Generator, rows: int) -> Arguments:
    scales = np.array([1, 1.6, 0.5])[: 2 + rows % 2]
    points = (rng.normal(1, 0.8, (2 * rows + 2, len(scales))) * scales).round(2)
    y = rng.normal(3, 2, rows).round(2)
    gamma, lam = round(rng.uniform(0.15, 0.4), 2), round(rng.uniform(0.05, 0.3), 2)
    return points[:rows], y, points[rows:], gamma, lam


def two_sets(rng: np.random.Generator, rows: int) -> Arguments:
    A, _, B, gamma, _ = example(rng, rows)
    return A, B, gamma


rbf = Function(
    reference.rbf,
    two_sets,
    returns=messages.phrases("K"),
    settings=("gamma",),
    ready_made=("rbf_kernel",),
    card="ker-rbf",
)
ridge = Function(
    reference.kernel_ridge,
    example,
    returns=messages.phrases("pred"),
    settings=("gamma", "lam"),
    ready_made=("KernelRidge",),
    card="ker-dual",
)


@rbf.check(messages)
def by_hand(trial: Trial) -> None:
    for A, B in (X, NEW), (X, X), (X[:1], NEW), (NEW, X[:1]), (PLANE, PLANE[::-1].copy()):
        trial.compare(rbf, A, B, HALVING)


@rbf.check(messages)
def wide_and_narrow(trial: Trial) -> None:
    for gamma in 0.001, 3.0, 1000.0:
        trial.compare(rbf, PLANE, PLANE + 0.01, gamma)


@rbf.check(messages)
def other_units(trial: Trial) -> None:
    for unit in 1e-6, 1e6:
        trial.compare(rbf, unit * PLANE, unit * (PLANE[:2] + 0.5), 0.3 / unit**2)


@rbf.wrong(
    root=messages.mistake("not-squared"),
    fourth=messages.mistake("squared-twice"),
    rising=messages.mistake("no-minus"),
    transposed=messages.mistake("transposed"),
    averaged=messages.mistake("averaged"),
)
def flawed_kernel(A: np.ndarray, B: np.ndarray, gamma: float, **on: bool) -> np.ndarray:
    D = ((A[:, None] - B) ** 2).sum(axis=2) / (A.shape[1] if "averaged" in on else 1)
    D = D ** (0.5 if "root" in on else 2 if "fourth" in on else 1)
    K = np.exp(gamma * D if "rising" in on else -gamma * D)
    return np.asarray(K.T if "transposed" in on else K)


@rbf.wrong(
    inverse=WIDTH,
    halved=messages.mistake("halved"),
    squared=messages.mistake("gamma-squared"),
)
def flawed_width(A: np.ndarray, B: np.ndarray, gamma: float, **on: bool) -> np.ndarray:
    rate = gamma ** ((-1 if "inverse" in on else 1) * (2 if "squared" in on else 1))
    return reference.rbf(A, B, rate / 2 if "halved" in on else rate)


@ridge.check(messages)
def two_bumps(trial: Trial) -> None:
    for new in NEW, X, X + 0.5, NEW[:1]:
        trial.compare(ridge, X, Y, new, HALVING, 0.25)
    trial.compare(ridge, X[:1], Y[:1], NEW, HALVING, 0.25)


@ridge.check(messages)
def repeated_rows(trial: Trial) -> None:
    trial.compare(ridge, X[[0, 1, 1]], np.array([5.0, -3, 1]), NEW, HALVING, 0.25)


@ridge.check(messages)
def weak_and_strong(trial: Trial) -> None:
    for lam in 1e-5, 20.0:
        trial.compare(ridge, PLANE, np.array([5.0, -3, 1]), PLANE + 0.5, 0.1, lam)
    # Wide bumps make K nearly singular, so that anything else on its diagonal shows.
    trial.compare(ridge, PLANE, np.array([5.0, -3, 1]), PLANE + 0.5, 3e-4, 1e-9)


@ridge.check(messages)
def large_targets(trial: Trial) -> None:
    trial.compare(ridge, X, 1e9 * Y, NEW, HALVING, 0.25)


@ridge.wrong(
    no_n=FACTOR_N,
    new_n=messages.mistake("wrong-count"),
    everywhere=messages.mistake("not-the-diagonal"),
    centred=CENTRED,
    scaled=messages.mistake("scaled"),
    as_features=messages.mistake("kernel-as-features"),
    fitted=messages.mistake("fitted-values"),
)
def flawed_fit(
    X: np.ndarray, y: np.ndarray, X_new: np.ndarray, gamma: float, lam: float, **on: bool
) -> np.ndarray:
    if "scaled" in on:
        X, X_new = X / X.std(axis=0), X_new / X.std(axis=0)
    K, mean = reference.rbf(X, X, gamma), y.mean() if "centred" in on else 0
    penalty = lam * (1 if "no_n" in on else len(X_new) if "new_n" in on else len(X))
    added = penalty if "everywhere" in on else penalty * np.eye(len(X))
    left = K if "as_features" in on else np.eye(len(X))
    a = np.linalg.solve(left @ K + added, left @ (y - mean))
    return np.asarray(mean + reference.rbf(X if "fitted" in on else X_new, X, gamma) @ a)


@ridge.wrong(messages.mistake("not-solved"))
def weighted_average(
    X: np.ndarray, y: np.ndarray, X_new: np.ndarray, gamma: float, lam: float
) -> np.ndarray:
    K = reference.rbf(X_new, X, gamma)
    return np.asarray(K @ y / K.sum(axis=1))
