"""The figures of the chapter on neighbours and kernels, through SciPy and scikit-learn."""

import numpy as np
from scipy import optimize, stats
from scipy.spatial.distance import sqeuclidean
from sklearn.gaussian_process.kernels import RBF
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import hinge_loss, log_loss
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from ...course import fixed, jacobian, plain

HALVING = np.log(2)
X, Y = np.array([[-3.0], [-1], [1], [3]]), np.array([0, 0, 1, 1])


def column(values):
    return np.reshape(values, (-1, 1)).astype(float)


def vote(x, y, new, k):
    return KNeighborsRegressor(int(k)).fit(column(x), y).predict([[new]])[0]


def side(d, q):
    return optimize.brentq(lambda side: stats.uniform.cdf(side) ** d - q, 0, 1)


def kernel(a, b, gamma):
    return rbf_kernel(column(a).T, column(b).T, gamma).item()


def ridge(X, y, gamma, lam):
    return KernelRidge(alpha=len(X) * lam, kernel="rbf", gamma=gamma).fit(X, y)


def hinge(label, score):
    """Beside a row of the other class that costs nothing, as the library wants both."""
    return 2 * hinge_loss([label, 1 - label], [score, 2 - 4 * label])


def c_for(lam, n):
    """On rows at ±x inside the strip, the best slope is x / lam, and SVC's grows with C."""
    x, y = 0.001, np.arange(int(n)) % 2
    return x / lam / SVC(kernel="linear", C=1).fit(column(x * (2 * y - 1)), y).coef_.item()


CALCULATIONS = {
    "ker-distance": lambda a, b: sqeuclidean([1, a, 2], [b, 1, 4]),
    "ker-vote": lambda k, x: vote([0, 3, 7, 12, 20], [1, 0, 1, 1, 0], x, k),
    "ker-cube": side,
    "ker-rbf": lambda g, a, b: kernel([0, 1], [a, b], g),
    "ker-predict": lambda first, second: (
        rbf_kernel([[1]], [[0], [3]], HALVING)[0] @ [first, second]
    ),
    "ker-hinge": lambda first, second: hinge_loss([1, 0], [first, second]),
    "ker-c": c_for,
    "ker-rescale": lambda g, c: optimize.brentq(
        lambda new: kernel(0, 0.3 * c, new) - kernel(0, 0.3, g), 0, g
    ),
}

FORMULAS = {
    "ker-expand": lambda u, v: sqeuclidean(u, v),
    "ker-width": lambda s: -np.log(RBF(s)([[0]], [[0.1]]).item()) / 0.1**2,
    "ker-dual": lambda K, y, λ: (
        optimize.root(lambda a: (y - K @ a) / len(y) - λ * a, y, method="lm").x
    ),
    "ker-hinge-gradient": lambda y, x: jacobian(lambda w: hinge(int(y), w @ x), 0 * x),
}


def distances():
    for age, income in (33, 54), (50, 51):
        parts = (age - 30) ** 2, (income - 50) ** 2
        in_ones = sqeuclidean([age, 1000 * income], [30, 50_000])
        yield [*plain(age, income, parts, sqeuclidean([age, income], [30, 50])), f"{in_ones:.0f}"]


def neighbours():
    x, y = [4, 2, 1, 7, 9], [0, 1, 0, 1, 1]
    yield plain(3.5, 1)
    for k in range(1, 6):
        ones = round(k * vote(x, y, 3.5, k))
        yield [*plain(x[k - 1], abs(x[k - 1] - 3.5), y[k - 1]), f"{ones}/{k}" if ones else "0"]
    yield plain(1, 2, 10, 100) + fixed(2, [side(d, 0.01) for d in (1, 2, 10, 100)])
    one, many = stats.chi2(1, scale=2), stats.chi2(200, scale=2)
    yield plain(one.mean(), one.var(), 200, many.mean(), many.std())


