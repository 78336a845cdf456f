import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

X = np.array([[1.0], [2], [4], [7], [9]])
Y = np.array([0, 1, 0, 1, 1])
NEW = np.array([[3.5], [7.5]])
ITSELF = X, Y, X, 1


def tied() -> list[Arguments]:
    """Every set of points has mean 0, so that a solution which centres them rounds nothing."""
    pair, origin = np.array([[1.0], [-1]]), np.zeros((1, 1))
    cases: list[Arguments] = [
        (points, np.array(labels), origin, 1)
        for points in (pair, -pair)
        for labels in ([1, 0], [0, 1])
    ]
    rng = np.random.default_rng(0)
    new = np.array([[0.0, 0], [1, 0], [-1, 0], [1, 2], [-1, -2]])
    # Some unstable sorts keep the order of ties in short arrays.
    for half in 4, 30:
        points = rng.integers(-2, 3, (half, 2)).astype(float)
        points, labels = rng.permutation(np.vstack([points, -points])), rng.integers(0, 2, 2 * half)
        cases += [(points, labels, new, k) for k in (1, 2, 3, 5, 7)]
    return cases


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """Drawn again until no two training rows are nearly tied for any new row."""
    scales = np.array([1, 2.5, 0.6])[: 2 + rows % 2]
    while True:
        points = (rng.normal(1, 1, (rows + 14, len(scales))) * scales).round(2)
        X, X_new = points[:rows], points[rows:]
        distances = np.linalg.norm(X_new[:, None] - X, axis=2)
        if distances.min() > 0 and np.diff(np.sort(distances)).min() > 1e-5:
            return X, rng.permutation(np.arange(rows) % 2), X_new, int(rng.choice([3, 4, 5]))


TIED = tied()
PLAIN = [example(np.random.default_rng(rows), rows) for rows in (20, 31, 60)]

knn = Function(
    reference.knn_proba,
    example,
    returns=messages.phrases("p"),
    sizes=(7, 10, 19, 24, 31, 40),
    settings=("k",),
    ready_made=("KNeighborsClassifier", "KNeighborsRegressor"),
    card="ker-vote",
)


@knn.check(messages)
def by_hand(trial: Trial) -> None:
    for k in 3, 1, 2, 4, 5:
        trial.compare(knn, X, Y, NEW, k)
    trial.compare(knn, X, Y, NEW[:1], 3)
    trial.compare(knn, X[1:2], Y[1:2], NEW, 1)


@knn.check(messages)
def several_features(trial: Trial) -> None:
    trial.compare(knn, np.array([[3.0, 0], [2, 2]]), np.array([0, 1]), np.zeros((1, 2)), 1)
    for case in PLAIN:
        trial.compare(knn, *case)


@knn.check(messages)
def many_neighbours(trial: Trial) -> None:
    rng = np.random.default_rng(0)
    points = rng.normal(size=(66, 12)).round(2)
    trial.compare(knn, points[:60], rng.integers(0, 2, 60), points[60:], 41)


@knn.check(messages)
def other_units(trial: Trial) -> None:
    for unit in 1e-12, 1e12:
        trial.compare(knn, unit * X, Y, unit * NEW, 3)


@knn.check(messages)
def one_class(trial: Trial) -> None:
    for label in 0, 1:
        trial.compare(knn, X, np.full(len(X), label), NEW, 3)


@knn.check(messages)
def a_training_row(trial: Trial) -> None:
    trial.compare(knn, *ITSELF)
    # Here an expanded square falls below zero for some rows, and its root is nan.
    points, labels, *_ = PLAIN[1]
    trial.compare(knn, points, labels, points, 1)


@knn.check(messages)
def nearly_equal_distances(trial: Trial) -> None:
    trial.compare(knn, np.array([[1 + 1e-10], [-1]]), np.array([0, 1]), np.zeros((1, 1)), 1)


@knn.check(messages)
def equal_distances(trial: Trial) -> None:
    for case in TIED:
        trial.compare(knn, *case)


def is_right_without_ties(probe: Probe) -> bool:
    return all(probe.is_right(*case) for case in PLAIN)


@knn.symptom(messages.mistake("skips-itself"), edge=True)
def drops_distance_zero(probe: Probe) -> bool:
    return is_right_without_ties(probe) and np.allclose(probe(*ITSELF), Y[[1, 0, 1, 4, 3]])


@knn.symptom(messages.mistake("ties"), edge=True)
def breaks_ties_otherwise(probe: Probe) -> bool:
    sound = is_right_without_ties(probe) and probe.is_right(*ITSELF)
    return sound and any(not np.allclose(probe(*case), probe.expected(*case)) for case in TIED)


@knn.wrong("ties")
def later_wins(X: np.ndarray, y: np.ndarray, X_new: np.ndarray, k: int) -> np.ndarray:
    return reference.knn_proba(X[::-1], y[::-1], X_new, k)


@knn.wrong(
    farthest=messages.mistake("farthest"),
    hard=messages.mistake("hard-vote"),
    hard_up=messages.mistake("hard-vote"),
    zeros=messages.mistake("share-of-zeros"),
    count=messages.mistake("count"),
    scaled=messages.mistake("scaled"),
    absolute=messages.mistake("other-distance"),
    weighted=messages.mistake("weighted"),
)
def flawed(X: np.ndarray, y: np.ndarray, X_new: np.ndarray, k: int, **on: bool) -> np.ndarray:
    gaps = (X_new[:, None] - X) / (X.std(axis=0) if "scaled" in on else 1)
    D = np.linalg.norm(gaps, 1 if "absolute" in on else 2, axis=2)
    nearest = np.argsort(-D if "farthest" in on else D, kind="stable")[:, :k]
    weights = 1 / np.take_along_axis(D, nearest, axis=1) if "weighted" in on else None
    p = np.average((1 - y if "zeros" in on else y)[nearest], axis=1, weights=weights)
    p = p > 0.5 if "hard" in on else p >= 0.5 if "hard_up" in on else p
    return np.asarray(p * k if "count" in on else p, dtype=float)


@knn.wrong(
    more=messages.mistake("how-many"),
    fewer=messages.mistake("how-many"),
    skipped=messages.mistake("skips-nearest"),
    down=messages.mistake("wrong-axis"),
    across=messages.mistake("wrong-axis"),
)
def misindexed(X: np.ndarray, y: np.ndarray, X_new: np.ndarray, k: int, **on: bool) -> np.ndarray:
    D = np.linalg.norm(X_new[:, None] - X, axis=2)
    order = np.argsort(D, axis=0 if "down" in on else 1, kind="stable")
    kept = order[:, int("skipped" in on) :][:, : k + ("more" in on) - ("fewer" in on)]
    return np.asarray(y[kept].mean(axis=0 if "across" in on else 1))
