import numpy as np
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
