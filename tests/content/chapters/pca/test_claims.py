"""What the chapter on principal components says in words, and its lab, tried out."""

import numpy as np
import pytest
from sklearn import covariance
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.linear_model import LinearRegression, Ridge

from study.grading.sharing import borrow

course, recomputed = borrow(__file__, "../../course.py"), borrow(__file__, "recomputed.py")
MARKS, least_risky = recomputed.MARKS, recomputed.least_risky
approx = pytest.approx


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def error(fit, X):
    return np.sum((X - fit.inverse_transform(fit.transform(X))) ** 2)


def eigenvalues(X):
    return np.linalg.eigvalsh(np.corrcoef(X.T))


def test_without_centring_the_first_direction_points_at_the_mean():
    X = MARKS * [1, -1] + [0, 120]
    towards = X.mean(axis=0) / np.linalg.norm(X.mean(axis=0))
    for first in np.linalg.svd(X)[2][0], TruncatedSVD(1, random_state=0).fit(X).components_[0]:
        assert abs(first @ towards) > 0.999
    assert abs(PCA(1).fit(X).components_[0] @ towards) < 0.3


def test_eigh_has_the_first_component_in_its_last_column():
    assert abs(np.linalg.eigh(np.cov(MARKS.T))[1][:, -1]) == approx([0.8, 0.6])


def test_the_second_score_predicts_what_the_first_cannot():
    scores, y = PCA().fit_transform(MARKS), [5, -5, 0, 5, -5]
    fits = [LinearRegression().fit(x, y).score(x, y) for x in (scores[:, :1], scores[:, 1:])]
    assert fits == approx([0, 1])


def test_ridge_shrinks_most_along_the_least_variance():
    y, V = [1, 0, 4, 9, 2], PCA().fit(MARKS).components_
    kept = V @ Ridge(100).fit(MARKS, y).coef_ / (V @ LinearRegression().fit(MARKS, y).coef_)
    assert 0 < kept[1] < kept[0] < 1


def test_on_an_arch_one_score_is_a_function_of_the_other():
    x = np.linspace(-1, 1, 9)
    first, second = PCA().fit_transform(np.column_stack([x, -(x**2) / 2])).T
    assert abs(np.corrcoef(first**2, second)[0, 1]) == approx(1)


def test_held_out_error_falls_with_every_component_and_with_leakage(rng):
    train, test = rng.normal(size=(2, 30, 10))
    errors = [error(PCA(k).fit(train), test) for k in range(1, 11)]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] == approx(0)
    assert error(PCA(3).fit(np.vstack([train, test])), test) < 0.9 * errors[2]


def test_noise_fills_the_range_and_heavy_tails_or_dependence_pass_it(rng):
    def ends(samples):
        return np.mean([np.linalg.eigvalsh(np.cov(X.T))[[0, -1]] for X in samples], axis=0)

    drawn = rng.normal(size=(20, 401, 100))
    assert ends(drawn[:, 1:]) == approx([0.25, 2.25], rel=0.08)
    assert ends((drawn[:, 1:] + drawn[:, :-1]) / np.sqrt(2))[1] > 2.5
    assert ends(rng.standard_t(3, size=(20, 400, 100)) / np.sqrt(3))[1] > 3


def test_the_extreme_eigenvalues_are_biased_outwards(rng):
    samples = rng.normal(size=(1000, 6, 3)) * np.sqrt([1, 2, 3])
    S = np.array([np.cov(X.T) for X in samples])
    assert S.mean(axis=0) == approx(np.diag([1, 2, 3]), abs=0.15)
    smallest, _, largest = np.linalg.eigvalsh(S).mean(axis=0)
    assert smallest < 0.6 < 3.8 < largest


def test_shrinking_restores_the_rank_and_keeps_the_components(rng):
    S = np.cov(rng.normal(size=(5, 10)).T)
    shrunk = covariance.shrunk_covariance(S, 0.3)
    assert [np.linalg.matrix_rank(each) for each in (S, shrunk)] == [4, 10]
    before, after = (np.linalg.eigh(each)[1][:, -4:] for each in (S, shrunk))
    assert abs(before.T @ after) == approx(np.eye(4))


@pytest.mark.parametrize("assets", [125, 200])
def test_the_promised_and_true_variances_lie_either_side_of_the_least(rng, assets):
    _, truth = course.script("noise-factors").market(assets, 2, 0.3)
    best, root, found = least_risky(truth), np.linalg.cholesky(truth), []
    for _ in range(30):
        S = np.cov(root @ rng.normal(size=(assets, 250)))
        w = np.linalg.solve(S, np.ones(assets))
        found.append(np.array([w @ S @ w, w @ truth @ w]) / w.sum() ** 2)
    left = 1 - assets / 250
    assert np.mean(found, axis=0) / (best @ truth @ best) == approx([left, 1 / left], rel=0.1)


def test_one_strong_factor_gives_the_transfer_tasks_eigenvalues(rng):
    def top_three():
        X = np.sqrt(0.3) * rng.normal(size=(250, 1)) + np.sqrt(0.7) * rng.normal(size=(250, 200))
        return eigenvalues(X)[:-4:-1]

    assert np.mean([top_three() for _ in range(10)], axis=0) == approx([60, 2.4, 2.3], rel=0.05)


def test_the_labs_readouts_match_the_libraries():
    returns, truth = course.script("noise-factors").market(25, 60, 0.2)
    estimate = covariance.shrunk_covariance(np.corrcoef(returns.T), 0.3)
    w, best = least_risky(estimate), least_risky(truth)
    shown = course.read("noise-factors", assets=25, days=60, factor=0.2, shrinkage=0.3)
    assert list(shown.values()) == approx(
        [
            np.linalg.eigvalsh(estimate)[-1],
            np.linalg.eigvalsh(truth)[-1],
            recomputed.noise_range(25 / 60)[1],
            np.linalg.eigvalsh(estimate)[0],
            *np.sqrt(np.array([w @ estimate @ w, w @ truth @ w]) / (best @ truth @ best)),
        ]
    )


def test_the_labs_returns_have_its_true_matrix():
    returns, truth = course.script("noise-factors").market(4, 50_000, 0.3)
    assert np.cov(returns.T) == approx(truth, abs=0.02)


def test_the_lab_shows_no_risk_where_there_is_no_inverse():
    assert course.read("noise-factors", days=60)["True risk"] is None
    assert course.read("noise-factors", days=60, shrinkage=0.1)["True risk"] > 1


def test_the_labs_text(rng):
    noise, weak = course.read("noise-factors"), course.read("noise-factors", factor=0.005)
    typical = np.mean([eigenvalues(X)[-1] for X in rng.normal(size=(40, 250, 100))])
    assert f"{typical:.1f}" == f"{noise['Top eigenvalue']:.1f}"
    assert weak["Top eigenvalue"] == approx(noise["Top eigenvalue"], abs=0.02)
    risks = [
        course.read("noise-factors", factor=0.3, shrinkage=w)["True risk"] for w in (0, 0.4, 1)
    ]
    course.assert_printed(
        "noise-factors",
        f"{typical:.1f}",
        *course.fixed(2, noise["Smallest"], weak["True top"], risks),
    )
