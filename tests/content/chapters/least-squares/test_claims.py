"""What the chapter on least squares says in words, and its lab, tried out."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import linalg
from sklearn import metrics

from study.grading.sharing import borrow

course, recomputed = borrow(__file__, "../../course.py"), borrow(__file__, "recomputed.py")
fit, X, Y = recomputed.fit, recomputed.X, recomputed.Y
approx = pytest.approx


def test_the_normal_equations_lose_about_twice_the_digits():
    Z = np.vander(np.linspace(0, 1, 30), 9)
    y = Z.sum(axis=1)
    direct, normal = np.linalg.lstsq(Z, y)[0], np.linalg.solve(Z.T @ Z, Z.T @ y)
    assert abs(direct - 1).max() < 1e-9 < 1e-7 < abs(normal - 1).max()


def test_inv_often_accepts_dependent_columns_and_returns_a_worse_fit():
    def is_silently_wrong(x, y):
        Z = course.with_ones(np.outer(x, [1, 0.3]))
        try:
            theta = np.linalg.inv(Z.T @ Z) @ Z.T @ y
        except np.linalg.LinAlgError:
            return False
        return np.sum((y - Z @ theta) ** 2) > 1.01 * fit(x, y).ssr

    samples = np.random.default_rng(0).normal(size=(20, 2, 10))
    assert any(is_silently_wrong(x, x + noise) for x, noise in samples)


def test_noise_features_raise_the_training_r_squared_to_one():
    y, *noise = np.random.default_rng(0).normal(size=(8, 8))
    fits = [fit(np.transpose(noise[:k]), y) for k in range(1, 8)]
    scores = [each.rsquared for each in fits]
    assert scores == sorted(scores)
    assert scores[-1] == approx(1)
    assert scores == approx([np.corrcoef(y, each.fittedvalues)[0, 1] ** 2 for each in fits])


def test_without_an_intercept_statsmodels_compares_with_zero():
    line, through_origin = fit(X, Y), sm.OLS(Y, X).fit()
    pred = through_origin.fittedvalues
    assert through_origin.rsquared == approx(recomputed.r_squared(Y, pred, 0))
    assert metrics.r2_score(Y, pred) == approx(recomputed.r_squared(Y, pred, Y.mean()))
    assert through_origin.ssr > line.ssr
    assert through_origin.rsquared > line.rsquared


def test_a_fitted_value_follows_its_target_by_the_leverage():
    x, y = np.append(X, 9), np.append(Y, 13.5)
    moves = [fit(x, y + step).fittedvalues - fit(x, y).fittedvalues for step in np.eye(5)]
    assert np.diag(moves) == approx(recomputed.leverages(x))
    assert fit(x, y).params == approx(fit(X, Y).params)


def test_nine_parts_and_their_total_correlate_by_a_third():
    parts = linalg.hadamard(16)[:, 1:10]
    correlations = np.corrcoef(parts.T, parts.sum(axis=1))
    assert (correlations - np.eye(10)).max() == approx(1 / 3)
    assert np.linalg.matrix_rank(correlations) == 9


def test_two_quiet_days_have_larger_residuals_than_the_crash():
    sizes = abs(fit(recomputed.MARKET, recomputed.STOCK).resid)
    assert np.sum(sizes > sizes[-1]) == 2


@pytest.mark.parametrize(("correlation", "rows", "noise"), [(0, 20, 2), (0.99, 50, 1)])
def test_the_labs_readouts_match_a_simulation_with_skewed_noise(correlation, rows, noise):
    rng, script = np.random.default_rng(2), course.script("collinearity")
    Z, probe = script.design(correlation, rows), script.probe(2)
    training, new = noise * (rng.exponential(size=(2, rows, 20_000)) - 1)
    misses = np.linalg.pinv(Z) @ training
    shown = course.read("collinearity", correlation=correlation, rows=rows, noise=noise)
    assert list(shown.values()) == approx(
        [
            recomputed.vif(Z[:, 1:]),
            misses[1].std(),
            (misses[1] + misses[2]).std(),
            np.sqrt(np.mean((new - Z @ misses) ** 2)),
            np.sqrt(np.mean((new[0] - probe @ misses) ** 2)),
        ],
        rel=0.025,
    )


def test_the_labs_text():
    apart, close = course.read("collinearity"), course.read("collinearity", correlation=0.99)
    many = course.read("collinearity", correlation=0.99, rows=500)
    labels = "SD of θ₁", "Error, similar rows", "Error, probe"
    course.assert_printed(
        "collinearity",
        f"{close['SD of θ₁'] / apart['SD of θ₁']:.1f}",
        f"{many['SD of θ₁']:.2f}",
        *(f"{shown[label]:.2f}" for shown in (apart, close) for label in labels),
    )
