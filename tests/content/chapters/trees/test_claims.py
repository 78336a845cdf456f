"""What the chapter on trees says in words, and its lab, tried out."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression

from study.grading.sharing import borrow

course, recomputed = borrow(__file__, "../../course.py"), borrow(__file__, "recomputed.py")
grown = recomputed.grown
approx = pytest.approx
LAB = "false-importance"


def forest(X, y, trees=30, **settings):
    return RandomForestRegressor(trees, random_state=0, **settings).fit(X, y)


def rises(model, X, y, repeats=5):
    settings = {"scoring": "neg_mean_squared_error", "n_repeats": repeats, "random_state": 0}
    return permutation_importance(model, X, y, **settings).importances_mean


def test_a_logarithm_can_change_only_the_predictions_for_new_rows():
    x, y = recomputed.column(recomputed.X), recomputed.Y
    raw, logged = grown(x, y, max_depth=2), grown(np.log(x), y, max_depth=2)
    assert raw.predict(x) == approx(logged.predict(np.log(x)))
    assert raw.predict([[3.48]]) != logged.predict(np.log([[3.48]]))


def test_a_fully_grown_tree_doubles_the_error_on_pure_noise():
    x, y, new_x, new_y = np.random.default_rng(0).normal(size=(4, 5000, 1))
    tree = grown(x, y)
    assert tree.score(x, y) == approx(1, abs=1e-3)
    assert tree.score(new_x, new_y) == approx(-1, abs=0.15)


def test_a_split_without_gain_prepares_a_perfect_fit():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert [grown(X, y, max_depth=depth).score(X, y) for depth in (1, 2)] == [0, 1]


@pytest.mark.exhaustive
def test_feature_subsets_lower_the_correlation_and_the_formula_gives_the_variance():
    def predictions(seed, subset):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(60, 4))
        model = RandomForestRegressor(10, max_features=subset, random_state=seed)
        model.fit(X, 2 * X[:, 0] + rng.normal(size=60))
        return [tree.predict(np.eye(4)) for tree in model.estimators_]

    correlations = []
    for subset in 4, 1:
        pred = np.array([predictions(seed, subset) for seed in range(150)])
        pred -= pred.mean(axis=(0, 1))
        v, shared = np.mean(pred**2), np.mean(pred[:, :5].mean(axis=1) * pred[:, 5:].mean(axis=1))
        expected = recomputed.variance_of_mean(10, v, shared / v)
        assert np.mean(pred.mean(axis=1) ** 2) == approx(expected, rel=0.1)
        correlations.append(shared / v)
    assert correlations[0] > 2 * correlations[1] > 0


def test_the_regressor_is_plain_bagging_by_default():
    assert forest(np.eye(5), np.arange(5), trees=1).estimators_[0].max_features_ == 5


def test_overlapping_targets_flatter_the_out_of_bag_score_of_a_random_walk():
    price, day = np.random.default_rng(0).normal(size=1200).cumsum(), np.arange(100, 1100)
    X = np.column_stack([price[day - lag] for lag in (0, 20, 60, 100)])
    y = price[day + 20] - price[day]
    model = forest(X[:600], y[:600], oob_score=True)
    assert model.oob_score_ > 0.5
    assert model.score(X[620:], y[620:]) < 0


def test_near_copies_each_look_weaker_than_one_alone():
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 400))
    X, y = x[:, None] + 0.01 * rng.normal(size=(400, 2)), x + 0.3 * noise
    both, alone = (rises(forest(A[:200], y[:200], 10), A[200:], y[200:]) for A in (X, X[:, :1]))
    assert both.max() < alone[0] / 2


def test_useless_features_score_near_zero_only_if_they_are_independent():
    first, second, y = np.random.default_rng(0).normal(size=(3, 2000))

    def scores(other):
        X = np.column_stack([first, other])
        return rises(LinearRegression().fit(X[:100], y[:100]), X[100:], y[100:])

    assert scores(second) == approx(0, abs=0.02)
    assert scores(first + 0.01 * second).min() > 1


def test_the_librarys_importance_is_the_mean_of_the_trees_shares():
    X = np.random.default_rng(0).normal(size=(30, 3))
    model = forest(X, X[:, 0] ** 3, trees=5)
    gains = [tree.tree_.compute_feature_importances(normalize=False) for tree in model.estimators_]
    assert model.feature_importances_ == approx(np.mean([g / g.sum() for g in gains], axis=0))


def test_a_forest_on_prices_scores_well_yet_loses_to_no_change_and_cannot_leave_its_range():
    rng = np.random.default_rng(0)
    price = np.linspace(20, 50, 751) + rng.normal(0, 0.5, 751).cumsum()
    X, y = np.column_stack([price[:-1], rng.random(750)]), price[1:]
    model = forest(X, y, oob_score=True)
    assert min(model.oob_score_, model.feature_importances_[0]) > 0.98
    assert np.mean((y - model.oob_prediction_) ** 2) > np.mean(np.diff(price) ** 2)
    high, higher = model.predict([[80, 0.5], [800, 0.5]])
    assert high == higher <= y.max()


@pytest.mark.parametrize(("leaf", "levels"), [(1, 1000), (20, 5)])
def test_the_labs_readouts_match_the_librarys_trees(leaf, levels):
    script = course.script(LAB)
    (X, y), (new_X, new_y) = script.sample(script.ROWS, levels), script.sample(20_000, levels)
    trees = [grown(X[bag], y[bag], min_samples_leaf=leaf) for bag in map(script.bag, range(20))]
    gains = sum(tree.tree_.compute_feature_importances(normalize=False) for tree in trees)
    model = forest(X, y, 20)
    model.estimators_ = trees
    shown = list(course.read(LAB, leaf=leaf, levels=levels).values())
    assert shown[0] == approx(gains[1] / gains.sum(), abs=0.01)
    assert shown[1] == approx(np.mean((new_y - model.predict(new_X)) ** 2), abs=0.02)
    assert shown[2:4] == approx(rises(model, X, y, 40), abs=0.07)
    assert shown[4:] == approx(rises(model, new_X[::5], new_y[::5]), abs=0.05)


def test_the_labs_text():
    start, share = course.read(LAB), "x₂'s share of gain"
    views = start, course.read(LAB, levels=2), course.read(LAB, leaf=20)
    labels = "x₂ rise, training", "x₂ rise, held out", "x₁ rise, held out"
    course.assert_printed(
        LAB,
        *(f"{shown[share]:.0%}" for shown in views),
        *(f"{start[label]:.2f}" for label in labels),
    )
    assert course.read(LAB, trees=40)[share] == approx(start[share], abs=0.02)
    X, y = course.script(LAB).sample(200, 1000)
    assert grown(X[:, 0], y).score(X[:, :1], y) == approx(1 / 5)
