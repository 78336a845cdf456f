"""The first labs' numbers against SciPy and scikit-learn, and against what their texts say."""

import itertools
import math

import numpy as np
import pytest
from scipy import integrate, optimize
from scipy.special import expit
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.preprocessing import StandardScaler

from study.grading.sharing import borrow

course = borrow(__file__, "../../course.py")
logistic = borrow(__file__, "../../conftest.py").logistic
lab, script, view, read = course.lab, course.script, course.view, course.read
assert_printed = course.assert_printed


def test_the_odds_ratio_depends_on_the_slope_alone():
    for x, intercept, slope in itertools.product([-4, 0.25, 3], [-4, 0, 4], [-2, 0, 0.75, 2]):
        shown = read("log-odds", x=x, intercept=intercept, slope=slope)
        p, next_p = expit(intercept + slope * np.array([x, x + 1]))
        assert shown["Odds ratio"] == pytest.approx(math.exp(slope), rel=1e-9)
        assert (shown["p at x"], shown["Difference in p"]) == pytest.approx((p, next_p - p))


def test_the_log_odds_text():
    near, far = read("log-odds"), read("log-odds", x=3)
    differences = (f"{shown['Difference in p']:.2f}" for shown in (near, far))
    assert_printed("log-odds", f"{far['Odds ratio']:.2f}", *differences)


def losses(**moved):
    return [np.array(plot.series[0].y) for plot in view("descent", **moved).plots]


def test_descent_follows_the_gradient_of_scikit_learns_loss():
    raw = np.array([[8.0, 110], [5.0, 90]])
    features = (raw, StandardScaler().fit_transform(raw))
    for x, shown in zip(features, losses(rate=0.0005, steps=5), strict=True):

        def loss(theta, x=x):
            return metrics.log_loss([1, 0], expit(theta[0] + x @ theta[1:]))

        theta = np.zeros(3)
        for after_step in shown[1:]:
            theta -= 0.0005 * optimize.approx_fprime(theta, loss)
            assert after_step == pytest.approx(loss(theta), abs=1e-7)


def test_the_descent_text():
    raw, scaled = losses(steps=5000)
    assert [*raw[:3], raw.max()] == pytest.approx([0.693, 22.7, 220.7, 241.9], abs=0.05)
    assert raw[-1] < 0.01 and np.all(np.diff(scaled) < 0)
    bouncing, _ = losses(rate=0.001, steps=5000)
    assert 3000 < np.flatnonzero(np.diff(bouncing) > 0)[-1] < 3500
    slow = read("descent", rate=0.0005, steps=5000)
    assert slow["Steps uphill, raw"] == 0
    assert scaled[10] < slow["Last loss, raw"]
    assert_printed(
        "descent",
        *(f"{figure:.1f}" for figure in (raw[1], raw.max())),
        f"{scaled[1]:.3f}",
        f"{raw[np.argmax(raw < raw[0])]:.3f}",
        str(np.argmax(raw < raw[0])),
        str(np.flatnonzero(raw > raw[0])[-1]),
        f"{slow['Last loss, raw']:.2f}",
    )


@pytest.mark.parametrize(
    ("steps", "norm", "loss"),
    [
        (300, 3.1216, 0.12357),
        (3000, 7.1018, 0.05190),
        (30_000, 15.9090, 0.01785),
        (100_000, 24.0956, 0.00767),
    ],
)
def test_on_separable_labels_the_norm_never_settles(steps, norm, loss):
    shown = read("separation", steps=steps)
    assert shown["Norm ‖θ‖"] == pytest.approx(norm, abs=5e-5)
    assert shown["Loss without penalty"] == pytest.approx(loss, abs=5e-6)
    assert (shown["Norm at the optimum"], shown["Accuracy"]) == (None, 1)
    assert_printed("separation", f"{shown['Norm ‖θ‖']:.1f}")


def test_full_overlap_gives_the_run_records_labels():
    shown = read("separation", overlap=5)
    assert shown["Slope"] == pytest.approx(1.33002, abs=5e-6)
    assert shown["Norm ‖θ‖"] == pytest.approx(math.hypot(0.31041, 1.33002), abs=1e-5)


def test_the_separation_text_says_which_label_is_flipped():
    before, after = (view("separation", overlap=count).plots[2].series[1] for count in (0, 1))
    [flipped] = np.array(after.x)[np.not_equal(before.y, after.y)]
    assert_printed("separation", f"{abs(flipped):.2f}")


def test_every_finite_optimum_is_scikit_learns():
    _, overlaps, penalties = (slider.values for slider in lab("separation").sliders)
    for overlap, penalty in list(itertools.product(overlaps, penalties))[1:]:
        shown = view("separation", steps=1, overlap=overlap, penalty=penalty)
        data = shown.plots[2].series[1]
        strength = 1 / (20 * penalty) if penalty else 1e12
        model = logistic(C=strength, tol=1e-10).fit(np.c_[data.x], data.y)
        norm = math.hypot(model.intercept_[0], model.coef_[0, 0])
        assert shown.readouts[1].value == pytest.approx(norm, rel=1e-5)


@pytest.mark.parametrize("moved", [{"overlap": 1}, {"penalty": 0.01}, {"penalty": 0.001}])
def test_overlap_or_a_penalty_lets_descent_settle(moved):
    shown = read("separation", steps=30_000, **moved)
    assert shown["Norm ‖θ‖"] == pytest.approx(shown["Norm at the optimum"], abs=1e-3)
    assert_printed("separation", f"{shown['Norm at the optimum']:.2f}")


