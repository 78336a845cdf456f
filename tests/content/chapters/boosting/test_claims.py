"""What the chapter on boosting says in words, and its lab, tried out."""

import numpy as np
import pytest
import sklearn
from scipy import special
from sklearn import metrics
from sklearn.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    HistGradientBoostingClassifier,
)

from study.grading.sharing import borrow

course, recomputed = borrow(__file__, "../../course.py"), borrow(__file__, "recomputed.py")
stumps, X, Y = recomputed.stumps, recomputed.X, recomputed.Y
approx = pytest.approx
LAB = "too-many-rounds"


def test_the_training_error_never_rises_even_on_noise():
    rng = np.random.default_rng(0)
    for rate in 0.1, 1:
        model = stumps(30, rate).fit(rng.normal(size=(40, 2)), rng.normal(size=40))
        assert np.all(np.diff(model.train_score_) < 0)


def test_stumps_have_no_interaction_and_deeper_trees_do():
    features = np.random.default_rng(0).uniform(size=(100, 2))
    corners = [[0.2, 0.2], [0.2, 0.8], [0.8, 0.2], [0.8, 0.8]]
    model = stumps(60, 0.3).fit(features, features.prod(axis=1))
    assert model.predict(corners) @ [1, -1, -1, 1] == approx(0)
    assert model.predict([[1, 1]]) == model.predict([[50, 50]])
    model.set_params(max_depth=2).fit(features, features.prod(axis=1))
    assert model.predict(corners) @ [1, -1, -1, 1] == approx(0.36, abs=0.1)


def test_stumps_can_memorise_a_product_on_scattered_rows():
    seen, new = np.random.default_rng(0).uniform(size=(2, 8, 2))
    model = stumps(200, 1).fit(seen, seen.prod(axis=1))
    assert model.predict(seen) == approx(seen.prod(axis=1), abs=0.001)
    assert model.predict(new) != approx(new.prod(axis=1), abs=0.05)


def test_a_penalty_can_make_the_gain_negative():
    def gain(lam):
        return recomputed.parabola(4, 2, lam).fun - 2 * recomputed.parabola(2, 1, lam).fun

    assert gain(1) < gain(0) - 0.1 and gain(0) == approx(0)


def test_the_librarys_early_stopping():
    rng = np.random.default_rng(0)
    features, y = rng.normal(size=(10_001, 1)), rng.integers(2, size=10_001)
    model = HistGradientBoostingClassifier(max_iter=1, max_depth=1, random_state=0)
    assert (model.validation_fraction, model.max_bins) == (0.1, 255)
    assert model.fit(features, y).do_early_stopping_
    assert not model.fit(features[1:], y[1:]).do_early_stopping_
    held_out = {"X_val": features[200:999], "y_val": y[200:999]}
    is_ignored = not len(model.fit(features[:200], y[:200], **held_out).validation_score_)
    assert is_ignored or not sklearn.__version__.startswith("1.9.")
    model.set_params(max_iter=100, early_stopping=True).fit(features[:200], y[:200], **held_out)
    kept = metrics.log_loss(y[200:999], model.predict_proba(features[200:999]))
    assert kept == approx(-model.validation_score_[-1])
    assert kept > -model.validation_score_.max() + 1e-4


@pytest.mark.exhaustive
def test_overlapping_targets_make_a_random_development_set_stop_late():
    """The features are random walks that say nothing about the returns."""
    rng, chosen = np.random.default_rng(0), []
    for _ in range(7):
        features = rng.normal(size=(600, 3)).cumsum(axis=0)
        y = np.convolve(rng.normal(size=619), np.ones(20), "valid")
        days, shuffled = np.arange(600), rng.permutation(600)
        for fit, held in (shuffled[:480], shuffled[480:]), (days[:460], days[480:]):
            model = GradientBoostingRegressor(random_state=0).fit(features[fit], y[fit])
            errors = [np.mean((y[held] - p) ** 2) for p in model.staged_predict(features[held])]
            chosen.append(np.argmin(errors))
    assert np.median(chosen[::2]) > 90 and np.median(chosen[1::2]) < 20


def test_a_quantile_leaf_is_the_quantile_of_its_residuals():
    rng = np.random.default_rng(0)
    side = np.repeat([0, 1], 21)
    y = rng.normal(size=42) + 5 * side
    model = stumps(1, 1).set_params(loss="quantile", alpha=0.75).fit(side[:, None], y)
    expected = np.quantile(y.reshape(2, 21), 0.75, axis=1, method="inverted_cdf")
    assert model.predict([[0], [1]]) == approx(expected)


def test_the_interpolated_quantile_is_not_the_cheapest():
    stocks = np.arange(0, 12, 0.5)
    losses = [metrics.mean_pinball_loss(Y, np.full(6, stock), alpha=0.75) for stock in stocks]
    assert stocks[np.argmin(losses)] == 8 != np.quantile(Y, 0.75)


def test_a_constant_has_the_right_hit_rate_and_a_worse_loss():
    scale = np.repeat([1, 3], [16_000, 4_000])
    earlier, y = scale * np.random.default_rng(0).normal(size=(2, len(scale)))
    constant, true = np.full(len(y), np.quantile(earlier, 0.05)), scale * special.ndtri(0.05)
    hits = y < constant
    assert hits.mean() == approx(0.05, abs=0.005)
    assert hits[scale == 1].mean() < 0.02 and hits[scale == 3].mean() > 0.15
    worse, better = (metrics.mean_pinball_loss(y, pred, alpha=0.05) for pred in (constant, true))
    assert worse > 1.1 * better


def test_half_the_rate_needs_about_twice_the_rounds():
    script = course.script(LAB)
    _, _, truth = script.sample(0.2)
    fast, slow = (script.log_loss(script.boosted(rate, 3, 0.2), truth) for rate in (0.1, 0.05))
    at = script.ROUNDS.index
    assert fast[[at(5), at(10), at(50)]] == approx(slow[[at(10), at(20), at(100)]], abs=0.01)


@pytest.mark.parametrize(("rounds", "depth", "within"), [(20, 1, 0.002), (500, 3, 0.02)])
def test_the_lab_agrees_with_scikit_learn(rounds, depth, within):
    """Not exactly: they break ties, and place thresholds within gaps, in different ways."""
    script = course.script(LAB)
    rows, y, truth = script.sample(0.2)
    model = GradientBoostingClassifier(n_estimators=rounds, max_depth=depth, random_state=0)
    p = model.fit(script.GRID.T[rows], y).predict_proba(script.GRID.T)[:, 1]
    both, weights = (np.repeat([1, 0], len(p)), np.tile(p, 2)), np.r_[truth, 1 - truth]
    assert list(course.read(LAB, rounds=rounds, depth=depth).values()) == approx(
        [
            metrics.log_loss(y, p[rows]),
            metrics.log_loss(*both, sample_weight=weights),
            metrics.log_loss([0, 1], [0.5, 0.5]),
            metrics.roc_auc_score(*both, sample_weight=weights),
        ],
        abs=within,
    )


def test_the_labs_text():
    early, late = course.read(LAB), course.read(LAB, rounds=500)
    others = course.read(LAB, rounds=500, rate=0.01), course.read(LAB, rounds=500, depth=1)
    figures = [*late.values(), early["AUC, new rows"]]
    figures += [shown["Loss, new rows"] for shown in (early, *others)]
    course.assert_printed(LAB, *course.fixed(2, figures))