def kernels():
    yield plain(PolynomialFeatures((2, 2), include_bias=False).fit(np.eye(100)).n_output_features_)
    yield plain(1, 12, 36, polynomial_kernel([[2]], [[3]], 2, 1, 1).item())
    for distance in 1, 2, 3:
        yield [f"1/{1 / kernel(0, distance, HALVING):.0f}"]
    x, v = np.arange(3), np.array([1, -1, 1])
    K = (abs(x[:, None] - x) <= 1).astype(int)
    yield plain(x, *K, v, v @ K @ v)


def kernel_ridge():
    rows, y, lam = column([0, 1]), [5, 3], 0.25
    model, between = ridge(rows, y, HALVING, lam), kernel(0, 1, HALVING)
    yield plain(lam, between, 2 * lam, 1 + 2 * lam, 1, between, 2, y[0])
    yield plain(between, 1, 1 + 2 * lam, 2, y[1], model.dual_coef_)
    for x in 0, 1, 2, 5:
        values = np.r_[model.dual_coef_ * rbf_kernel([[x]], rows, HALVING)[0], model.predict([[x]])]
        yield plain(x) + (plain(values.round(2)) if x < 5 else fixed(2, values))
    yield plain(100_000, np.dtype(float).itemsize * 100_000**2 / 1e9)


def best_score(loss, p):
    def expected(z):
        return p * loss(1, z) + (1 - p) * loss(0, z)

    return optimize.minimize_scalar(expected, bounds=(-9, 9)).x


def logistic(label, score):
    return log_loss([label], [stats.logistic.cdf(score)], labels=[0, 1])


def hinge_section():
    for margin in -1, 0, 0.5, 1, 3:
        yield plain(margin, hinge(1, margin)) + fixed(2, logistic(1, margin))
    w = SVC(kernel="linear", C=1 / 4).fit(X, Y).coef_.item()
    losses = {b / 8: hinge_loss(Y, b / 8 + w * X[:, 0]) + w**2 / 2 for b in range(-8, 9)}
    best = [b for b, loss in losses.items() if np.isclose(loss, min(losses.values()))]
    yield plain(w, losses[0], min(best), max(best))
    yield plain(3 * w)
    for p in 0.6, 0.99:
        yield fixed(2, best_score(logistic, p)) + plain(p)
    yield plain(0.99, *{round(best_score(hinge, p), 3) for p in (0.6, 0.99)})


def expected_error(gamma, lam, noise=0.09):
    """The fit is linear in the targets, so bias and variance need no simulation."""
    x, new = column(np.linspace(0, 6, 30)), column(np.linspace(0, 6, 601))
    weights = ridge(x, np.eye(30), gamma, lam).predict(new)
    bias = weights @ np.sin(x) - np.sin(new)
    return np.mean(bias**2) + noise * (1 + np.sum(weights**2, axis=1).mean())


def tuning():
    lams = 1e-6, 1e-3, 0.1
    grid = {gamma: [expected_error(gamma, lam) for lam in lams] for gamma in (0.01, 0.1, 1, 100)}
    yield ["0.09", "0.000001", "0.001", "0.1"]
    for gamma, errors in grid.items():
        yield plain(gamma) + fixed(2, errors)
    first = min(grid, key=lambda gamma: grid[gamma][-1])
    yield plain(first) + fixed(2, min(grid[first]))


FIGURES = {
    "distances": distances,
    "neighbours": neighbours,
    "kernels": kernels,
    "kernel-ridge": kernel_ridge,
    "hinge": hinge_section,
    "tuning": tuning,
}

TERMS = [
    ("Euclidean distance", "欧氏距离"),
    ("inner product", "内积"),
    ("cancellation", "相消误差"),
    ("nearest neighbours", "近邻"),
    ("curse of dimensionality", "维数灾难"),
    ("kernel", "核函数"),
    ("RBF kernel", "RBF 核"),
    ("width", "宽度"),
    ("kernel matrix", "核矩阵"),
    ("kernel ridge regression", "核岭回归"),
    ("margin", "间隔"),
    ("hinge loss", "合页损失"),
    ("support vector machine", "支持向量机"),
    ("volatility", "波动率"),
]
