"""What the chapter on ridge and the lasso says in words, and its lab, tried out."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import ElasticNet, LassoCV, RidgeCV, lasso_path
from sklearn.model_selection import GroupKFold

from study.grading.sharing import borrow

course, recomputed = borrow(__file__, "../../course.py"), borrow(__file__, "recomputed.py")
ridge, lasso, LINE, Y = recomputed.ridge, recomputed.lasso, recomputed.LINE, recomputed.Y
approx = pytest.approx


def test_statsmodels_has_our_scale_but_penalises_the_ones():
    model, ours = sm.OLS(Y, course.with_ones(LINE)), ridge(LINE, Y, 0.5)
    assert model.fit_regularized(alpha=np.array([0, 0.5]), L1_wt=0).params == approx([1.5, 1])
    assert model.fit_regularized(alpha=0.5, L1_wt=0).params[0] < ours.intercept_ - 0.5


def test_statsmodels_fits_the_lasso_by_default():
    model = sm.OLS(Y, course.with_ones(LINE))
    assert model.fit_regularized(alpha=np.array([0, 3.75])).params == approx([3, 0])


def test_the_colleagues_ridge_spares_per_cents_but_not_fractions():
    rng = np.random.default_rng(0)
    per_cents = 2 * rng.normal(size=(60, 1))
    kept = [ridge(X, X[:, 0], 0.1 / 60).coef_[0] for X in (per_cents, per_cents / 100)]
    assert kept[0] > 0.99 and kept[1] < 0.25


@pytest.mark.parametrize("fit", [ridge, lasso])
def test_larger_numbers_are_shrunk_less_and_the_intercept_is_free(fit):
    assert fit(LINE, Y, 0.5).coef_ < 100 * fit(100 * LINE, Y, 0.5).coef_ < 1.4
    assert fit(LINE, Y + 100, 0.5).predict(LINE) == approx(fit(LINE, Y, 0.5).predict(LINE) + 100)


def test_ridge_splits_copies_evenly_and_the_lasso_does_not():
    copies = LINE * [1, 1]
    assert ridge(copies, Y, 1).coef_ == approx([0.5, 0.5])
    assert lasso(copies, Y, 0.5).coef_ == approx([1, 0])


def test_a_third_sweep_changes_nothing():
    settled = lasso(recomputed.PAIR, recomputed.PAIR_Y, 1).coef_
    assert recomputed.after_sweeps(2) == approx(settled)


def test_updates_from_old_residuals_swing_ever_wider():
    S, w, sizes = 0.9 + 0.1 * np.eye(3), np.zeros(3), []
    for _ in range(10):
        c = 1 - S @ w + w
        w = np.sign(c) * np.maximum(abs(c) - 0.1, 0)
        sizes.append(w[0])
    assert sizes[-1] < -10 * sizes[0] < 0 < sizes[-2]


def test_the_lassos_first_pick_among_noise_is_nearly_always_significant():
    def p_value(sample):
        X, y = sample[:, 1:], sample[:, 0]
        (first,) = np.flatnonzero(lasso(X, y, 0.99999 * recomputed.first_penalty(X, y)).coef_)
        return stats.linregress(X[:, first], y).pvalue

    samples = stats.zscore(np.random.default_rng(0).normal(size=(40, 60, 101)), axis=1)
    assert np.mean([p_value(each) < 0.05 for each in samples]) > 0.9


@pytest.mark.parametrize(("useful", "ridge_wins"), [(3, False), (100, True)])
def test_ridge_suits_many_small_effects_and_the_lasso_a_few_large_ones(useful, ridge_wins):
    rng, w = np.random.default_rng(0), (np.arange(100) < useful) * 2 / np.sqrt(useful)
    for X in rng.normal(size=(3, 80, 100)):
        y = X @ w + rng.normal(size=80)
        by_lasso = lasso_path(X, y, alphas=15, eps=0.02)[1].T
        by_ridge = [ridge(X, y, lam).coef_ for lam in np.geomspace(0.05, 5, 8)]
        misses = [np.linalg.norm(path - w, axis=1).min() for path in (by_ridge, by_lasso)]
        assert (misses[0] < misses[1]) == ridge_wins


def test_related_rows_flatter_leave_one_out_and_weaken_its_penalty():
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(20), 10)
    X = rng.normal(size=(20, 30))[patient] + 0.1 * rng.normal(size=(200, 30))
    y = rng.normal(size=20)[patient] + 0.3 * rng.normal(size=200)
    alphas, folds = [1, 100, 10_000], list(GroupKFold(4).split(X, y, patient))
    by_row = RidgeCV(alphas).fit(X, y)
    by_patient = RidgeCV(alphas, cv=folds, scoring="neg_mean_squared_error").fit(X, y)
    assert by_row.alpha_ < by_patient.alpha_
    assert -by_row.best_score_ < -by_patient.best_score_ / 2


def test_lasso_cv_goes_down_from_lam_max_and_takes_the_lowest_mean():
    rng = np.random.default_rng(0)
    X = rng.normal(2, size=(30, 4))
    y = X[:, 0] + rng.normal(size=30)
    model, start = LassoCV().fit(X, y), abs(np.cov(X.T, y, ddof=0)[-1, :-1]).max()
    assert model.alphas_ == approx(np.geomspace(start, start / 1000, 100))
    assert model.alpha_ == model.alphas_[model.mse_path_.mean(axis=1).argmin()]


@pytest.mark.exhaustive
def test_the_rule_is_sparser_and_predicts_a_little_worse():
    rng, w, results = np.random.default_rng(0), np.repeat([1, 0], [4, 16]), []
    for X in rng.normal(size=(30, 100, 20)):
        y = X @ w + 2 * rng.normal(size=100)
        search = LassoCV(alphas=30, eps=0.01).fit(X, y)
        means = search.mse_path_.mean(axis=1)
        limit = means.min() + stats.sem(search.mse_path_[means.argmin()])
        fits = search.coef_, lasso(X, y, search.alphas_[means <= limit].max()).coef_
        results.append([[np.count_nonzero(each), 4 + np.sum((each - w) ** 2)] for each in fits])
    size, error = np.divide(*np.mean(results, axis=0)[::-1])
    assert size < 1 < error < 1.25


@pytest.mark.parametrize(("penalty", "share"), [(0.2, 1), (0.2, 0.5), (2, 1), (0.5, 0)])
def test_the_labs_slopes_are_scikit_learns(penalty, share):
    script = course.script("twins")
    X, y = script.draw(0.99)
    slopes = script.slopes(*script.moments(0.99), penalty, share)
    model = ElasticNet(penalty, l1_ratio=share, tol=1e-12, max_iter=100_000)
    for i in range(10):
        fit = model.fit(X[i], y[i]) if share else ridge(X[i], y[i], penalty)
        assert slopes[i] == approx(fit.coef_, abs=1e-7)


def test_the_labs_text():
    close, mixed = (course.read("twins", correlation=0.99, share=share) for share in (1, 0.5))
    assert min(course.read("twins")["Keeps both"], mixed["Keeps both"]) > 0.995
    script = course.script("twins")
    dropped = script.slopes(*script.moments(0.99), 0.2, 1) == 0
    assert dropped[:, 0].sum() / dropped.sum() == approx(0.5, abs=0.05)
    assert dropped[:20].any(axis=0).all()
    spreads = close["SD of w₁"], close["SD of w₁ + w₂"], mixed["SD of w₁"]
    course.assert_printed("twins", f"{close['Keeps just one']:.0%}", *course.fixed(2, spreads))
