import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import regression
from . import reference

messages = Messages(__file__)

NOT_RESTORED = messages.mistake("not-restored")
OTHER_ERROR = messages.mistake("other-error")
MEAN_ROW = messages.mistake("mean-row")

X = np.array([[1.0, 2], [2, 0], [4, 7]])
Y = np.array([3.0, 1, 20])
ORDERS = np.array([[1, 2, 0], [0, 2, 1], [0, 1, 2]])
GRID = np.array([0.5, 2.5])


def first_column(X: np.ndarray) -> np.ndarray:
    return np.asarray(X)[:, 0] * 1.0


def last_column(X: np.ndarray) -> np.ndarray:
    return np.asarray(X)[:, -1] * 1.0


def row_product(X: np.ndarray) -> np.ndarray:
    return np.prod(np.asarray(X), axis=1) * 1.0


def row_sum_squared(X: np.ndarray) -> np.ndarray:
    return np.sum(np.asarray(X), axis=1) ** 2.0


def row_length(X: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.norm(np.asarray(X), axis=1))


def shuffling(rng: np.random.Generator, rows: int) -> Arguments:
    features = regression.features(rng, rows)
    y = (row_length(features) + rng.normal(0.2, 0.3, rows)).round(2)
    return row_length, features, y, np.array([rng.permutation(rows) for _ in range(5 + rows % 2)])


def sweeping(rng: np.random.Generator, rows: int) -> Arguments:
    features = regression.features(rng, rows)
    grid = np.sort(rng.uniform(-2, 6, 5)).round(2)
    return row_length, features, int(rng.integers(features.shape[1])), grid


importance = Function(
    reference.permutation_importance,
    shuffling,
    returns=messages.phrases("rise"),
    sizes=regression.SIZES,
    mean=True,
    card="tree-shuffle",
)
dependence = Function(
    reference.partial_dependence,
    sweeping,
    returns=messages.phrases("curve"),
    sizes=regression.SIZES,
    mean=True,
    card="tree-dependence",
)


@importance.check(messages)
def one_shuffle(trial: Trial) -> None:
    trial.compare(importance, first_column, X, Y, ORDERS[:1])
    trial.compare(importance, row_product, X, Y, ORDERS[:1])
    trial.compare(importance, first_column, X[:, :1], Y, ORDERS[:1])


@importance.check(messages)
def several_shuffles(trial: Trial) -> None:
    for features in X, X.astype(int):
        trial.compare(importance, row_product, features, Y + 0.5, ORDERS)
    trial.compare(importance, row_product, X, Y, ORDERS[[0, 0, 1]])


@importance.check(messages)
def shuffling_helps(trial: Trial) -> None:
    trial.compare(importance, first_column, X, -Y, ORDERS[:2])


@importance.wrong(
    rows=messages.mistake("whole-rows"),
    again=NOT_RESTORED,
    inverse=messages.mistake("inverse-order"),
    first=messages.mistake("one-repeat"),
    pooled=messages.mistake("mean-prediction"),
    raw=messages.mistake("no-baseline"),
    root=OTHER_ERROR,
    absolute=OTHER_ERROR,
)
def flawed_rise(
    predict: reference.Predict, X: np.ndarray, y: np.ndarray, orders: np.ndarray, **on: bool
) -> np.ndarray:
    def error(pred: np.ndarray) -> float:
        each = np.mean(abs(y - pred) ** (1 if "absolute" in on else 2), axis=-1)
        return float(np.mean(np.sqrt(each) if "root" in on else each))

    orders = np.argsort(orders) if "inverse" in on else orders.copy()
    for repeat in range(1, len(orders) if "again" in on else 0):
        orders[repeat] = orders[repeat - 1][orders[repeat]]
    shuffled = X[orders[:1] if "first" in on else orders]
    errors = []
    for moved in np.eye(X.shape[1], dtype=bool) | ("rows" in on):
        pred = predict(np.vstack(list(np.where(moved, shuffled, X)))).reshape(-1, len(X))
        errors.append(error(pred.mean(axis=0) if "pooled" in on else pred))
    return np.array(errors) - (0 if "raw" in on else error(predict(X)))


@importance.symptom(NOT_RESTORED)
def blames_the_next_column(probe: Probe) -> bool:
    early, late = (probe(each, X, each(X), ORDERS[:1]) for each in (first_column, last_column))
    return bool(early[0] == early[1] > 0 and late[0] == 0)


@importance.symptom(messages.mistake("rows-and-targets"))
def shuffles_the_targets_too(probe: Probe) -> bool:
    """The model then sees the same rows in another order, and no column changed by itself."""
    seen: list[np.ndarray] = []

    def watching(rows: np.ndarray) -> np.ndarray:
        seen.append(np.array(rows))
        return row_product(rows)

    unmoved = np.allclose(probe(watching, X, Y, ORDERS[:1]), 0)
    return unmoved and any(np.array_equal(rows, X[ORDERS[0]]) for rows in seen)


@importance.symptom(messages.mistake("never-negative"))
def hides_a_fall(probe: Probe) -> bool:
    return probe.is_right(first_column, X, Y, ORDERS[:2]) and bool(
        probe(first_column, X, -Y, ORDERS[:2])[0] >= 0
    )


@dependence.check(messages)
def by_hand(trial: Trial) -> None:
    for j in 0, 1:
        trial.compare(dependence, row_sum_squared, X, j, GRID)
    trial.compare(dependence, row_sum_squared, X[[0, 0, 2]], 1, GRID[:1])
    trial.compare(dependence, first_column, X[:, :1], 0, GRID)


@dependence.check(messages)
def any_grid(trial: Trial) -> None:
    trial.compare(dependence, row_product, X, 0, np.array([9.0, -1, 2, 2]))


@dependence.check(messages)
def integer_features(trial: Trial) -> None:
    trial.compare(dependence, row_product, X.astype(int), 0, GRID)


@dependence.wrong(
    mean=MEAN_ROW,
    median=MEAN_ROW,
    shifted=messages.mistake("value-added"),
    centred=messages.mistake("centred"),
)
def flawed_curve(
    predict: reference.Predict, X: np.ndarray, j: int, grid: np.ndarray, **on: bool
) -> np.ndarray:
    if "mean" in on or "median" in on:
        X = (X.mean(axis=0) if "mean" in on else np.median(X, axis=0))[None]
    start = X[:, j] if "shifted" in on else 0
    curve = np.array([predict(reference.with_column(X, j, start + at)).mean() for at in grid])
    return curve - curve.mean() if "centred" in on else curve


@dependence.symptom(messages.mistake("truncated"), edge=True)
def truncates_the_grid(probe: Probe) -> bool:
    whole = probe(row_product, X, 0, np.trunc(GRID))
    return not np.allclose(probe(row_product, X, 0, GRID), whole) and np.allclose(
        probe(row_product, X.astype(int), 0, GRID), whole
    )


@dependence.symptom(messages.mistake("grid-sorted"), edge=True)
def sorts_the_grid(probe: Probe) -> bool:
    backwards = probe(row_product, X, 0, GRID[::-1].copy())
    return np.allclose(backwards, probe.expected(row_product, X, 0, GRID))