@pytest.mark.parametrize(
    ("threshold", "weight", "stretch", "shift"),
    [(0.5, 1, 1, 0), (0.3, 8, 0.5, -1.2), (0.95, 0.125, 3, 2.4), (0.05, 2, 2, -2.4)],
)
def test_the_scores_are_scikit_learns(threshold, weight, stretch, shift):
    (train, train_y), (held, y) = script("thresholds").TRAINING, script("thresholds").DEVELOPMENT
    model = logistic(C=1e12, class_weight={0: 1, 1: weight}, tol=1e-12)
    z = model.fit(train[:, 1:], train_y).decision_function(held[:, 1:])
    p = expit(stretch * z + shift)
    said = p >= threshold
    shown = view("thresholds", threshold=threshold, weight=weight, stretch=stretch, shift=shift)

    assert [readout.value for readout in shown.readouts] == pytest.approx(
        [
            metrics.roc_auc_score(y, p),
            metrics.average_precision_score(y, p),
            metrics.log_loss(y, p),
            p.mean(),
            y.mean(),
            metrics.precision_score(y, said),
            metrics.recall_score(y, said),
        ],
        rel=1e-5,
    )
    matrix = [[int(cell) for cell in row[1:]] for row in shown.table.rows]
    assert matrix == metrics.confusion_matrix(y, said, labels=[1, 0]).tolist()
    roc, precision, reliability = (plot.series[0] for plot in shown.plots)
    false_rate, recall, _ = metrics.roc_curve(y, p, drop_intermediate=False)
    assert roc.x + roc.y == pytest.approx([*false_rate[::20], *recall[::20]])
    assert precision.y[1:] == pytest.approx(metrics.precision_recall_curve(y, p)[0][::-1][20::20])
    seen, promised = calibration_curve(y, p, n_bins=10, strategy="quantile")
    assert reliability.x + reliability.y == pytest.approx([*promised[::-1], *seen[::-1]], abs=1e-5)


def test_precision_is_undefined_when_no_row_is_called_positive():
    shown = read("thresholds", threshold=0.95, stretch=0.25)
    assert (shown["Precision"], shown["Recall"]) == (None, 0)


@pytest.mark.parametrize(
    ("slider", "moves"),
    [
        ("threshold", {"confusion"}),
        ("weight", {"confusion", "log loss", "reliability"}),
        ("shift", {"confusion", "log loss", "reliability"}),
        ("stretch", {"log loss", "reliability"}),
    ],
)
def test_each_slider_moves_what_the_answer_says(slider, moves):
    def parts(shown):
        return {
            "confusion": shown.table,
            "ROC": (shown.plots[0].series[0], shown.readouts[0]),
            "AP": shown.readouts[1],
            "log loss": shown.readouts[2],
            "reliability": shown.plots[2],
        }

    start = parts(view("thresholds"))
    [declared] = [each for each in lab("thresholds").sliders if each.name == slider]
    for value in set(declared.values) - {declared.start}:
        now = parts(view("thresholds", **{slider: value}))
        assert {part for part in now if now[part] != start[part]} == moves


def test_the_thresholds_text():
    plain, weighted = read("thresholds"), read("thresholds", weight=4)
    repaired = read("thresholds", weight=4, shift=-1.4)
    lowered = read("thresholds", threshold=0.2)
    assert repaired["Log loss"] == pytest.approx(plain["Log loss"], abs=1e-3)
    for rate in ("Precision", "Recall"):
        assert weighted[rate] == pytest.approx(lowered[rate], abs=0.01)
    assert plain["Share of positives"] == pytest.approx(0.25, abs=0.02)
    _, y = script("thresholds").DEVELOPMENT
    baseline = metrics.log_loss(y, np.full(len(y), y.mean()))
    assert weighted["Log loss"] > baseline
    figures = plain["Log loss"], weighted["Log loss"], baseline
    assert_printed("thresholds", *(f"{figure:.3f}" for figure in figures))


@pytest.mark.parametrize(
    ("gain", "loss", "cost"), [(1, 3, 0.2), (5, 0.5, 0), (2.5, 4, 0.7), (0.5, 2, 1), (1, 1, 1)]
)
def test_returns_are_the_integral_over_the_chances_taken(gain, loss, cost):
    def total(threshold):
        return 100 * integrate.quad(lambda p: p * gain - (1 - p) * loss - cost, threshold, 1)[0]

    shown = read("decisions", threshold=0.35, gain=gain, loss=loss, cost=cost)
    best = optimize.minimize_scalar(lambda cut: -total(cut), bounds=(0, 1))
    assert shown["Total return"] == pytest.approx(total(0.35))
    assert shown["Best total"] == pytest.approx(-best.fun, abs=1e-3)
    assert shown["Break-even p"] == (None if cost > gain else pytest.approx(best.x, abs=1e-4))


def test_the_decisions_text():
    start, picky = read("decisions"), read("decisions", threshold=0.95)
    assert start["Total return"] < 0
    assert_printed(
        "decisions",
        f"{start['Win rate']:.0%}",
        f"{picky['Win rate']:.1%}",
        *(f"{abs(start[label]):g}" for label in ("Total return", "Best total", "Break-even p")),
        f"{picky['Total return']:g}",
        f"{read('decisions', gain=3, loss=1)['Break-even p']:g}",
    )


@pytest.mark.parametrize(
    ("moved", "verdict"),
    [
        ({}, "Too low"),
        ({"threshold": 0.8}, "At break-even"),
        ({"threshold": 0.85}, "Too high"),
        ({"cost": 1}, "never trade"),
    ],
)
def test_the_remark_judges_the_threshold(moved, verdict):
    assert verdict in view("decisions", **moved).remark
