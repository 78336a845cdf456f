import statistics
from itertools import combinations

import numpy as np
from scipy import stats
from sklearn.model_selection import TimeSeriesSplit
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests


def test_walk_forward(agrees):
    def oracle(n, splits, test_size, gap):
        folds = TimeSeriesSplit(splits, test_size=test_size, gap=gap).split(np.zeros(n))
        return [[len(train), test[0], test[-1] + 1] for train, test in folds]

    agrees("purged-split", "walk_forward", oracle, (10, 2, 2, 1), (10, 3, 2, 0), (99, 7, 5, 4))


def test_purged_train(agrees):
    def oracle(start, end, is_test, embargo):
        spans = zip(start, end + embargo * is_test, strict=True)
        times = [set(range(first, last + 1)) for first, last in spans]
        tests = [times[j] for j in np.flatnonzero(is_test)]
        return ~is_test & [not any(own & test for test in tests) for own in times]

    agrees("purged-split", "purged_train", oracle)
    start, length, draw = np.random.default_rng(0).integers([[200], [9], [12]], size=(3, 80))
    cases = [(start, start + length, draw < share, share) for share in range(3)]
    agrees("purged-split", "purged_train", oracle, *cases)


def test_rank_ic(agrees):
    def oracle(score, future):
        return [stats.spearmanr(*day).statistic for day in zip(score, future, strict=True)]

    agrees("rank-ic", "rank_ic", oracle)
    agrees("rank-ic", "rank_ic", oracle, np.random.default_rng(0).normal(size=(2, 5, 20)).round())


def test_newey_west_se(agrees):
    def oracle(x, lags):
        settings = {"maxlags": lags, "use_correction": False}
        return OLS(x, np.ones(len(x))).fit(cov_type="HAC", cov_kwds=settings).bse[0]

    agrees("rank-ic", "newey_west_se", oracle)
    x = np.random.default_rng(0).normal(size=9)
    agrees("rank-ic", "newey_west_se", oracle, (x, 0), (x, 8))


def test_net_returns(agrees):
    def ledger(weights, returns, cost):
        """Keeps accounts in money, and is shown each period's returns only after it has traded."""
        wealth, old = [1000.0], [0] * weights.shape[1]
        for new, following in zip(weights, returns[1:], strict=False):
            cash = capital = wealth[-1]
            for before, weight, gain in zip(old, new, following, strict=True):
                cash -= capital * weight + cost * abs(capital * weight - capital * before)
                cash += capital * weight * (1 + gain)
            wealth, old = [*wealth, cash], new
        return np.diff(wealth) / wealth[:-1]

    agrees("backtest", "net_returns", ledger)


def test_max_drawdown(agrees):
    def worst_holding_period(net):
        periods = combinations(range(len(net) + 1), 2)
        return max(0, *(1 - np.prod(1 + net[bought:sold]) for bought, sold in periods))

    agrees("backtest", "max_drawdown", worst_holding_period)
    runs = np.random.default_rng(0).normal(0, 0.1, (20, 1, 6))
    agrees("backtest", "max_drawdown", worst_holding_period, *runs)


def test_sharpe(agrees):
    def oracle(net, periods):
        return periods * statistics.mean(net) / (periods * statistics.variance(net)) ** 0.5

    agrees("backtest", "sharpe", oracle)


def test_adjusted_p_values(agrees):
    tied = (np.random.default_rng(0).uniform(size=30) ** 3).round(2)
    agrees("many-tests", "holm", lambda p: multipletests(p, method="holm")[1], (tied,))
    agrees("many-tests", "benjamini_hochberg", stats.false_discovery_control, (tied,))
    agrees("many-tests", "benjamini_hochberg", stats.false_discovery_control)
