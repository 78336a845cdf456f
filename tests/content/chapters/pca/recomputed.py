"""The answers and figures of the chapter on principal components, from scikit-learn and SciPy."""

import numpy as np
from scipy import linalg, optimize
from sklearn import covariance
from sklearn.decomposition import PCA

from ...course import fixed, plain

MARKS = np.array([[59, 58], [65, 50], [70, 60], [75, 70], [81, 62]])


def rows_with(S, n=None):
    """Centred rows whose sample covariance matrix is exactly S."""
    n = n or len(S) + 1
    return linalg.helmert(n)[: len(S)].T @ linalg.sqrtm(np.array(S, float)) * np.sqrt(n - 1)


def least_risky(cov):
    """Least squares over the weights that sum to 1, which inverts no covariance matrix."""
    returns = rows_with(cov)
    rest = np.linalg.lstsq(returns[:, :1] - returns[:, 1:], returns[:, 0])[0]
    return np.array([1 - rest.sum(), *rest])


def noise_range(ratio):
    """The ends of the range are the turning points of the inverse of its Stieltjes transform."""

    def inverse(m):
        return 1 / (1 + ratio * m) - 1 / m

    lower = optimize.minimize_scalar(lambda m: -inverse(m), bounds=(0, 1000))
    upper = optimize.minimize_scalar(inverse, bounds=(-1 / ratio, 0), options={"xatol": 1e-9})
    return -lower.fun, upper.fun


def fitted_along(mean, v):
    """A fit whose mean and first component are these."""
    return PCA(1).fit(np.add(mean, np.outer([-1, 0, 1], v)))


def singular_value_variance(n, D):
    fit = PCA(1).fit(D * linalg.helmert(int(n))[:1].T)
    assert np.allclose(fit.singular_values_, D)
    return fit.explained_variance_[0]


# Each takes a card's given numbers by name, and shares no formula with calculations.toml.
CALCULATIONS = {
    "pca-share": lambda a, b, c: (
        PCA(2).fit(rows_with(np.diag([c, a, b]))).explained_variance_ratio_.sum()
    ),
    "pca-singular-value": singular_value_variance,
    "pca-score": lambda m1, m2, x1, x2: (
        fitted_along([m1, m2], [0.8, 0.6]).transform([[x1, x2]]).item()
    ),
    "pca-noise-edge": lambda d, n: noise_range(d / n)[1],
    "pca-shrunk-eigenvalue": lambda a, b, w: linalg.eigvalsh(
        covariance.shrunk_covariance(np.diag([a, b, 0]), w)
    )[-1],
    "pca-two-assets": lambda a, b, c: least_risky([[a, c], [c, b]])[0],
}


def rebuilt(x, m, v):
    fit = fitted_along(m, v)
    return fit.inverse_transform(fit.transform([x]))[0]


# Each takes the symbols that it needs by name.
FORMULAS = {
    "pca-direction-variance": lambda S, v: np.var(rows_with(S) @ v, ddof=1),
    "pca-reconstruct-form": rebuilt,
    "pca-weights-form": lambda Σ: least_risky(Σ),
}


def components_figures():
    fit, S = PCA().fit(MARKS), np.cov(MARKS.T)
    yield plain(fit.mean_)
    yield plain(*fit.components_)
    for marks, scores in zip(MARKS, fit.transform(MARKS), strict=True):
        yield plain(marks, marks - fit.mean_, scores)
    yield plain(np.diag(S), fit.explained_variance_, np.trace(S))
    yield plain(np.trace(S), 100 * fit.explained_variance_ratio_[0])
    yield plain(*S)
    yield plain(fit.components_[0], S @ fit.components_[0], fit.explained_variance_[0])


def limits_figures():
    fit = PCA().fit(MARKS)
    yield plain(-fit.components_[0], np.var(MARKS @ -fit.components_[0], ddof=1))
    for c in 0.01, -0.01:
        tied = PCA().fit(rows_with([[1, c], [c, 1]]))
        first = tied.components_[0] * np.sign(tied.components_[0, 0])
        yield plain(1, 1, c, tied.explained_variance_) + fixed(2, first)
    stretched = PCA().fit(MARKS * [1, 10])
    yield (
        plain(np.var(10 * MARKS[:, 1], ddof=1))
        + fixed(2, stretched.components_[0])
        + fixed(0, 100 * stretched.explained_variance_ratio_[0])
    )
    yield plain(fit.transform(MARKS)[:, 1], 100 * fit.explained_variance_ratio_[0])


def reconstruction_figures():
    fit, new = PCA(1).fit(MARKS), np.array([80, 55])
    score = fit.transform([new])
    back = fit.inverse_transform(score)[0]
    yield plain(new, fit.components_[0], new - fit.mean_, score[0], back - fit.mean_, back)
    yield plain(new - back)
    misses = MARKS - fit.inverse_transform(fit.transform(MARKS))
    yield plain(4, fit.noise_variance_, np.sum(misses**2))


def noise_figures():
    yield plain(0.3, linalg.eigvalsh([[1, 0.3], [0.3, 1]])[::-1], -0.3)
    yield plain(100, 400) + fixed(2, noise_range(100 / 400))
    S = covariance.empirical_covariance(MARKS)
    cov, shrinkage = covariance.ledoit_wolf(MARKS)
    a = len(S) * linalg.eigvalsh(S).var()
    yield (
        plain(linalg.eigvalsh(S)[::-1], a, shrinkage * a)
        + fixed(3, shrinkage)
        + plain(linalg.eigvalsh(cov)[::-1])
    )


def portfolio_figures():
    def pair(rho):
        return np.array([[1, 2 * rho], [2 * rho, 4]])

    w = least_risky(pair(0))
    yield plain(w, w[0] ** 2, 4, w[1] ** 2, w @ pair(0) @ w)
    for rho in 0, 0.5, 0.75, 0.9:
        w = least_risky(pair(rho))
        variances = np.round([w @ pair(rho) @ w, w @ pair(0.5) @ w], 9)
        yield plain(rho, w.round(2)) + fixed(2, variances)


def promised_risk_figures():
    edge = noise_range(200 / 250)[1]
    yield plain(60, 2.4, 2.3)
    yield plain(200 / 250, 2, round(edge, 1), 100 * 60 / 200)
    yield fixed(1, edge * 140 / 199)


# Each yields runs of numbers that its section must print one after another.
FIGURES = {
    "components": components_figures,
    "limits": limits_figures,
    "reconstruction": reconstruction_figures,
    "noise": noise_figures,
    "portfolio": portfolio_figures,
    "promised-risk": promised_risk_figures,
}

# Patterns, in English and Chinese. Each is in bold in the first paragraph that uses it.
TERMS = [
    ("centre", "中心化"),
    ("score", "得分"),
    ("sample covariance matrix", "样本协方差矩阵"),
    ("eigenvector", "特征向量"),
    ("eigenvalue", "特征值"),
    ("principal components", "主成分"),
    ("loadings", "载荷"),
    ("explained variance", "解释方差"),
    ("singular value decomposition", "奇异值分解"),
    ("singular values", "奇异值"),
    ("correlation matrix", "相关矩阵"),
    ("reconstruction", "重构"),
    ("shrinkage", "收缩"),
    ("Ledoit–Wolf", "Ledoit–Wolf"),
    ("portfolio", "投资组合"),
    ("short position", "做空"),
    ("risk", "风险"),
    ("minimum-variance portfolio", "最小方差组合"),
    ("volatility", "波动率"),
]
