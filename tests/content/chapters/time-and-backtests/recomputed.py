"""The answers and figures of the chapter on backtests, from libraries and from counting."""

from itertools import combinations

import numpy as np
import statsmodels.api as sm
from scipy import linalg, stats
from sklearn.model_selection import TimeSeriesSplit
from statsmodels.tsa.stattools import acovf

from ...course import fixed, plain

ICS = np.array([0.2, 0.2, 0.2, 0, 0, 0])


def hac(x, lags):
    rules = {"maxlags": lags, "use_correction": False}
    return sm.OLS(x, np.ones(len(x))).fit(cov_type="HAC", cov_kwds=rules).bse[0]


def splits_of(n, splits, size, gap):
    splitter = TimeSeriesSplit(int(splits), test_size=int(size), gap=int(gap))
    return list(splitter.split(range(int(n))))


def dropped(tests, D, E):
    """The other rows, of 200, whose labels hold a day of the test labels or of their embargo."""
    days = {t + ahead for t in tests for ahead in range(1, int(D + E) + 1)}
    rows = (t for t in range(200) if t not in tests)
    return [t for t in rows if days & set(range(t + 1, t + int(D) + 1))]


def inflation(D):
    """A long series' true standard error over the usual one, from each day's part in the mean."""
    n = 10**7
    parts = np.convolve(np.ones(2 * int(D)), np.ones(int(D)))
    squares = np.sum(parts**2) + (n - 2 * D) * parts.max() ** 2
    return np.sqrt(squares) / n / np.sqrt(D / n)


def recovered(D, q):
    """The share of a long overlapping series' variance that Newey-West finds with q lags."""
    covariances = np.correlate(np.ones(D), np.ones(D), "full")
    weights = np.maximum(0, 1 - abs(np.arange(1 - D, D)) / (q + 1))
    return weights @ covariances / covariances.sum()


def deepest_fall(net):
    periods = combinations(range(len(net) + 1), 2)
    return max(1 - np.prod(1 + np.array(net[i:j]) / 100) for i, j in periods) * 100


def holm(p):
    """Holm rejects a test just when Bonferroni's rule rejects every set that holds it."""
    sets = [s for size in range(len(p)) for s in combinations(range(len(p)), size + 1)]
    return [max(len(s) * min(p[j] for j in s) for s in sets if i in s) for i in range(len(p))]


def ic_of(ra, rb, rd):
    (left,) = {1, 2, 4, 5} - {ra, rb, rd}
    return stats.spearmanr(range(5), (np.array([ra, rb, 3, rd, left]) - 3) ** 3 + 1)[0]


def best_of(trials, years):
    z = np.linspace(-8, 8, 1601)
    return stats.norm.pdf(z) @ (z * trials * stats.norm.cdf(z) ** (trials - 1)) / 100 / years**0.5


def one_lag_error(v, c, n):
    """The root mean square of the sums over two-day windows, as a quadratic form."""
    return np.sqrt(linalg.toeplitz([v, c]).sum() / 2 / n)


CALCULATIONS = {
    "tb-first-train": lambda n, splits, size, gap: len(splits_of(n, splits, size, gap)[0][0]),
    "tb-purge-count": lambda D, E: len(dropped(range(90, 100), D, E)),
    "tb-ic-by-hand": ic_of,
    "tb-overlap": lambda D, naive: naive / inflation(D),
    "tb-net": lambda old, new, c, gain: (
        np.dot([0, new], [1, gain]) - c * np.linalg.norm(np.subtract([0, new], [old, 0]), 1)
    ),
    "tb-drawdown": lambda a, b, up: deepest_fall([-a, -b, up]),
    "tb-holm": lambda first, second, third: holm([third, first, 0.4, second])[0],
    "tb-bh": lambda first, second, third: stats.false_discovery_control(
        [third, second, 0.4, first]
    )[1],
}

FORMULAS = {
    "tb-nw-form": one_lag_error,
    "tb-sharpe-form": lambda m, s, N: np.full(int(N), m).sum() / linalg.norm(np.full(int(N), s)),
    "tb-any-false": lambda a, m: stats.binom.sf(0, m, a),
}


def known_figures():
    returns = np.array([30, 10, -10, -90])
    yield plain(returns, returns.mean(), returns[:3].mean())


def purging_figures():
    for train, test in splits_of(12, 3, 2, 2):
        yield plain(train[[0, -1]], np.arange(train[-1] + 1, test[0]), test)
    purged = np.array(dropped([5, 6], 3, 0))
    for rows in purged[:1] - 1, purged[:2], purged[2:], dropped([5, 6], 3, 1)[-1:]:
        yield plain(rows, *([t + 1, t + 3] for t in rows))


