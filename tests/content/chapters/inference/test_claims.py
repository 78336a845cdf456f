"""What the chapter on inference says in words, and its lab, tried out."""

from itertools import product

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from study.grading.sharing import borrow

course, recomputed = borrow(__file__, "../../course.py"), borrow(__file__, "recomputed.py")
approx = pytest.approx


def test_on_four_rows_only_students_t_on_normal_data_covers_as_promised():
    def coverage(rows, multiplier):
        return np.mean(abs(rows.mean(axis=1)) <= multiplier * stats.sem(rows, axis=1))

    rng = np.random.default_rng(0)
    normal, skewed = rng.normal(size=(20_000, 4)), rng.exponential(size=(20_000, 4)) - 1
    assert [coverage(normal, 1.96), coverage(normal, 3.18)] == approx([0.855, 0.95], abs=0.006)
    assert coverage(skewed, 3.18) < 0.9
    means = normal[:5000, list(product(range(4), repeat=4))].mean(axis=2)
    low, high = np.quantile(means, [0.025, 0.975], axis=1)
    assert np.mean((low <= 0) & (high >= 0)) == approx(0.8, abs=0.025)


def test_the_coupon_sample_has_the_losses_in_the_code():
    fit = recomputed.COUPONS.fit(disp=0)
    for language in "en", "zh":
        losses = f"({-fit.llnull / 20:.5f} - {-fit.llf / 20:.5f})"
        assert losses in course.sections("inference", language)["tests"]


def test_on_ten_and_ten_customers_wald_is_too_shy_and_the_likelihood_ratio_too_eager():
    wald = ratio = 0
    for bought in product(range(11), repeat=2):
        table = np.array([bought, np.subtract(10, bought)])
        chance = stats.binom.pmf(bought, 10, 0.7).prod()
        if table.sum(axis=1).all():
            test = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")
            ratio += chance * (test.pvalue < 0.05)
        # With an empty cell the fit runs off, and its standard error grows faster than its slope.
        if table.all():
            wald += chance * (sm.stats.Table2x2(table).log_oddsratio_pvalue() < 0.05)
    assert [round(100 * wald), round(100 * ratio)] == [2, 8]


def test_with_a_quadratic_loss_the_likelihood_ratio_is_walds_square():
    x, y = np.random.default_rng(0).normal(size=(2, 12))
    big, small = sm.OLS(y, course.with_ones(x)).fit(), sm.OLS(y, np.ones(12)).fit()
    assert small.ssr - big.ssr == approx(big.params[1] ** 2 / big.normalized_cov_params[1, 1])


def test_four_times_the_variance_doubles_the_error_and_the_sandwich_sees_it():
    rng = np.random.default_rng(0)
    Z = course.with_ones(np.repeat([0, 1], 1000))
    counts = 4 * rng.poisson(np.exp(Z @ [1, 0.5]) / 4, (500, len(Z)))
    slopes = np.log(counts[:, 1000:].mean(axis=1) / counts[:, :1000].mean(axis=1))
    model = sm.Poisson(counts[0], Z)
    usual, robust = model.fit(disp=0), model.fit(disp=0, cov_type="HC0")
    assert slopes.mean() == approx(0.5, abs=0.01)
    assert [2 * usual.bse[1], robust.bse[1]] == approx([slopes.std()] * 2, rel=0.1)
    bread, pushes = usual.cov_params(), Z * usual.resid_response[:, None]
    assert robust.cov_params() == approx(bread @ pushes.T @ pushes @ bread)


