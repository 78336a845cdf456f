"""What the chapter on neighbours and kernels says in words, and its lab, tried out."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.svm import SVC, LinearSVC

from study.grading.sharing import borrow

course, recomputed = borrow(__file__, "../../course.py"), borrow(__file__, "recomputed.py")
approx, ridge = pytest.approx, recomputed.ridge
LAB = "lost-neighbours"

rng = np.random.default_rng(0)
Y = (np.arange(60) < 25).astype(int)
X, NEW = rng.normal(size=(60, 2)) + 1.5 * Y[:, None], rng.normal(size=(20, 2))


def test_the_expanded_square_loses_digits_until_it_is_centred():
    def expanded(A):
        return (A**2).sum(axis=1)[:, None] + (A**2).sum(axis=1) - 2 * A @ A.T

    far = X + 1e6
    true = cdist(far, far, "sqeuclidean")
    assert 1e-4 < abs(expanded(far) - true).max() < 2e-3
    assert abs(expanded(far - far.mean(axis=0)) - true).max() < 1e-12
    assert expanded(np.random.default_rng(0).normal(size=(60, 9))).min() < 0


def test_one_neighbour_fits_any_labels_and_all_give_the_base_rate():
    tosses = np.random.default_rng(1).integers(0, 2, len(X))
    assert KNeighborsClassifier(1).fit(X, tosses).score(X, tosses) == 1
    assert KNeighborsClassifier(len(X)).fit(X, Y).predict_proba(NEW)[:, 1] == approx(Y.mean())


def test_kernel_ridge_is_ridge_on_the_made_features():
    def made(A):
        products = np.einsum("ij,ik->ijk", A, A).reshape(len(A), -1)
        return course.with_ones(np.c_[np.sqrt(2) * A, products])

    dual = KernelRidge(alpha=3, kernel="poly", degree=2, gamma=1, coef0=1).fit(X, Y)
    primal = Ridge(alpha=3, fit_intercept=False).fit(made(X), Y)
    assert dual.predict(NEW) == approx(primal.predict(made(NEW)))
    assert dual.dual_coef_ == approx((Y - dual.predict(X)) / 3)
    assert KernelRidge().kernel == "linear"


def test_the_ends_of_an_rbf_fit():
    y = 100.0 + Y
    assert ridge(X, y, 1, 0.01).predict([[30, 30]]) == approx(0)
    spikes = ridge(X, y, 1e6, 1e-9)
    assert spikes.predict(X) == approx(y)
    assert spikes.predict(NEW) == approx(0, abs=1e-9)
    assert np.ptp(ridge(X, y, 1e-9, 0.01).predict(NEW)) < 1e-4
    assert rbf_kernel(10 * X, gamma=0.02) == approx(rbf_kernel(X, gamma=2))


def test_wide_bumps_need_large_heights_of_both_signs():
    x = recomputed.column(np.linspace(0, 6, 30))
    wide, narrow = (ridge(x, np.sin(x), gamma, 1e-6).dual_coef_ for gamma in (0.01, 1))
    assert min(wide.max(), -wide.min()) > 100 * abs(narrow).max()


def test_only_the_support_vectors_matter():
    def fit(rows):
        return SVC(kernel="linear", tol=1e-9).fit(rows, Y)

    svm, signs = fit(X), 2 * Y - 1
    margins = signs * svm.decision_function(X)
    inside, within = np.flatnonzero(margins < 0.9999), np.flatnonzero(margins < 1.0001)
    assert margins.min() < 0
    assert set(inside) < set(svm.support_) == set(within)
    moved = X + np.outer(signs * (margins > 1.0001), 5 * svm.coef_)
    assert fit(moved).coef_ == approx(svm.coef_, abs=1e-4)


def test_the_gradient_is_not_zero_at_a_minimum_on_a_corner():
    lam, signs = 0.1, 2 * Y - 1
    svm = SVC(kernel="linear", C=1 / (len(Y) * lam), tol=1e-9).fit(X, Y)
    margins = signs * svm.decision_function(X)
    assert abs(margins - 1).min() < 1e-6
    assert np.linalg.norm(lam * svm.coef_ - (signs * (margins < 1 - 1e-6)) @ X / len(Y)) > 0.001


def test_copies_of_a_feature_change_the_neighbours_only_beside_other_features():
    def neighbours(columns):
        return cdist(NEW[:, columns], X[:, columns]).argmin(axis=1).tolist()

    assert neighbours([0] * 100) == neighbours([0])
    assert neighbours([0] * 100 + [1]) != neighbours([0, 1])


def test_linear_svc_squares_the_hinge_and_penalises_the_intercept():
    assert LinearSVC().loss == "squared_hinge"
    for model, moves in (SVC(kernel="linear", tol=1e-6), False), (LinearSVC(), True):
        here, there = (model.fit(X + shift, Y).coef_.copy() for shift in (0, 20))
        assert (abs(here - there).max() > 0.05) == moves


def test_similar_days_seem_to_forecast_random_prices():
    prices = np.random.default_rng(0).normal(size=(2580, 40)).cumsum(axis=0)
    days = np.arange(60, 2560)
    past, rises = prices[days] - prices[days - 60], (prices[days + 20] - prices[days]).sum(1) > 0
    near = NearestNeighbors(n_neighbors=5).fit(past).kneighbors()[1]
    assert np.mean((rises[near].mean(axis=1) > 0.5) == rises) == approx(0.9, abs=0.03)
    assert np.median(abs(near - np.arange(len(days))[:, None])) <= 3
    later = KNeighborsClassifier().fit(past[:1200], rises[:1200]).score(past[1220:], rises[1220:])
    assert later == approx(0.5, abs=0.1)


def test_the_lab_agrees_with_the_library():
    script, scores, best = course.script(LAB), [], []
    for repeat in range(script.REPEATS):
        X_new, y_new, X, y = script.samples(repeat, 100, 10)
        scores.append(KNeighborsClassifier(3).fit(X[:, :22], y).score(X_new[:, :22], y_new))
        best.append(np.mean((X_new[:, 0] / 10 + X_new[:, 1] > 0) == y_new))
    shown = course.read(LAB, noise=20, rows=100, k=3, unit=10)
    assert shown["Accuracy"] == approx(np.mean(scores))
    assert shown["Best possible"] == approx(np.mean(best), abs=0.02)


def test_the_labs_text():
    clean, noisy = course.read(LAB), course.read(LAB, noise=200)
    more, louder = course.read(LAB, noise=200, rows=800), course.read(LAB, noise=200, unit=100)
    course.assert_printed(
        LAB,
        str(course.script(LAB).REPEATS),
        f"{noisy['Best possible']:.0%}",
        *(f"{shown['Accuracy']:.0%}" for shown in (clean, noisy, more, louder)),
        *(f"{shown['Nearest / mean distance']:.2f}" for shown in (clean, noisy)),
    )
    assert course.read(LAB, unit=100)["Accuracy"] < clean["Accuracy"] - 0.05
