import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

DEPTH = messages.mistake("depth-off-by-one")
PARENT_LIMIT = messages.mistake("limit-on-parent")

X = np.arange(1.0, 7)[:, None]
Y = np.array([1.0, 3, 2, 6, 10, 8])
CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
STEP = X[:4], np.array([1.0, 1, 5, 5])


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """Training values are quarters and new ones odd sixteenths, so none lies on a threshold."""
    k = 2 + rows % 2
    features = rng.integers(-20, 60, (rows, k)) / 4
    y = (rng.normal(3, 2, rows) + features[:, 0] * features[:, 1] / 20).round(2)
    new = (2 * rng.integers(-48, 128, (rows - 2, k)) + 1) / 16
    return features, y, new, 2 + rows % 2, 2 + rows // 20


tree = Function(
    reference.tree_predict,
    example,
    returns=messages.phrases("pred"),
    sizes=(5, 8, 15, 18, 22, 25),
    ready_made=("DecisionTreeRegressor",),
    card="tree-predict",
)


@tree.check(messages)
def each_depth(trial: Trial) -> None:
    for depth in 1, 0, 2, 3:
        trial.compare(tree, X, Y, X, depth, 1)
    trial.compare(tree, X, np.array([0.0, 1, 1, 9, 9, 7]), X[::-1].copy(), 1, 1)
    steps = np.arange(9.0)
    trial.compare(tree, steps[:, None], 4**steps / 100, steps[:, None], 7, 1)


@tree.check(messages)
def new_rows(trial: Trial) -> None:
    for new in [[3.5]], [[4.5], [1.5], [3.5]], [[99], [-99]], [[3.25], [3.5001], [3.25]]:
        trial.compare(tree, X, Y, np.array(new, dtype=float), 2, 1)


@tree.check(messages)
def leaf_limit(trial: Trial) -> None:
    trial.compare(tree, *STEP, X[:4], 1, 2)
    trial.compare(tree, X[:4], np.array([0.0, 1, 2, 9]), X[:4], 1, 2)
    for min_leaf in 2, 3, 4:
        trial.compare(tree, X, Y, X, 3, min_leaf)


@tree.check(messages)
def when_to_stop(trial: Trial) -> None:
    trial.compare(tree, X[:1], Y[:1], X[:2], 2, 1)
    trial.compare(tree, *STEP, X, 5, 1)
    trial.compare(tree, np.array([[-1.0], [-1], [2], [2]]), Y[:4], X - 3, 5, 1)
    trial.compare(tree, CORNERS, np.array([0.0, 1, 1, 0]), CORNERS, 2, 1)
    trial.compare(tree, X[:2] - 1.5, Y[:2], X[:2] - 1.5, 1, 1)
    trial.compare(tree, CORNERS[[0, 3]], Y[:2], CORNERS, 1, 1)
    for y in [1000, 1000.0005], [-1.0, 1]:
        trial.compare(tree, X[:2], np.array(y), X[:2], 1, 1)


@tree.wrong(
    deeper=DEPTH,
    shallower=DEPTH,
    parent=PARENT_LIMIT,
    parent_above=PARENT_LIMIT,
    parent_twice=PARENT_LIMIT,
    unlimited=PARENT_LIMIT,
    median=messages.mistake("median-leaf"),
    crossed=messages.mistake("sides-crossed"),
)
def flawed(
    X: np.ndarray, y: np.ndarray, X_new: np.ndarray, depth: int, min_leaf: int, **on: bool
) -> np.ndarray:
    pred = np.full(len(X_new), np.median(y) if "median" in on else y.mean())
    limits = {
        "parent": min_leaf,
        "parent_above": min_leaf + 1,
        "parent_twice": 2 * min_leaf,
        "unlimited": 1,
    }
    fewest = next((limits[switch] for switch in on if switch in limits), 0)
    if depth + ("deeper" in on) - ("shallower" in on) <= 0 or len(y) < fewest or not len(X_new):
        return pred
    feature, threshold = reference.best_split(X, y, 1 if fewest else min_leaf)
    if feature >= 0:
        left = X[:, feature] <= threshold
        new_left = (X_new[:, feature] <= threshold) ^ ("crossed" in on)
        for rows, new in (left, new_left), (~left, ~new_left):
            pred[new] = flawed(X[rows], y[rows], X_new[new], depth - 1, min_leaf, **on)
    return pred


@tree.symptom(messages.mistake("threshold-goes-right"))
def sends_the_threshold_right(probe: Probe) -> bool:
    return np.array_equal(probe(*STEP, np.array([[2.4], [2.5], [2.6]]), 1, 1), [1, 5, 5])


@tree.symptom(messages.mistake("stops-without-gain"), edge=True)
def stops_without_gain(probe: Probe) -> bool:
    corners = CORNERS[[0, 1, 3, 2]]
    additive, opposite = np.array([0.0, 1, 3, 2]), np.array([0.0, 1, 0, 1])
    return probe.is_right(corners, additive, corners, 2, 1) and np.allclose(
        probe(corners, opposite, corners, 2, 1), 0.5
    )
