import numpy as np
import pytest
from sklearn.ensemble import BaggingRegressor
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


def root_split(model, X, y):
    tree = model.fit(X, y).tree_
    return (tree.feature[0], tree.threshold[0]) if tree.node_count > 1 else (-1, 0)


def sample(rng, rows):
    """Exact in float32, which is what scikit-learn's trees compute in."""
    return rng.integers(-200, 200, (rows, 3)) / 4


def test_best_split(agrees):
    def oracle(X, y, min_leaf):
        return root_split(DecisionTreeRegressor(max_depth=1, min_samples_leaf=min_leaf), X, y)

    agrees("best-split", "best_split", oracle)
    X, y = np.array([[0.0, 0], [0, 1], [0, 0], [0, 1]]), np.array([0.0, 1, 1, 0])
    agrees("best-split", "best_split", oracle, (X, y, 1), (X, y, 3), (X, 0 * y, 1))


def test_on_labels_the_best_split_is_that_of_the_gini_impurity(agrees):
    def oracle(X, y, min_leaf):
        return root_split(DecisionTreeClassifier(max_depth=1, min_samples_leaf=min_leaf), X, y)

    rng = np.random.default_rng(0)
    cases = [(sample(rng, 200), rng.integers(2, size=200) * 1.0, 5) for _ in range(5)]
    agrees("best-split", "best_split", oracle, *cases)


def test_grow_tree(agrees):
    def oracle(X, y, X_new, depth, min_leaf):
        model = DecisionTreeRegressor(max_depth=depth, min_samples_leaf=min_leaf, random_state=0)
        return model.fit(X, y).predict(X_new)

    # Leaves are large, since small nodes tie and the library breaks ties at random.
    rng = np.random.default_rng(0)
    cases = [
        (sample(rng, 200), rng.normal(size=200), sample(rng, 200), depth, min_leaf)
        for depth, min_leaf in [(1, 1), (2, 5), (4, 10), (20, 12)]
    ]
    agrees("grow-tree", "tree_predict", oracle, *cases)


@pytest.mark.filterwarnings("ignore:Some inputs do not have OOB scores")
@pytest.mark.parametrize("trees", [3, 25])
def test_out_of_bag(agrees, trees):
    rng = np.random.default_rng(0)
    X, y = sample(rng, 30), rng.normal(size=30)
    model = BaggingRegressor(n_estimators=trees, oob_score=True, random_state=0).fit(X, y)
    fitted = zip(model.estimators_, model.estimators_features_, strict=True)
    pred = np.array([tree.predict(X[:, columns]) for tree, columns in fitted])
    # The library gives 0 for a row that is never left out.
    expected = np.where(model.oob_prediction_ == 0, np.nan, model.oob_prediction_)
    assert np.isnan(expected).any() == (trees == 3)
    case = pred, np.array(model.estimators_samples_)
    agrees("out-of-bag", "oob_predict", lambda *_: expected, case)


def test_importance(agrees):
    rng = np.random.default_rng(0)
    X, y, grid = sample(rng, 40), rng.normal(size=40), np.array([-30, 0.3, 12])
    model = DecisionTreeRegressor(max_depth=4, random_state=0).fit(X, y)
    curve = partial_dependence(model, X, [1], custom_values={1: grid}, method="brute").average[0]
    agrees("importance", "partial_dependence", lambda *_: curve, (model.predict, X, 1, grid))

    seen = []

    def score(model, X, y):
        seen.append(X.copy())
        return -np.mean((y - model.predict(X)) ** 2)

    # The library shuffles every column by the same orders, which the first column gives away.
    X[:, 0] = np.arange(40)
    rise = permutation_importance(model, X, y, scoring=score, n_repeats=3, random_state=0)
    orders = np.array([rows[:, 0] for rows in seen[1:4]], dtype=int)
    case = model.predict, X, y, orders
    agrees("importance", "permutation_importance", lambda *_: rise.importances_mean, case)