def rank_ic_figures():
    table = np.array([[10, 20, 30, 40], [-1, 2, 0, 9]])
    ranks = stats.rankdata(table, axis=1)
    yield plain(*np.vstack([table, ranks]).T)
    u, v = ranks - ranks.mean()
    yield plain(ranks.mean(), u @ v, u @ u, stats.spearmanr(*table)[0])
    yield plain([5, 5, 7, 9], stats.rankdata([5, 5, 7, 9]))


def newey_west_figures():
    (variance, lagged), usual, robust = acovf(ICS, nlag=1), hac(ICS, 0), hac(ICS, 1)
    yield plain(ICS, ICS.mean(), ICS.std(), variance, variance, 6) + fixed(3, usual)
    yield plain(variance, -variance, 1, 6 * lagged, 6, lagged)
    yield plain(6 * robust**2, 6, robust) + fixed(2, 0.1 / usual) + plain(0.1 / robust)
    yield fixed(1, inflation(20))


def backtest_figures():
    weights = np.array([[0, 0], [0.5, 0.5], [1, -1], [1, -1]])
    returns = np.array([[-2, -3], [4, -2], [2, 1]])
    earned, turnover = (weights[1:] * returns).sum(1), abs(np.diff(weights, axis=0)).sum(1)
    net = earned - 0.5 * turnover
    for t, wealth in enumerate(np.cumprod(1 + net / 100)):
        # The second month ends on exactly 1.0185, which is rounded up.
        shown = fixed(3, wealth + 1e-9)
        yield plain(weights[t + 1], returns[t], earned[t], turnover[t], net[t]) + shown
    yield plain(deepest_fall(net), 1)
    ratio = stats.ttest_1samp(net, 0).statistic / np.sqrt(3 / 12)
    yield [f"{net.mean():g}/{net.std(ddof=1):g}", "12", *fixed(2, ratio)]
    yield fixed(1, np.sqrt(252 / 12))
    yield fixed(1, 1 / np.sqrt(2))


def many_tests_figures():
    yield plain(0.95, 20) + fixed(2, stats.binom.sf(0, 20, 0.05))
    p = np.array([0.01, 0.03, 0.033, 0.2])
    by_holm, by_bh = holm(p), stats.false_discovery_control(p)
    for i, factor in enumerate(["4", "2", "4/3", "1"]):
        left = plain(p[i], 4 - i, (4 - i) * p[i], by_holm[i])
        yield [*left, factor, *plain(4 / (i + 1) * p[i], by_bh[i])]
    yield plain(0.05)
    yield plain(0.4)


def audit_figures():
    cost = 0.4 * 250 * 0.1
    yield plain(12, 10, 12 / 10, 50, 0.4, 250, 0.1)
    yield plain(6, 20) + fixed(1, 6 / inflation(20))
    yield plain(0.4, 250, 0.1, cost, 12 - cost, (12 - cost) / 10, 1 / np.sqrt(4))
    yield plain(50) + fixed(1, best_of(50, 4))


FIGURES = {
    "known": known_figures,
    "purging": purging_figures,
    "rank-ic": rank_ic_figures,
    "newey-west": newey_west_figures,
    "backtest": backtest_figures,
    "many-tests": many_tests_figures,
    "audit": audit_figures,
}

TERMS = [
    ("backtest", "回测"),
    ("information set", "信息集"),
    ("look-ahead", "前视偏差"),
    ("survivorship bias", "幸存者偏差"),
    ("horizon", "期限"),
    ("walk-forward", "滚动验证"),
    ("purging", "清除"),
    ("embargo", "禁运期"),
    ("rank", "名次"),
    ("rank correlation", "秩相关"),
    ("information coefficient", "信息系数"),
    ("common shocks", "共同冲击"),
    ("autocorrelation", "自相关"),
    ("lag", "滞后期"),
    ("Newey–West standard error", "Newey–West 标准误"),
    ("t statistic", "t 统计量"),
    ("portfolio weights", "持仓权重"),
    ("short position", "做空"),
    ("turnover", "换手"),
    ("net return", "净收益"),
    ("maximum drawdown", "最大回撤"),
    ("Sharpe ratio", "夏普比率"),
    ("multiple testing", "多重检验"),
    ("family-wise error rate", "族错误率"),
    ("adjusted p-values", "校正后的 p 值"),
    ("false discovery rate", "错误发现率"),
]
