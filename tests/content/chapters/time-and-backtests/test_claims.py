"""What the chapter on backtests says in words, and its lab, tried out."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy import signal, spatial, stats
from sklearn.model_selection import KFold, TimeSeriesSplit
from statsmodels.tsa.stattools import acovf

from study.grading.sharing import borrow

course, recomputed = borrow(__file__, "../../course.py"), borrow(__file__, "recomputed.py")
approx = pytest.approx
LAB = "best-of-many"


def reference(exercise):
    exercises = "../../../../content/time-and-backtests/exercises"
    return borrow(__file__, f"{exercises}/{exercise}/reference.py")


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def overlapping(daily, D):
    return sliding_window_view(daily, D, axis=0).sum(axis=-1)


def persistent(shocks, rho):
    return signal.lfilter([1], [1, -rho], shocks, axis=0)


def test_shuffled_folds_reward_copying_neighbours_and_walking_forward_does_not():
    X, y = persistent(noise(1000, 8), 0.99), overlapping(noise(1019, seed=1), 20)

    def skill(splitter):
        pairs = []
        for train, test in splitter.split(X):
            nearest = ((X[test, None] - X[train]) ** 2).sum(axis=2).argmin(axis=1)
            pairs.append([y[train][nearest], y[test]])
        return np.corrcoef(np.hstack(pairs))[0, 1]

    assert skill(KFold(5, shuffle=True, random_state=0)) > 0.85
    assert abs(skill(TimeSeriesSplit(10, gap=19))) < 0.25
    assert TimeSeriesSplit().gap == 0


def test_a_gap_of_one_less_than_the_horizon_is_just_what_purging_removes():
    t = np.arange(40)
    keep = reference("purged-split").purged_train(t + 1, t + 5, t >= 30, 0)
    assert list(t[keep]) == list(recomputed.splits_of(40, 2, 10, 4)[-1][0])


def purged_skills(features, drift, embargoes):
    """How well the 20 nearest rows predict 5-day returns, for each embargo (before, after)."""
    t, pairs = np.arange(300), {embargo: [] for embargo in embargoes}
    first = t[100:, None] // 5 * 5
    for seed in range(100):
        shocks = noise(405, 10, seed=seed)
        price = np.cumsum(shocks[:, 0] + drift * persistent(shocks[:, 1], 0.95))
        X, y = features(price, shocks[:, 2:])[100:400], price[105:] - price[100:400]
        distance = spatial.distance.cdist(X[100:], X)
        for before, after in embargoes:
            keep = (t <= first - 5 - before) | (t >= first + 9 + after)
            nearest = np.argpartition(np.where(keep, distance, np.inf), 20)[:, :20]
            pairs[before, after].append([y[nearest].mean(axis=1), y[100:]])
    return [np.corrcoef(np.hstack(each))[0, 1] for each in pairs.values()]


# An endless embargo leaves only the past to train on, as walking forward does.
PURGED, EMBARGOED, WALKING = (0, 0), (0, 40), (0, np.inf)


def test_an_embargo_after_the_block_removes_the_gain_from_correlated_labels():
    purged, embargoed, walking, both_sides = purged_skills(
        lambda _, shocks: persistent(shocks, 0.99), 0.15, [PURGED, EMBARGOED, WALKING, (40, 40)]
    )
    assert purged > walking + 0.07
    assert embargoed == approx(walking, abs=0.02)
    assert both_sides < walking - 0.2


def test_past_returns_as_features_do_not_flatter_purged_folds():
    def past_returns(price, _):
        return np.column_stack([price - np.roll(price, days) for days in (5, 10, 20)])

    assert purged_skills(past_returns, 0, [PURGED, WALKING]) == approx([0, 0], abs=0.03)


def test_the_price_as_a_feature_leaks_past_an_embargo():
    price, t = noise(305, 400).cumsum(axis=0), np.arange(300)
    x, y, test = price[:300], price[5:] - price[:300], t[100:, None]

    def t_of_the_gain(embargo):
        """Each row is predicted by a line fitted to the rows kept for it. Nothing has an edge."""
        keep = (t <= test - 5) | (t >= test + 5 + embargo)
        mx, my, xy, xx = (keep @ each / keep.sum(axis=1)[:, None] for each in (x, y, x * y, x * x))
        predicted = my + (xy - mx * my) / (xx - mx**2) * (x[100:] - mx)
        return stats.ttest_1samp(np.mean(predicted * y[100:], axis=0), 0).statistic

    assert t_of_the_gain(20) > 7
    assert abs(t_of_the_gain(np.inf)) < 3


def test_overlap_inflates_t_for_returns_and_for_the_ics_of_slow_scores():
    def spread_of_t(series):
        return stats.ttest_1samp(series, 0).statistic.std()

    assert spread_of_t(overlapping(noise(1019, 500), 20)) == approx(20**0.5, rel=0.1)
    future = overlapping(noise(4019, 12), 20)
    for rho, low, high in (0.995, 3.3, 4.7), (0, 0.8, 1.2):
        ic = reference("rank-ic").rank_ic(persistent(noise(4000, 12, seed=1), rho), future)
        assert low < recomputed.hac(ic, 100) / recomputed.hac(ic, 0) < high


def test_the_weights_discount_part_of_the_overlap():
    assert recomputed.recovered(20, 19) == approx(2 / 3, abs=0.01)
    assert recomputed.recovered(20, 40) == approx(5 / 6, abs=0.01)
    x = overlapping(noise(100_000), 20)
    found = reference("rank-ic").newey_west_se(x, 19) ** 2 * len(x) / 20**2
    assert found == approx(2 / 3, abs=0.04)


def test_newey_west_is_too_small_on_a_short_series():
    errors = [reference("rank-ic").newey_west_se(x, 10) for x in noise(300, 30)]
    assert np.mean(errors) < 0.85 / 30**0.5


def test_fading_weights_make_a_sum_of_squares_and_flat_ones_can_go_negative():
    zigzag = np.resize([1.0, -1], 10)
    assert (
        acovf(zigzag, nlag=1) @ [1, 2] < 0 < recomputed.hac(zigzag, 1) < recomputed.hac(zigzag, 0)
    )
    x = noise(30)
    windows = np.convolve(x - x.mean(), np.ones(5))
    assert recomputed.hac(x, 4) ** 2 == approx(windows @ windows / 5 / 30**2)
    assert recomputed.hac(x, 1) == approx(recomputed.one_lag_error(*acovf(x, nlag=1), 30))


def test_the_ledger_does_not_look_ahead_and_scales_with_the_weights():
    ledger, (weights, returns) = reference("backtest"), noise(2, 30, 3) / 10
    net = ledger.net_returns(weights, returns, 0.01)
    other = ledger.net_returns(
        np.vstack([weights[:10], -weights[10:]]), np.vstack([returns[:11], 2 * returns[11:]]), 0.01
    )
    assert np.flatnonzero(net != other)[0] == 10
    assert ledger.net_returns(2 * weights, returns, 0.01) == approx(2 * net)
    assert np.all(np.diff([ledger.max_drawdown(net[:t]) for t in range(1, 30)]) >= 0)


@pytest.mark.parametrize("periods", [12, 252])
def test_a_sharpe_ratios_error_depends_on_the_years_and_not_on_the_frequency(periods):
    net = noise(600, 4 * periods) + 0.5 / periods**0.5
    ratios = np.array([reference("backtest").sharpe(each, periods) for each in net])
    assert ratios.std() == approx(1 / 4**0.5, rel=0.1)
    assert stats.ttest_1samp(net, 0, axis=1).statistic == approx(ratios * 4**0.5)


def test_positive_autocorrelation_flatters_the_yearly_ratio():
    net = persistent(noise(24_000), 0.4) + 0.5
    sharpe = reference("backtest").sharpe
    assert sharpe(net, 12) > 1.3 * sharpe(net.reshape(-1, 12).sum(axis=1), 1)


@pytest.mark.parametrize("rho", [0, 0.9])
def test_each_adjustment_keeps_its_own_promise(rho):
    z = rho**0.5 * noise(1500, 1) + (1 - rho) ** 0.5 * noise(1500, 40, seed=1)
    p = stats.norm.sf(z + 4 * (np.arange(40) < 15))
    by_holm = np.apply_along_axis(reference("many-tests").holm, 1, p) <= 0.05
    by_bh = stats.false_discovery_control(p, axis=1) <= 0.05
    assert by_holm[:, 15:].any(axis=1).mean() < (0.03 if rho else 0.06)
    assert np.mean(by_bh[:, 15:].sum(axis=1) / np.maximum(by_bh.sum(axis=1), 1)) < 0.05
    assert rho or by_bh[:, 15:].any(axis=1).mean() > 0.3
    assert np.all(by_holm >= (40 * p <= 0.05))


def test_the_labs_answer():
    start = course.read(LAB)
    assert start["Sharpe, later"] == 0
    assert start["Sharpe, backtest"] == approx(recomputed.best_of(100, 5))
    others = course.read(LAB, years=20), course.read(LAB, correlation=0.9)
    course.assert_printed(
        LAB,
        *(f"{each['Sharpe, backtest']:.2f}" for each in (start, *others)),
        *(f"{start[label]:.1%}" for label in ("Passes alone", "Passes Holm")),
    )


def test_the_labs_formulas_match_simulated_days():
    rng, shown = (
        np.random.default_rng(0),
        course.read(LAB, trials=10, years=1, correlation=0.3, cost=2),
    )
    days = 0.3**0.5 * rng.normal(size=(252, 1000, 1)) + 0.7**0.5 * rng.normal(size=(252, 1000, 10))
    net = 10 / 252**0.5 * days - 2 / 252
    best = (net.mean(axis=0) / net.std(axis=0, ddof=1) * 252**0.5).max(axis=1)
    p = stats.t.sf(best, 251)
    assert best.mean() == approx(shown["Sharpe, backtest"], abs=0.07)
    assert np.mean(p < 0.05) == approx(shown["Passes alone"], abs=0.04)
    assert np.mean(10 * p < 0.05) == approx(shown["Passes Holm"], abs=0.015)
