"""What the chapter on mixtures says in words, and its lab, tried out."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB

from study.grading.sharing import borrow

course, recomputed = borrow(__file__, "../../course.py"), borrow(__file__, "recomputed.py")
lda, em, X, Y = recomputed.lda, recomputed.em, recomputed.X, recomputed.Y
approx = pytest.approx
LAB = "double-counting"


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def logistic_slope(x, y):
    return sm.Logit(y, course.with_ones(x)).fit(disp=0).params[1]


def test_lda_is_the_more_precise_on_normal_classes(rng):
    y = np.arange(200) % 2
    samples = 2 * y + rng.normal(size=(60, 200))
    slopes = np.array([[lda(np.c_[x], y).coef_[0, 0], logistic_slope(x, y)] for x in samples])
    ours, logistic = np.mean((slopes - 2) ** 2, axis=0)
    assert ours < 0.8 * logistic


def test_lda_stays_wrong_on_skewed_features_with_linear_log_odds(rng):
    x = rng.exponential(size=20_000)
    y = rng.random(len(x)) < special.expit(2 * x - 4)
    assert logistic_slope(x, y) == approx(2, abs=0.1)
    assert lda(np.c_[x], y).coef_[0, 0] > 2.5


def test_the_pooled_covariance_needs_as_many_rows_as_features_and_classes(rng):
    ranks = [np.linalg.matrix_rank(lda(rng.normal(size=(6, k)), Y).covariance_) for k in (4, 5)]
    assert ranks == [4, 4]


def test_units_change_clusters_but_not_ldas_posteriors(rng):
    y = np.arange(100) % 2
    rows = rng.normal(size=(100, 2)) + np.outer(y, [8, 0])
    rescaled = rows * [1, 1000]
    found = [KMeans(2, n_init=3, random_state=0).fit_predict(each) for each in (rows, rescaled)]
    assert [metrics.adjusted_rand_score(y, each) for each in found] == approx([1, 0], abs=0.1)
    assert lda(rows, y).predict_proba(rows) == approx(lda(rescaled, y).predict_proba(rescaled))


def test_repeating_one_of_two_features_spoils_the_ranking(rng):
    y = np.arange(4000) % 2
    rows = rng.normal(size=(4000, 2)) + y[:, None]
    plain, repeated = (
        metrics.roc_auc_score(y, GaussianNB().fit(each, y).predict_proba(each)[:, 1])
        for each in (rows, rows[:, [0, 1, 1, 1, 1, 1]])
    )
    assert repeated < plain - 0.02


def test_an_empty_clusters_centre_is_moved_to_a_far_row_and_a_nan_would_win_every_row():
    assert 9 in recomputed.kmeans([0, 1, 2, 9], [1, 100], 1).cluster_centers_
    assert np.argmin([0, np.nan, 1]) == 1


def test_clusters_in_noise_differ_significantly_and_more_of_them_fit_new_rows_better(rng):
    rows, new = rng.normal(size=(2, 500, 1))
    fits = [KMeans(count, n_init=2, random_state=0).fit(rows) for count in (2, 4, 8)]
    assert stats.ttest_ind(*(rows[fits[0].labels_ == c, 0] for c in (0, 1))).pvalue < 1e-50
    assert np.all(np.diff([fit.score(new) for fit in fits]) > 0)


def test_em_never_lowers_the_likelihood_and_cannot_part_equal_components(rng):
    rows = rng.exponential(size=(200, 1))
    fit = em([0.2, 0.3, 0.5], [0, 1, 2], [1, 1, 1], 30, rows)
    assert np.all(np.diff(fit.lower_bounds_) > 0)
    assert em([0.5, 0.5], [1, 1], [2, 2], 20).means_[:, 0] == approx([X.mean()] * 2)


def test_added_variance_can_lower_the_likelihood():
    best = GaussianMixture(reg_covar=0).fit(X)
    start = {"means_init": best.means_, "precisions_init": best.precisions_}
    assert GaussianMixture(reg_covar=0.5, **start).fit(X).score(X) < best.score(X)


def test_with_a_tiny_shared_variance_em_moves_the_means_as_k_means_does(rng):
    rows = rng.normal(size=(50, 1))
    means = em([0.5, 0.5], [0, 1], [1e-6, 1e-6], 1, rows).means_
    assert means == approx(recomputed.kmeans(rows, [0, 1], 1).cluster_centers_)


def test_one_heavy_tailed_population_is_fitted_better_by_a_narrow_and_a_wide_bell(rng):
    rows, new = rng.standard_t(3, size=(2, 3000, 1))
    two = em([0.5, 0.5], [-1, 1], [1, 2], 60, rows)
    assert two.score(new) > GaussianMixture().fit(rows).score(new) + 0.05
    assert two.covariances_.max() > 4 * two.covariances_.min()


def test_on_independent_days_the_rule_wins_only_by_seeing_the_same_day(rng):
    weights, means, widths = recomputed.REGIMES
    drawn = rng.choice(2, 200_000, p=weights)
    returns = rng.normal(means[drawn], widths[drawn])
    calm = np.argmax(weights * stats.norm.pdf(returns[:, None], means, widths), axis=1) == 0
    assert np.mean(calm * returns) > returns.mean() + 0.05
    assert np.mean(calm[:-1] * returns[1:]) == approx(returns.mean(), abs=0.01)


@pytest.mark.parametrize(("correlation", "prior", "use_lda"), [(1, 0.5, 0), (0.4, 0.2, 1)])
def test_the_labs_readouts_match_models_fitted_to_a_simulation(rng, correlation, prior, use_lda):
    y = rng.random(60_000) < prior
    shared, own = rng.normal(size=(len(y), 1)), rng.normal(size=(len(y), 3))
    rows = y[:, None] - 0.5 + np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own
    model, row = lda(rows, y) if use_lda else GaussianNB().fit(rows, y), np.ones((1, 3))
    p = model.predict_proba(rows)[:, 1]
    shown = course.read(LAB, copies=3, correlation=correlation, prior=prior, lda=use_lda)
    assert list(shown.values()) == approx(
        [
            model.predict_proba(row)[0, 1],
            lda(rows, y).predict_proba(row)[0, 1],
            metrics.roc_auc_score(y, p),
            metrics.log_loss(y, p),
            1 / rows[~y].mean(axis=1).var(),
        ],
        rel=0.025,
    )


def test_the_labs_text():
    one, five = course.read(LAB), course.read(LAB, copies=5)
    apart = course.read(LAB, copies=5, correlation=0)
    assert course.read(LAB, copies=5, lda=1) == approx(one)
    assert five["AUC"] == one["AUC"]
    assert apart["True probability"] == five["Model's probability"]
    course.assert_printed(
        LAB,
        *course.fixed(2, five["True probability"], one["Log loss"], five["Log loss"], np.log(2)),
        *course.fixed(3, five["Model's probability"], five["AUC"], apart["AUC"]),
    )
