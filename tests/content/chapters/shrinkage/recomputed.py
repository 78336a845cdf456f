"""The answers and figures of the chapter on ridge and the lasso, from scikit-learn and SciPy."""

import warnings
from itertools import product

import numpy as np
from scipy import linalg, optimize, stats
from sklearn.linear_model import Lasso, Ridge, lasso_path

from ...course import fixed, plain

LINE, Y, NOISY = np.arange(4.0)[:, None], np.array([1, 3, 2, 6]), np.array([1, 0, 2, 3])
PAIR, PAIR_Y = np.array([[-1, -2], [-1, 0], [1, 0], [1, 2]]), np.array([-3, -1, -1, 5])
SIGNS = np.array([[-1.0], [1]])
FOLDS = {0.1: [2, 5, 5, 6], 0.2: [1, 5, 5, 5], 0.4: [3, 5, 5, 6], 0.8: [4, 6, 6, 6]}


def ridge(X, y, lam):
    return Ridge(len(y) * lam).fit(X, y)


def lasso(X, y, lam):
    return Lasso(lam, tol=1e-12, max_iter=100_000).fit(X, y) if lam else ridge(X, y, 0)


def after_sweeps(sweeps):
    with warnings.catch_warnings(action="ignore"):
        return Lasso(1, tol=0, max_iter=sweeps).fit(PAIR, PAIR_Y).coef_


def first_penalty(X, y):
    return lasso_path(X, y, alphas=2, eps=0.5)[0][0]


def squared_error(predictions, targets):
    return np.mean([(a - b) ** 2 for a, b in product(predictions, targets)])


def penalty_giving(slope, x, y):
    """The lam at which the chapter's objective has this slope, for one centred feature."""
    return np.mean(x * (y - slope * x)) / slope


def from_prior(n, noise, prior):
    """Finds the most probable slope from the densities themselves."""
    x = np.resize([-1.0, 1], int(n))

    def surprise(w):
        return -stats.norm.logpdf(x - w * x, 0, noise**0.5).sum() - stats.norm.logpdf(
            w, 0, prior**0.5
        )

    a, b, _ = np.polyfit([-1, 0, 1], [surprise(w) for w in (-1, 0, 1)], 2)
    return penalty_giving(-b / (2 * a), x, x)


def matching_alpha(n, lam):
    x = np.resize([-1.0, 1], int(n))

    def gap(alpha):
        return penalty_giving(Ridge(alpha).fit(x[:, None], x).coef_[0], x, x) - lam

    return optimize.brentq(gap, 0, 1000)


def pull(X, alpha, row):
    """How far a row's fitted value rises when its target rises by 1."""
    return Ridge(alpha).fit(X, np.eye(len(X))[row]).predict(X)[row]


def leverage(n, total, penalty, x):
    """Builds a centred feature with this first value and this sum of squares."""
    rest = np.sqrt((total - x**2 * n / (n - 1)) / 2)
    feature = np.append(x, np.full(int(n) - 1, -x / (n - 1)))
    feature[1:3] += [rest, -rest]
    return pull(feature[:, None], penalty, 0)


def lam_max(n, a, b, c):
    X = linalg.helmert(int(n))[:3].T
    return first_penalty(X, X @ [a, b, c])


def limit(folds, best, s):
    return best + stats.sem(s * stats.zscore(np.arange(folds), ddof=1))


def penalised_slopes(X, y, λ):
    """Least squares, with an extra row for each slope that charges its penalty."""
    n, k = X.shape
    rows = np.vstack([X / np.sqrt(n), np.sqrt(λ) * np.eye(k)])
    return np.linalg.lstsq(rows, np.append(y / np.sqrt(n), np.zeros(k)))[0]


CALCULATIONS = {
    "shr-decompose": lambda mean, spread, f, noise: squared_error(
        mean + spread * SIGNS, f + noise**0.5 * SIGNS
    ),
    "shr-ridge-slope": lambda v, plain, lam: ridge(
        v**0.5 * SIGNS, plain * v**0.5 * SIGNS[:, 0], lam
    ).coef_[0],
    "shr-prior": from_prior,
    "shr-ridge-alpha": matching_alpha,
    "shr-lasso-slope": lambda v, c, lam: lasso(v**0.5 * SIGNS, c / v**0.5 * SIGNS[:, 0], lam).coef_[
        0
    ],
    "shr-ridge-leverage": leverage,
    "shr-lam-max": lam_max,
    "shr-one-se": limit,
}

FORMULAS = {"shr-ridge-form": penalised_slopes}