def test_copied_rows_fool_hc1_but_not_clustering_and_no_estimate_moves():
    x, y = np.random.default_rng(0).normal(size=(2, 100))
    once = sm.OLS(y, course.with_ones(x)).fit()
    copied = sm.OLS(np.repeat(y, 9), course.with_ones(np.repeat(x, 9)))
    clustered = copied.fit(cov_type="cluster", cov_kwds={"groups": np.arange(900) // 9})
    assert copied.fit().HC1_se == approx(once.HC1_se / 3, rel=0.02)
    assert clustered.bse == approx(once.HC1_se, rel=0.02)
    assert clustered.params == approx(once.params)


def test_a_row_of_high_leverage_makes_hc1_too_small_where_the_usual_formula_is_right():
    rng = np.random.default_rng(0)
    Z = course.with_ones([*rng.normal(size=99), -30])
    fits = [sm.OLS(y, Z).fit() for y in rng.normal(size=(200, 100))]
    usual, robust = np.mean([(fit.bse[1], fit.HC1_se[1]) for fit in fits], axis=0)
    real = np.sqrt(np.linalg.inv(Z.T @ Z)[1, 1])
    assert usual == approx(real, rel=0.05)
    assert robust < 0.5 * real


def test_the_bootstrap_never_reaches_the_true_maximum():
    rng = np.random.default_rng(0)
    sample = rng.uniform(size=200)
    maxima = rng.choice(sample, (1000, 200)).max(axis=1)
    assert np.mean(maxima == sample.max()) == approx(0.63, abs=0.04)


def panels(rng, count, stocks, days, rho):
    shared, own = rng.normal(size=(count, days, 1)), rng.normal(size=(count, days, stocks))
    return np.sqrt(rho) * shared + np.sqrt(1 - rho) * own


def test_with_each_days_means_removed_more_stocks_help_again():
    def spread(stocks, axis):
        rng = np.random.default_rng(0)
        x, y = (panels(rng, 300, stocks, 10, 0.5) for _ in range(2))
        x = x - x.mean(axis=axis, keepdims=True)
        return np.std(np.sum(x * y, axis=(1, 2)) / np.sum(x**2, axis=(1, 2)))

    assert spread(200, (1, 2)) / spread(50, (1, 2)) == approx(1, abs=0.15)
    assert spread(200, 2) / spread(50, 2) == approx(0.5, abs=0.1)


def test_resampling_days_finds_the_real_spread_and_resampling_rows_does_not():
    rng = np.random.default_rng(0)
    every = panels(rng, 500, 10, 200, 0.5)
    real, one = every.mean(axis=(1, 2)).std(), every[0]
    assert rng.choice(one, (500, 200)).mean(axis=(1, 2)).std() == approx(real, rel=0.15)
    assert rng.choice(one.ravel(), (500, 2000)).mean(axis=1).std() < 0.5 * real


@pytest.mark.parametrize(
    ("stocks", "days", "feature", "error"), [(5, 5, 0.2, 0.7), (20, 10, 0.6, 0.3)]
)
def test_the_labs_shortcut_matches_fits_to_whole_panels(stocks, days, feature, error):
    rng = np.random.default_rng(2)
    x, y = (panels(rng, 8000, stocks, days, rho) for rho in (feature, error))
    x, y = (each - each.mean(axis=(1, 2), keepdims=True) for each in (x, y))
    n, spread = stocks * days, np.sum(x**2, axis=(1, 2))
    slope = np.sum(x * y, axis=(1, 2)) / spread
    e = y - slope[:, None, None] * x
    usual = np.sqrt(np.sum(e**2, axis=(1, 2)) / (n - 2) / spread)
    correction = days / (days - 1) * (n - 1) / (n - 2)
    clustered = np.sqrt(correction * np.sum(np.sum(x * e, axis=2) ** 2, axis=1)) / spread
    model, groups = sm.OLS(y[0].ravel(), course.with_ones(x[0].ravel())), np.arange(n) // stocks
    theirs = model.fit(), model.fit(cov_type="cluster", cov_kwds={"groups": groups})
    assert [usual[0], clustered[0]] == approx([fit.bse[1] for fit in theirs])
    reaches = 1.96 * usual, stats.t.ppf(0.975, days - 1) * clustered
    shown = course.read("coverage", stocks=stocks, days=days, feature=feature, error=error)
    assert list(shown.values()) == approx(
        [
            *(100 * np.mean(abs(slope) <= reach) for reach in reaches),
            slope.std(),
            usual.mean(),
            clustered.mean(),
        ],
        rel=0.04,
    )


def test_the_labs_multipliers():
    for days, multiplier in course.script("coverage").MULTIPLIERS.items():
        assert multiplier == approx(stats.t.ppf(0.975, days - 1), abs=5e-4)


@pytest.mark.parametrize(
    ("stocks", "feature", "error"), [(50, 0.3, 0.3), (200, 0.1, 0.5), (50, 0, 0.9)]
)
def test_the_variance_grows_by_the_stated_factor(stocks, feature, error):
    shown = course.read("coverage", stocks=stocks, feature=feature, error=error)
    ratio = shown["SD of the slope"] / shown["Mean usual SE"]
    assert ratio**2 == approx(1 + (stocks - 1) * feature * error, rel=0.1)


def test_the_labs_text():
    shared, many = (
        course.read("coverage", error=0.3),
        course.read("coverage", error=0.3, stocks=500),
    )
    few = course.read("coverage", days=5, feature=0.9, error=0.9)
    assert few["Mean clustered SE"] < few["SD of the slope"]
    spreads = "SD of the slope", "Mean usual SE"
    course.assert_printed(
        "coverage",
        *(f"{shown['Usual covers, %']:.0f}%" for shown in (shared, many)),
        *(f"{shown['Clustered covers, %']:.0f}%" for shown in (shared, few)),
        *(f"{shown[label]:.3f}" for shown in (shared, many) for label in spreads),
    )
