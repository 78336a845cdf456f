"""The answers and figures of the chapter on trees, from scikit-learn."""

import numpy as np
from scipy import stats
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ...course import fixed, plain

X, Y = np.arange(1.0, 7), np.array([1, 3, 2, 6, 10, 8])


def column(x):
    return np.reshape(x, (len(x), -1)).astype(float)


def grown(x, y, **limits):
    return DecisionTreeRegressor(random_state=0, **limits).fit(column(x), y)


def errors(model):
    """Each node's summed squared error."""
    return model.tree_.impurity * model.tree_.n_node_samples


def gain(l, r, a, b):  # noqa: E741 (The card's own symbol.)
    side = np.repeat([0, 1], [int(l), int(r)])
    root, *sides = errors(grown(side, np.where(side, b, a)))
    return root - sum(sides)


def gini(n, ones):
    rows = np.arange(n)
    return DecisionTreeClassifier().fit(column(rows), rows < ones).tree_.impurity[0]


def most_leaves(n, depth, least):
    """Tries every way to share the smallest possible leaves between the two sides."""
    most = [min(blocks, 1) for blocks in range(int(n // least) + 1)]
    for _ in range(int(depth)):
        most = [max(most[a] + most[m - a] for a in range(m + 1)) for m in range(len(most))]
    return most[-1]


def variance_of_mean(B, v, rho):
    covariances = np.full((int(B), int(B)), rho * v)
    np.fill_diagonal(covariances, v)
    return covariances.mean()


def removable(B, v, rho):
    """The variance is linear in 1/B, so doubling the trees goes half of the way."""
    return 2 * (variance_of_mean(B, v, rho) - variance_of_mean(2 * B, v, rho))


def mean_errors(slope, y, *columns):
    return [np.mean((np.array(y) - slope * np.array(x)) ** 2) for x in columns]


# Each takes a card's given numbers by name, and shares no formula with calculations.toml.
CALCULATIONS = {
    "tree-split-error": lambda a, b, c, d: errors(grown([0, 0, 1, 1], [a, b, c, d]))[1:].sum(),
    "tree-gini": gini,
    "tree-predict": lambda a, b, new: grown(X[:5] > 3.5, [1, 3, 2, a, b]).predict([[new > 3.5]])[0],
    "tree-leaves": most_leaves,
    "tree-floor": removable,
    "tree-oob-by-hand": lambda a, b, c, d: np.ma.array([a, b, c, d], mask=[0, 2, 0, 1]).mean(),
    "tree-shuffle": lambda c, a, b: np.diff(mean_errors(c, [a, b], [0, 1], [1, 0]))[0],
    "tree-dependence": lambda a, b, c: np.polyval([c, 0, 0], [a, b]).mean(),
}

# Each takes the symbols that it needs by name.
FORMULAS = {
    "tree-gain": gain,
    "tree-average-form": lambda B, v, ρ: variance_of_mean(B, v, ρ),
    "tree-left-out": lambda n: stats.binom.pmf(0, n, 1 / n),
}


def split_figures():
    best = grown(X, Y, max_depth=1)
    root, *sides = errors(best)
    yield plain(X, Y)
    yield plain(Y.mean(), root)
    for threshold in X[:-1] + 0.5:
        forced = grown(np.greater(X, threshold), Y)
        after = errors(forced)[1:]
        yield plain(threshold, forced.tree_.value[1:, 0, 0], after, after.sum())
    yield plain(best.tree_.threshold[0], root, sum(sides), root - sum(sides))


def growing_figures():
    tree = grown(X, Y, max_depth=2)
    left = [tree.tree_.threshold[:2], tree.predict([[1]]), Y[0], tree.predict([[2]]), Y[1:3]]
    right = [tree.tree_.threshold[4], tree.predict([[4]]), Y[3], tree.predict([[5]]), Y[4:]]
    yield plain(*left, *right)
    fits = [Y.mean(), *(grown(X, Y, max_depth=depth).predict(column(X)) for depth in (1, 2, 3))]
    yield plain(range(4), [np.sum((Y - fit) ** 2) for fit in fits])
    yield plain(grown(np.arange(11), 2 * np.arange(11)).predict([[50]]), 10)


def forest_figures():
    samples = np.array([[1, 2, 3, 6, 6, 6], [1, 1, 2, 3, 4, 6], [2, 2, 5, 5, 6, 6]])
    trees = [grown(x, Y[x - 1], max_depth=1) for x in samples]
    pred = np.array([tree.predict([[4]])[0] for tree in trees])
    for x, tree, at_four in zip(samples, trees, pred, strict=True):
        yield plain(x, tree.tree_.threshold[0], at_four)
    yield plain(pred[-1], pred.mean())
    yield plain(4, 0.25, [variance_of_mean(B, 4, 0.25) for B in (1, 10, 100)])
    yield fixed(2, stats.binom.pmf(0, 1000, 1 / 1000))
    yield plain(4, pred[(samples != 4).all(axis=1)].mean())


def importance_figures():
    x, shuffled, y = np.array([[0, 0, 1, 1], [1, 0, 0, 1], [1, -1, 3, 5]])
    before, after = mean_errors(4, y, x, shuffled)
    table = np.transpose([x, y, (y - 4 * x) ** 2, shuffled, (y - 4 * shuffled) ** 2])
    yield plain(*table, before, after, after - before)


def price_figures():
    yield plain(0.99, 0.36)
    yield plain(0.25)
    yield ["1", "0.36", "0.25", *plain(1 - 0.36 / 0.25)]


# Each yields runs of numbers that its section must print one after another.
FIGURES = {
    "splits": split_figures,
    "growing": growing_figures,
    "forests": forest_figures,
    "importance": importance_figures,
    "prices": price_figures,
}

# Patterns, in English and Chinese. Each is in bold in the first paragraph that uses it.
TERMS = [
    ("split", "切分"),
    ("threshold", "阈值"),
    ("gain", "增益"),
    ("impurity", "不纯度"),
    ("Gini impurity", "基尼不纯度"),
    ("decision tree", "决策树"),
    ("node", "节点"),
    ("leaf", "叶子"),
    ("depth", "深度"),
    ("fully grown", "完全生长"),
    ("pruning", "剪枝"),
    ("interaction", "交互作用"),
    ("extrapolation", "外推"),
    ("bootstrap sample", "自助法"),
    ("bagging", "装袋"),
    ("bias", "偏差"),
    ("out-of-bag", "袋外"),
    ("random forest", "随机森林"),
    ("impurity importance", "不纯度重要性"),
    ("permutation importance", "置换重要性"),
    ("partial dependence", "部分依赖"),
]
