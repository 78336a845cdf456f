"""The answers and figures of the chapter on inference, from statsmodels and SciPy."""

from itertools import product

import numpy as np
import statsmodels.api as sm
from scipy import linalg, optimize, special, stats
from statsmodels.stats.sandwich_covariance import S_crosssection

from study.grading.sharing import borrow

from ...course import fixed, jacobian, plain, slope_of, with_ones

RETURNS = np.array([-1.0, 3, 3, 3])
SHOP = sm.Poisson([0, 2, 2, 4], with_ones([0, 0, 1, 1]))
COUPONS = sm.Logit(np.repeat([1, 0, 1, 0], [5, 5, 9, 1]), with_ones(np.repeat([0, 1], 10)))
MULTIPLIER = fixed(2, stats.norm.ppf(0.975))


def newton_move(mu, seen):
    def loss(intercept):
        return -stats.poisson.logpmf([seen - 1, seen + 1], np.exp(intercept)).mean()

    def gradient(intercept):
        return slope_of(loss, intercept, 1e-3)

    return -gradient(np.log(mu)) / slope_of(gradient, np.log(mu), 1e-3)


def second_error(a, b, c):
    """That of a regression with unit noise whose information matrix this is."""
    Z = np.vstack([linalg.cholesky([[a, b], [b, c]]), [0, 0]])
    return sm.OLS([0, 0, 1], Z).fit().bse[1]


def count_ratio(slope, rise):
    before, after = SHOP.predict([0.7, slope], with_ones([1, 1 + rise]))
    return after / before


def filling(a, b, c, d):
    residuals = np.array([a, b, c, d, -(a + b + c + d), 0])
    return S_crosssection(residuals[:, None], np.repeat([0, 1, 2], 2)).item()


def sandwich(Z, C):
    """Carries a covariance of the error terms that gives this C through the fit."""
    fit = np.linalg.pinv(Z)
    return fit @ (fit.T @ C @ fit) @ fit.T


CALCULATIONS = {
    "inf-standard-error": lambda n, s: stats.sem(s * stats.zscore(np.arange(n), ddof=1)),
    "inf-count-ratio": count_ratio,
    "inf-newton-by-hand": newton_move,
    "inf-se-by-hand": second_error,
    "inf-odds-interval": lambda slope, se: stats.lognorm(se, scale=np.exp(slope)).ppf(
        stats.norm.cdf(2)
    ),
    "inf-lr": lambda small, big, n: -2 * np.log(np.exp(-small) ** n / np.exp(-big) ** n),
    "inf-cluster-by-hand": filling,
    "inf-percentile": lambda B, level: np.percentile(np.arange(B), 50 - level / 2),
}

FORMULAS = {
    "inf-newton-step": lambda θ, g, H: optimize.root(lambda at: g + H @ (at - θ), θ).x,
    # How far the fit moves when the total gradient is pushed.
    "inf-covariance": lambda H, n: jacobian(
        lambda push: np.linalg.lstsq(H, push / n)[0], np.zeros(len(H))
    ),
    "inf-sandwich": sandwich,
}


def every_mean(values):
    return np.mean(list(product(values, repeat=4)), axis=1)


def sampling_figures():
    means, counts = np.unique(every_mean([-2, 2]), return_counts=True)
    yield plain(means, 16, counts, every_mean([-2, 2]).std())
    yield plain(RETURNS, RETURNS.mean())
    yield [f"{4 * RETURNS.var():g}/3", *plain(RETURNS.std(ddof=1), stats.sem(RETURNS))]
    yield [*MULTIPLIER, "95", *fixed(2, stats.norm.interval(0.95, 2, stats.sem(RETURNS)))]
    yield [*fixed(3, 2 * stats.norm.sf(2)), "0.05"]
    test = stats.ttest_1samp(RETURNS, 0)
    yield [
        *fixed(0, 100 - 200 * stats.t.sf(1.96, 3), test.df),
        *fixed(2, stats.t.ppf(0.975, 3), *test.confidence_interval()),
        *fixed(3, test.pvalue),
    ]


def newton_figures():
    theta = np.array([np.log(2), 0])
    for step in range(4):
        yield plain(step) + fixed(4, theta, SHOP.predict(theta)[1:3])
        gradient, hessian = -SHOP.score(theta) / 4, -SHOP.hessian(theta) / 4
        move = np.linalg.solve(hessian, -gradient)
        if step == 0:
            yield plain(gradient, *hessian, move)
        theta = theta + move
    yield plain(SHOP.fit(disp=0).predict()[1:3])


