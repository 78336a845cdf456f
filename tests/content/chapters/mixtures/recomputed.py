"""The answers and figures of the chapter on mixtures, from SciPy and scikit-learn."""

import warnings

import numpy as np
from scipy import optimize, special, stats
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB

from ...course import fixed, plain

X, Y = np.c_[[0.0, 0, 2, 2, 4, 6]], np.array([0, 0, 0, 0, 1, 1])
START = [0.5, 0.5], [2, 4], [1, 1]
REGIMES = np.array([0.8, 0.2]), np.array([0.1, -0.4]), np.array([1, 2.5])


def lda(X, y, **options):
    return LinearDiscriminantAnalysis(solver="lsqr", **options).fit(X, y)


def boundary(model):
    return optimize.brentq(lambda x: model.predict_proba([[x]])[0, 1] - 0.5, -99, 99)


def kmeans(rows, start, steps=100):
    model = KMeans(len(start), init=np.c_[start], n_init=1, max_iter=steps, tol=0)
    return model.fit(np.c_[rows].astype(float))


def em(weights, means, variances, rounds, rows=X):
    model = GaussianMixture(
        len(weights),
        max_iter=rounds,
        tol=0,
        reg_covar=0,
        init_params="random",
        weights_init=weights,
        means_init=np.c_[means],
        precisions_init=1 / np.reshape(variances, (-1, 1, 1)),
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(rows)


def log_likelihood(weights, means, variances):
    logs = stats.norm.logpdf(X, means, np.sqrt(variances))
    return special.logsumexp(logs, b=weights, axis=1).sum()


def naive(priors, ratios):
    """Class 1's posterior at a row whose features have these ratios of densities."""
    rows = np.outer([-1.5, 0.5, -0.5, 1.5], np.ones(len(ratios)))
    model = GaussianNB(priors=np.divide(priors, sum(priors)), var_smoothing=0)
    return model.fit(rows, [0, 0, 1, 1]).predict_proba([np.log(ratios)])[0, 1]


def slopes(Σ, μ0, μ1):
    """The log ratio of the densities is linear, so unit steps give its slopes."""
    points = np.vstack([np.zeros(len(Σ)), np.eye(len(Σ))])
    first, second = (stats.multivariate_normal(mean, Σ).logpdf(points) for mean in (μ0, μ1))
    return (second - first)[1:] - (second - first)[0]


def even_odds(gap, v, times):
    rows = np.c_[np.sqrt(v) * np.array([-1, 1, -1, 1]) + [0, 0, gap, gap]]
    return boundary(lda(rows, [0, 0, 1, 1], priors=np.array([times, 1]) / (times + 1)))


# Each takes a card's given numbers by name, and shares no formula with calculations.toml.
CALCULATIONS = {
    "mix-posterior": lambda bad, hit, rest: naive([100 - bad, bad], [hit / rest]),
    "mix-width": lambda narrow, wide: np.divide(*stats.norm.pdf(0, 0, np.sqrt([narrow, wide]))),
    "mix-boundary": even_odds,
    "mix-naive-sum": lambda against, first, second: naive([against, 1], [first, second]),
    "mix-copies": lambda p, m: naive([1, 1], [p / (1 - p)] * int(m)),
    "mix-kmeans-step": lambda middle, last, start: kmeans(
        [0, 1, middle, 9, last], [0, start], 1
    ).cluster_centers_[1, 0],
    "mix-responsibility": lambda a, f, g: naive([1 - a, a], [f / g]),
}

# Each takes the symbols that it needs by name.
FORMULAS = {
    "mix-lda-weights": slopes,
    "mix-m-mean": lambda r, x: np.polyfit(x, x, 0, w=np.sqrt(r))[0],
}


def bayes_figures():
    yield plain(100, 80, 100 * 0.8, 900, 20, 900 * 0.2)
    yield fixed(0, 100 * naive([9, 1], [4]))
    yield plain(0.1) + fixed(0, stats.norm.pdf(0, 0, 0.1))


def discriminant_figures():
    model = lda(X, Y)
    yield fixed(2, boundary(model))
    yield fixed(2, X.var())
    yield plain(model.coef_[0], model.means_.mean(), 2)


def naive_figures():
    rows = np.c_[X, [-1, 1, -1, 1, -2, 2]]
    model = GaussianNB(var_smoothing=0).fit(rows, Y)
    logp = model.predict_log_proba([[3, 2]])[0]
    width = np.diff(stats.norm.logpdf(0, 0, np.sqrt(model.var_[:, 1])))
    yield plain(100, len(np.triu_indices(100)[0]))
    yield plain(model.var_[:, 1])
    yield fixed(3, np.diff(np.log(model.class_prior_)))
    yield plain(np.diff(stats.norm.logpdf(2, 0, [1, 2])) - width) + fixed(3, width)
    yield fixed(3, np.diff(logp)) + fixed(2, np.exp(logp[1]))
    yield plain(0.99)


def clusters_figures():
    yield plain(6, ((X - [4, 6]) ** 2).min(axis=1).sum())
    for steps in 1, 2:
        model = kmeans(X, [4, 6], steps)
        members = [X[model.labels_ == cluster, 0] for cluster in (0, 1)]
        yield plain(steps, model.cluster_centers_[:, 0], *members, model.inertia_)
    stuck = kmeans(X, [0, 1])
    yield plain(0, 1, stuck.cluster_centers_[:, 0], stuck.inertia_)
    yield fixed(0, 100 * (1 - stats.halfnorm.var()))


def em_figures():
    shares = special.softmax(stats.norm.logpdf(X, START[1]), axis=1)[:, 1]
    once, settled = em(*START, 1), em(*START, 40)
    yield fixed(3, shares) + fixed(2, 6 * once.weights_[1])
    yield fixed(2, once.weights_[1], once.means_[1], once.covariances_[1, 0])
    totals = log_likelihood(*START), 6 * once.score(X), 6 * settled.score(X)
    yield fixed(2, *totals, settled.means_[:, 0])


def degenerate_figures():
    for places in 0, 2, 6:
        width = 10.0**-places
        yield fixed(places, width) + fixed(2, log_likelihood([0.5, 0.5], [2, 6], [4, width**2]))
    yield fixed(2, 6 * em(*START, 40).score(X))


def regimes_figures():
    weights, means, widths = REGIMES
    for component in 0, 1:
        yield plain(component, weights[component], means[component], widths[component])
    calm, storm = weights * stats.norm.pdf(-2.9, means, widths)
    yield fixed(6, GaussianMixture().reg_covar)
    yield plain(-2.9, abs(-2.9 - means) / widths)
    yield fixed(2, storm / (calm + storm))
    yield fixed(2, storm / calm)


# Each yields runs of numbers that its section must print one after another.
FIGURES = {
    "bayes": bayes_figures,
    "discriminant": discriminant_figures,
    "naive": naive_figures,
    "clusters": clusters_figures,
    "em": em_figures,
    "degenerate": degenerate_figures,
    "regimes": regimes_figures,
}

# Patterns, in English and Chinese. Each is in bold in the first paragraph that uses it.
TERMS = [
    ("prior", "先验"),
    ("posterior", "后验"),
    ("Bayes' rule", "贝叶斯公式"),
    ("density", "密度"),
    ("linear discriminant analysis", "线性判别分析"),
    ("pooled covariance", "合并协方差"),
    ("naive Bayes", "朴素贝叶斯"),
    ("underflow", "下溢"),
    ("cluster", "簇"),
    ("centre", "中心"),
    ("k-means", "k-means"),
    ("inertia", "簇内平方和"),
    ("local optimum", "局部最优"),
    ("Gaussian mixture", "高斯混合模型"),
    ("component", "成分"),
    ("responsibility", "责任度"),
    ("E step", "E 步"),
    ("M step", "M 步"),
    ("collapse", "坍缩"),
    ("label switching", "标签交换"),
    ("regimes", "市场状态"),
]
