"""The answers and figures of the chapter on boosting, from scikit-learn and SciPy."""

import numpy as np
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

from ...course import fixed, plain, slope_of

X, Y = np.arange(1.0, 7)[:, None], np.array([1, 3, 2, 6, 10, 8])


def stumps(rounds, rate, kind=GradientBoostingRegressor):
    return kind(n_estimators=rounds, learning_rate=rate, max_depth=1, random_state=0)


def log_loss(y, z):
    return np.sum(np.logaddexp(0, z) - y * z)


def derivatives(y, z):
    def slope(at):
        return slope_of(lambda v: log_loss(y, v), at, 1e-3)

    return slope(z), slope_of(slope, z, 1e-3)


def parabola(G, H, lam):
    return optimize.minimize_scalar(lambda v: G * v + H * v**2 / 2 + lam * v**2 / 2)


def one_round(start, a, b, rate):
    """Two more rows, in the other leaf, bring the mean to the start."""
    features, y = [[0], [0], [1], [1]], [a, b, 2 * start - a, 2 * start - b]
    return stumps(1, rate).fit(features, y).predict([[0]])[0]


def error_drop(gain, rate):
    y = np.sqrt(gain / 2) * np.array([-1, 1])
    return y @ y - np.sum((y - stumps(1, rate).fit(X[:2], y).predict(X[:2])) ** 2)


def labels(ones, n):
    return (np.arange(n) < ones).astype(float)


def newton_leaf(n, p, ones):
    G, H = derivatives(labels(ones, n), special.logit(p))
    return -G / H


def cheapest_level(a, b):
    """For outcomes that are uniform between 0 and 1, a forecast is its own level."""
    return optimize.minimize_scalar(lambda q: a * (1 - q) ** 2 / 2 + b * q**2 / 2).x


CALCULATIONS = {
    "boost-one-round": one_round,
    "boost-error-drop": error_drop,
    "boost-start": lambda ones, n: optimize.brentq(
        lambda z: derivatives(labels(ones, n), z)[0], -9, 9
    ),
    "boost-logit-leaf": newton_leaf,
    "boost-gain": lambda a, b, c, d, lam: -2 * (parabola(a, c, lam).fun + parabola(b, d, lam).fun),
    "boost-pinball": lambda tau, low, high: metrics.mean_pinball_loss(
        [0, 0], [-low, high], alpha=tau
    ),
    "boost-hit-spread": lambda tau, n: stats.binom(int(n), tau).std(),
}

FORMULAS = {
    "boost-log-gradient": lambda y, z: -slope_of(lambda at: log_loss(y, at), z),
    "boost-leaf-form": lambda G, H, λ: parabola(G, H, λ).x,
    "boost-cost-level": cheapest_level,
}


def residual_figures():
    model = stumps(2, 0.5).fit(X, Y)
    first, second = model.staged_predict(X)
    for row in zip(X[:, 0], Y, Y - Y.mean(), first, Y - first, second, strict=True):
        yield plain(*row)
    for tree in model.estimators_[:, 0]:
        yield plain(tree.predict(X[[0, -1]]))
    errors = [np.sum((Y - pred) ** 2) for pred in (Y.mean(), first, second)]
    yield plain(*errors)
    whole = np.sum((Y - stumps(1, 1).fit(X, Y).predict(X)) ** 2)
    yield plain(errors[0] - whole, errors[0] - errors[1])


def logit_figures():
    x, y = X[:4], np.array([0, 0, 1, 0])
    model, start = stumps(1, 0.5, GradientBoostingClassifier).fit(x, y), special.logit(y.mean())
    yield fixed(3, start)
    leaves, z = model.estimators_[0, 0].predict(x), model.decision_function(x)
    for i in range(4):
        leaf = f"{3 * leaves[i]:g}/3"
        yield [*plain(x[i], y[i], y[i] - y.mean()), leaf, *fixed(3, z[i], special.expit(z[i]))]
    yield plain(np.mean(y[2:] - y.mean()))
    yield fixed(3, optimize.minimize_scalar(lambda v: log_loss(y[2:], start + v)).x)


def curvature_figures():
    x, y, p = X[:4, 0], np.array([1, 1, 0, 0]), np.array([0.1, 0.5, 0.5, 0.5])
    g, h = np.round([derivatives(*row) for row in zip(y, special.logit(p), strict=True)], 5).T
    for row in zip(x, y, p, g, h, strict=True):
        yield plain(*row)

    def sides(cut, lam):
        return [parabola(g[side].sum(), h[side].sum(), lam) for side in (x <= cut, x > cut)]

    for cut in 1.5, 2.5, 3.5:
        scores = [-2 * sum(side.fun for side in sides(cut, lam)) for lam in (0, 1)]
        yield [*plain(cut), *fixed(2, scores)]
    alone = sides(1.5, 0)[0]
    yield [*plain(round(alone.x, 5), -alone.fun), *fixed(2, log_loss(1, special.logit(p[0])))]
    yield fixed(2, [side.x for side in sides(2.5, 1)])


def stopping_figures():
    losses = [0.69, 0.62, 0.63, 0.60, 0.61, 0.60, 0.62, 0.58]
    yield fixed(2, losses)
    for patience in 1, 3, 4:
        stops = [i for i in range(8) if i - np.argmin(losses[: i + 1]) == patience][:1]
        yield plain(patience, *stops, np.argmin(losses[: min([*stops, 7]) + 1]))


def quantile_figures():
    for stock in 5, 6, 8, 10:
        cost = 4 * len(Y) * metrics.mean_pinball_loss(Y, np.full(6, stock), alpha=0.75)
        yield plain(stock, np.maximum(Y - stock, 0).sum(), np.maximum(stock - Y, 0).sum(), cost)
    yield fixed(2, cheapest_level(3, 1))


def bad_day_figures():
    hits = stats.binom(250, 0.05)
    yield [*fixed(1, hits.mean(), hits.std()), "22", *fixed(1, (22 - hits.mean()) / hits.std())]
    yield plain(100 * 7 / 200, 100 * 15 / 50)


FIGURES = {
    "residuals": residual_figures,
    "logits": logit_figures,
    "curvature": curvature_figures,
    "stopping": stopping_figures,
    "quantiles": quantile_figures,
    "bad-days": bad_day_figures,
}

TERMS = [
    ("stump", "树桩"),
    ("gradient boosting", "梯度提升"),
    ("round", "轮"),
    ("learning rate", "学习率"),
    ("pseudo-residual", "伪残差"),
    ("early stopping", "早停"),
    ("patience", "耐心值"),
    ("quantile", "分位数"),
    ("pinball loss", "分位数损失"),
    ("hit rate", "跌破率"),
    ("value at risk", "风险价值"),
]