def bias_variance_figures():
    targets, unbiased = np.array([1, 3]), np.array([0, 4])
    for share in (1, 0.75, 0.5, 0):
        pred = share * unbiased
        parts = (pred.mean() - targets.mean()) ** 2, pred.var(), targets.var()
        yield plain(share, np.unique(pred), parts, squared_error(pred, targets))
    yield plain((0.75 * unbiased.mean() - 2) ** 2, unbiased.var() - np.var(0.75 * unbiased))


def ridge_figures():
    yield plain(np.cov(LINE.T, Y, ddof=0)[0])
    for lam in (0, 0.5, 1.25, 3.75):
        model = ridge(LINE, Y, lam)
        yield plain(lam, model.coef_, model.intercept_)


def lasso_figures():
    yield plain(np.cov(LINE.T, Y, ddof=0)[0])
    for lam in (0, 0.5, 1.25, 3.75):
        yield plain(lam, ridge(LINE, Y, lam).coef_, lasso(LINE, Y, lam).coef_)
    yield plain(1, PAIR[:, 0], 2, PAIR[:, 1], PAIR_Y, 1, PAIR.var(axis=0))
    before = np.zeros(2)
    for sweep in (1, 2):
        w = after_sweeps(sweep)
        yield plain(sweep, 1, np.mean(PAIR[:, 0] * (PAIR_Y - before[1] * PAIR[:, 1])), w[0])
        yield plain(sweep, 2, np.mean(PAIR[:, 1] * (PAIR_Y - w[0] * PAIR[:, 0])), w[1])
        before = w


def zeros_figures():
    for w in np.array([[2, 0], [1.5, 0.5], [1, 1]]):
        yield plain(w, abs(w).sum(), w @ w)
    X = linalg.hadamard(4)[:, 1:3] @ linalg.cholesky([[1, 0.99], [0.99, 1]])
    to_sum_and_difference = np.array([[1, 1], [1, -1]])
    shrunk, whole = (to_sum_and_difference @ ridge(X, Y, lam).coef_ for lam in (0.2, 0))
    yield plain(0.99, 0.2) + fixed(2, shrunk / whole)
    yield plain(0.05)
    yield plain(1, 0.95, 100) + fixed(2, stats.binom.sf(0, 100, 0.05))


def left_out(lam):
    models = [Ridge(4 * lam).fit(np.delete(LINE, i, 0), np.delete(NOISY, i)) for i in range(4)]
    return NOISY - [model.predict(LINE)[i] for i, model in enumerate(models)]


def ridge_loo_figures():
    for lam in (0, 1.25, 11.25):
        model = ridge(LINE, NOISY, lam)
        errors = np.mean((NOISY - model.predict(LINE)) ** 2), np.mean(left_out(lam) ** 2)
        yield plain(lam) + fixed(2, model.coef_, errors) + fixed(3, pull(LINE, 4 * lam, 3))
    h, e = pull(LINE, 5, 3), NOISY[3] - ridge(LINE, NOISY, 1.25).predict(LINE)[3]
    yield plain((3 - LINE.mean()) ** 2, 4 * LINE.var(), 4 * 1.25, h, e)
    yield plain(e, 1 - h) + fixed(2, left_out(1.25)[3])


def choosing_figures():
    yield plain(PAIR.T @ PAIR_Y / 4, first_penalty(PAIR * 1.0, PAIR_Y * 1.0))
    for lam, errors in FOLDS.items():
        yield plain(lam, errors, np.mean(errors))
    best = min(FOLDS.values(), key=np.mean)
    most = np.mean(best) + stats.sem(best)
    yield plain(most, max(lam for lam, errors in FOLDS.items() if np.mean(errors) <= most))


def factors_figures():
    yield plain(0.86, 0.1, 15.2, 1.5)
    yield plain(0.05, 0.1)
    # With normal noise, the R² of k useless features is Beta(k / 2, (n - k - 1) / 2).
    yield fixed(2, stats.beta.mean(50 / 2, 9 / 2))
    yield plain(15.2 + 1.5, 16)
    yield fixed(4, 0.1 / matching_alpha(60, 1))


FIGURES = {
    "bias-variance": bias_variance_figures,
    "ridge": ridge_figures,
    "lasso": lasso_figures,
    "zeros": zeros_figures,
    "ridge-loo": ridge_loo_figures,
    "choosing": choosing_figures,
    "factors": factors_figures,
}

TERMS = [
    ("shrinkage", "收缩"),
    ("bias", "偏差"),
    ("variance", "方差"),
    ("ridge regression", "岭回归"),
    ("centring", "中心化"),
    ("prior", "先验"),
    ("soft thresholding", "软阈值"),
    ("sparse", "稀疏"),
    ("coordinate descent", "坐标下降"),
    ("elastic net", "弹性网"),
    ("standard error", "标准误"),
    ("one-standard-error rule", "一倍标准误规则"),
    ("factor", "因子"),
    ("lasso", "Lasso"),
]
