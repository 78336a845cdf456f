"""The answers and figures of the chapter on least squares, from statsmodels and scikit-learn."""

from fractions import Fraction

import numpy as np
import statsmodels.api as sm
from sklearn import metrics
from statsmodels.stats.outliers_influence import variance_inflation_factor

from ...course import fixed, jacobian, plain, with_ones

X, Y = np.arange(4.0), np.array([1, 3, 2, 6])
MARKET, STOCK = np.array([-2, -1, 0, 1, 2, -12]), np.array([-0.5, -1.5, 0, 1.5, 0.5, -18])


def fit(features, y):
    return sm.OLS(np.asarray(y, float), with_ones(features)).fit()


def leverages(features):
    return fit(features, np.arange(len(features)) ** 2).get_influence().hat_matrix_diag


def r_squared(y, pred, baseline):
    rival = np.full(len(y), baseline)
    return 1 - metrics.mean_squared_error(y, pred) / metrics.mean_squared_error(y, rival)


def pair(rho):
    """Two features of equal variance, with exactly this correlation."""
    first, other = np.array([1, 1, -1, -1]), np.array([1, -1, 1, -1])
    return np.column_stack([first, rho * first + np.sqrt(1 - rho**2) * other])


def vif(features):
    return variance_inflation_factor(with_ones(features), features.shape[1])


def spread(rho):
    return np.sqrt(fit(pair(rho), Y).normalized_cov_params[1, 1])


def left_out(e, h):
    """Refits a line through the origin, on two rows built to give the first this e and h."""
    x = np.sqrt([h, 1 - h])
    y = np.array([e, -e * x[0] / x[1]])
    both = sm.OLS(y, x).fit()
    assert np.allclose([both.resid[0], both.get_influence().hat_matrix_diag[0]], [e, h])
    return y[0] - x[0] * y[1] / x[1]


# Each takes a card's given numbers by name, and shares no formula with calculations.toml.
CALCULATIONS = {
    "ls-slope": lambda second, last: np.polyfit([0, 1, 3, 4], [1, second, 4, last], 1)[0],
    "ls-minimum-norm": lambda alone, c: (
        np.linalg.pinv(with_ones(np.outer(X, [1, c]))) @ (1 + alone * X)
    )[2],
    "ls-r2-by-hand": lambda first, last, base: r_squared([2, 4, 6], [first, 4, last], base),
    "ls-leverage": lambda a, b, c, far: leverages([a, b, c, far])[-1],
    "ls-mean-leverage": lambda k, n: leverages(
        np.random.default_rng(0).normal(size=(int(n), int(k)))
    ).mean(),
    "ls-spread": lambda rho: spread(rho) / spread(0),
}

# Each takes the symbols that it needs by name.
FORMULAS = {
    "ls-gradient": lambda Z, y, θ: jacobian(lambda at: np.mean((y - Z @ at) ** 2), θ),
    "ls-normal-equations": lambda Z, y: np.linalg.lstsq(Z, y)[0],
    "ls-hat-matrix": lambda Z: Z @ np.linalg.lstsq(Z, np.eye(len(Z)))[0],
    "ls-loo-form": left_out,
    "ls-vif-form": lambda R: vif(pair(R)),
}


def projection_figures():
    line = fit(X, Y)
    yield plain(line.params)
    for row in zip(X, Y, line.fittedvalues, line.resid, X * line.resid, strict=True):
        yield plain(*row)
    yield [str(Fraction(line.params[1]).limit_denominator(100))]
    yield plain(X.mean(), Y.mean())
    for second in (0, 0.7, -1):
        yield plain(fit(X, Y - second * 2 * X).params[1], second)
    curved = fit([-1, 0, 1], [1, 0, 1]).resid
    yield [str(Fraction(each).limit_denominator(100)) for each in curved]


def r_squared_figures():
    line, y = fit(X, Y), np.array([5, 6, 7])
    pred = line.predict(with_ones([4, 5, 6]))
    yield plain(line.ssr)
    yield plain(Y.mean(), line.centered_tss, 100 * line.rsquared)
    yield plain(y, pred, np.sum((y - pred) ** 2))
    for baseline in (Y.mean(), y.mean(), 0):
        yield plain(baseline, np.sum((y - baseline) ** 2)) + fixed(3, r_squared(y, pred, baseline))


def leverage_figures():
    x, y = np.append(X, 9), np.append(Y, 3.5)
    before, after = fit(X, Y), fit(x, y)
    influence, expected = after.get_influence(), before.params @ [1, 9]
    h, left = influence.hat_matrix_diag, influence.resid_press
    yield plain(9, expected, y[-1], before.params[1], after.params[1])
    for i in range(5):
        yield plain(x[i], y[i], after.resid[i]) + fixed(2, h[i]) + fixed(1, left[i])
    yield ["1/5", f"{(9 - x.mean()) ** 2:g}/{5 * x.var():g}", *plain(h[-1])]
    yield plain(y[-1], expected, left[-1])
    yield plain(h[-1], -left[-1], -after.resid[-1])


def collinearity_figures():
    features = np.column_stack([X, [0.1, 0.9, 1.9, 3.1]])
    yield plain(features[:, 1])
    for last in (6, 5, 4):
        theta = fit(features, [*Y[:3], last]).params
        figures = np.round([*theta[1:], theta @ [1, 1, 1], theta @ [1, 1, 2]], 9) + 0
        yield plain(last) + fixed(1, figures)
    yield plain(vif(features)) + fixed(0, np.sqrt(vif(features)))
    yield fixed(1, fit(features, Y).params[1:], fit(X, Y).params[1])


def beta_figures():
    every, quiet = fit(MARKET, STOCK), fit(MARKET[:5], STOCK[:5])
    influence = every.get_influence()
    yield plain(MARKET, STOCK)
    yield fixed(2, every.params[1], every.rsquared, every.resid[-1], 0.99)
    yield ["1/6", f"{(MARKET[-1] - MARKET.mean()) ** 2:g}/{6 * MARKET.var():.0f}"]
    yield fixed(2, influence.hat_matrix_diag[-1])
    yield plain(influence.resid_press[-1], quiet.params @ [1, -12], STOCK[-1], quiet.params[1])
    yield plain(quiet.params[1], quiet.rsquared)
    yield fixed(0, vif(pair(0.99)), spread(0.99) / spread(0))


# Each yields runs of numbers that its section must print one after another.
FIGURES = {
    "projection": projection_figures,
    "r-squared": r_squared_figures,
    "leverage": leverage_figures,
    "collinearity": collinearity_figures,
    "beta": beta_figures,
}

# Patterns, in English and Chinese. Each is in bold in the first paragraph that uses it.
TERMS = [
    ("target", "目标值"),
    ("fitted value", "拟合值"),
    ("residual", "残差"),
    ("mean squared error", "均方误差"),
    ("normal equations", "正规方程"),
    ("orthogonal", "正交"),
    ("projection", "投影"),
    ("identified", "识别"),
    ("rank", "秩"),
    ("minimum-norm solution", "最小范数解"),
    ("baseline", "基准预测"),
    ("variance", "方差"),
    ("covariance", "协方差"),
    ("correlation", "相关系数"),
    ("leverage", "杠杆值"),
    ("hat matrix", "帽子矩阵"),
    ("leave-one-out residual", "留一残差"),
    ("collinearity", "共线性"),
    ("variance inflation factor", "方差膨胀因子"),
    ("error term", "误差项"),
    ("beta", "贝塔"),
]