def tests_figures():
    fit = COUPONS.fit(disp=0)
    information, cov = -COUPONS.hessian(fit.params), fit.cov_params()
    yield ["9", *fixed(3, fit.params[1]), *plain(np.exp(fit.params[1]))]
    yield plain((fit.predict() * (1 - fit.predict()))[[0, -1]], *information, *cov.round(3))
    yield fixed(3, cov[1, 1], fit.bse[1])
    yield plain(information[1, 1]) + fixed(3, information[1, 1] ** -0.5)
    yield fixed(2, fit.tvalues[1]) + fixed(3, fit.pvalues[1]) + MULTIPLIER
    low, high = fit.conf_int()[1]
    yield fixed(3, low, high) + fixed(2, np.exp(low)) + fixed(0, np.exp(high))
    yield fixed(3, fit.pvalues[1], fit.llr_pvalue)
    yield fixed(2, stats.chi2.isf(0.05, 1)) + MULTIPLIER


def sandwich_figures():
    model, days = sm.OLS(np.tile(RETURNS, 2), np.ones(8)), np.tile(np.arange(4), 2)
    usual, clustered = model.fit(), model.fit(cov_type="cluster", cov_kwds={"groups": days})
    yield plain(RETURNS, stats.sem(RETURNS)) + fixed(2, usual.bse)
    yield ["1", *fixed(2, usual.HC1_se)]
    total = S_crosssection(usual.resid[:, None], days).item()
    yield plain(usual.resid[:4], np.bincount(days, usual.resid), total, usual.ssr)
    yield [f"{total:g}/64", "4/3", *plain(clustered.bse)]
    yield MULTIPLIER


def bootstrap_figures():
    every = every_mean(RETURNS)
    means, counts = np.unique(every, return_counts=True)
    yield plain(means, len(every), counts) + fixed(2, every.std())
    yield plain(stats.uniform.interval(0.95))
    yield fixed(0, 100 * stats.binom.sf(0, 10_000, 1 / 10_000))


def claims_figures():
    data = borrow(__file__, "../../../../content/shared/data.py")
    fit = sm.Logit(data.NOTES_Y, data.NOTES_Z).fit(disp=0)
    slope, ends = fit.params[1], fit.conf_int()[1]
    yield fixed(3, slope, fit.bse[1]) + fixed(4, -fit.llnull / 20, -fit.llf / 20)
    yield fixed(2, np.exp(slope)) + fixed(3, fit.pvalues[1])
    yield fixed(3, ends) + fixed(2, np.exp(ends))
    yield ["0.5", *fixed(2, special.expit(slope))]
    yield fixed(2, fit.llr) + fixed(3, fit.llr_pvalue)


FIGURES = {
    "sampling": sampling_figures,
    "newton": newton_figures,
    "tests": tests_figures,
    "sandwich": sandwich_figures,
    "bootstrap": bootstrap_figures,
    "claims": claims_figures,
}

TERMS = [
    ("sampling distribution", "抽样分布"),
    ("standard error", "标准误"),
    ("degrees of freedom", "自由度"),
    ("confidence interval", "置信区间"),
    ("coverage", "覆盖率"),
    ("null hypothesis", "原假设"),
    ("p-value", "p 值"),
    ("significant", "显著"),
    ("Student's t", "t 分布"),
    ("generalised linear model", "广义线性模型"),
    ("link function", "连接函数"),
    ("Poisson", "泊松分布"),
    ("Newton's method", "牛顿法"),
    ("information matrix", "信息矩阵"),
    ("covariance matrix", "协方差矩阵"),
    ("Wald test", "Wald 检验"),
    ("likelihood-ratio test", "似然比检验"),
    ("nested", "嵌套"),
    ("chi-squared", "卡方分布"),
    ("overdispersion", "过度离散"),
    ("sandwich estimator", "三明治估计量"),
    ("heteroskedasticity", "异方差"),
    ("robust standard errors", "稳健标准误"),
    ("clustered standard errors", "聚类标准误"),
    ("bias", "偏差"),
    ("bootstrap", "自助法"),
    ("resample", "重抽样"),
    ("quantile", "分位数"),
    ("percentile interval", "百分位区间"),
    ("block bootstrap", "分块自助法"),
]
