"""What the first chapters say of training and of scikit-learn, tried out."""

import re
from contextlib import nullcontext

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from study.course.calculations.judging import judge
from study.course.calculations.posing import pose
from study.grading.sharing import borrow

course = borrow(__file__, "../../course.py")
calculations, figures = borrow(__file__, "calculations.py"), borrow(__file__, "figures.py")
versions = borrow(__file__, "../../conftest.py")
logistic, HAS_ALPHA = versions.logistic, versions.HAS_ALPHA
STUDENTS, ADMITTED, LABELS = figures.STUDENTS, figures.ADMITTED, figures.LABELS
X, OVERLAPPING, SEPARABLE = figures.X, figures.OVERLAPPING, figures.SEPARABLE
descend, l1_optimum, student_losses = figures.descend, figures.l1_optimum, figures.student_losses
FOLDER = "first-three"


def test_standardised_descent_falls_at_every_step():
    assert (np.diff(student_losses(scale(STUDENTS), 5000)) < 0).all()


def test_the_second_raw_step_rejects_both_students():
    _, first, second = (
        course.with_ones(STUDENTS) @ at for at in descend(STUDENTS, ADMITTED, 0.1, 2)
    )
    assert first == pytest.approx([50, 50], abs=6)
    assert (second < -100).all()


def test_l1_needs_a_solver_that_supports_it():
    def slope(**settings):
        model = logistic(C=0.1, l1_ratio=1, max_iter=5000, random_state=0, **settings)
        return model.fit(X[:, None], OVERLAPPING).coef_.item()

    assert slope(solver="saga") == 0
    with pytest.raises(ValueError, match="lbfgs"):
        slope(solver="lbfgs")
    with nullcontext() if HAS_ALPHA else pytest.raises(ValueError, match="lbfgs"):
        assert slope() == 0


@course.each_language
def test_the_sample_of_saga_ends_at_the_optimum(language):
    defined = {}
    exec("".join(course.CODE.findall(course.sections(FOLDER, language)["scikit-learn"])), defined)
    [saga] = (each for each in defined.values() if getattr(each, "solver", None) == "saga")
    assert saga.random_state is not None, "about one order of the rows in 30 prints another figure"
    assert saga.coef_[0] == pytest.approx(l1_optimum(STUDENTS), abs=5e-4)


@pytest.mark.filterwarnings("error")
def test_on_raw_features_saga_admits_both_students_without_a_warning():
    model = logistic(l1_ratio=1, solver="saga", random_state=0).fit(STUDENTS, ADMITTED)
    assert model.predict(STUDENTS).tolist() == [1, 1]


def test_on_standardised_students_l1_leaves_no_weight():
    assert l1_optimum(scale(STUDENTS)) == pytest.approx([0, 0], abs=1e-6)


@course.each_language
def test_the_ridge_figures_come_from_the_settings_that_the_text_gives(language):
    def fitted(**settings):
        model = logistic(C=1, **settings).fit(X[:, None], OVERLAPPING)
        return np.append(model.intercept_, model.coef_)

    text = course.sections(FOLDER, language)["penalty"]
    stated = fitted(**{name: float(value) for name, value in re.findall(r"`(tol)=(.+?)`", text)})
    assert all(figure in text for figure in course.fixed(6, stated))
    assert course.fixed(3, fitted()) == course.fixed(3, stated)
    assert course.fixed(4, fitted()) != course.fixed(4, stated)


def test_the_defaults_are_those_that_the_text_gives():
    model = LogisticRegression().fit(X[:, None], OVERLAPPING)
    assert model.solver == ("auto" if HAS_ALPHA else "lbfgs")
    assert (model.solver_ if HAS_ALPHA else model.solver) == "lbfgs"
    assert (model.alpha if HAS_ALPHA else model.C) == 1
    assert ("penalty" in model.get_params()) != HAS_ALPHA


def test_a_smaller_c_shrinks_the_norm_but_not_every_weight():
    features = np.column_stack([X, X + 0.5 * OVERLAPPING * np.cos(7 * X) + 0.3 * OVERLAPPING])
    fits = [logistic(C=c, tol=1e-10) for c in np.geomspace(100, 0.01, 30)]
    weights = np.array([model.fit(features, OVERLAPPING).coef_[0] for model in fits])
    assert (np.diff(np.linalg.norm(weights, axis=1)) < 0).all()
    assert (np.diff(np.abs(weights), axis=0) > 0.01).any()


def test_scikit_learn_gives_a_tie_to_class_zero():
    model = LogisticRegression(fit_intercept=False).fit(X[:, None], OVERLAPPING)
    assert model.predict_proba([[0]])[0, 1] == 0.5
    assert model.predict([[0]]) == 0


@pytest.mark.parametrize(("solver", "free"), [("lbfgs", True), ("liblinear", False)])
def test_only_a_free_intercept_matches_the_share_of_positives(solver, free):
    model = logistic(C=0.1, solver=solver, tol=1e-10)
    deprecated = HAS_ALPHA and solver == "liblinear"
    with pytest.warns(FutureWarning, match="liblinear") if deprecated else nullcontext():
        model.fit(X[:, None], OVERLAPPING)
    mean = model.predict_proba(X[:, None])[:, 1].mean()
    assert (mean == pytest.approx(OVERLAPPING.mean())) == free


def test_with_weights_their_total_replaces_n():
    weights, c = np.where(OVERLAPPING, 3, 1), 0.5
    model = logistic(C=c, tol=1e-10).fit(X[:, None], OVERLAPPING, sample_weight=weights)
    errors = model.predict_proba(X[:, None])[:, 1] - OVERLAPPING
    lam = -np.average(errors * X, weights=weights) / model.coef_.item()
    assert lam == pytest.approx(1 / (weights.sum() * c))


def test_ideal_class_weights_move_only_the_intercept():
    p = expit(-1 + 0.7 * X)
    model = logistic(C=np.inf, class_weight={0: 1, 1: 2}, tol=1e-10)
    model.fit(np.r_[X, X][:, None], np.repeat([1, 0], 20), sample_weight=np.r_[p, 1 - p])
    assert [*model.intercept_, *model.coef_[0]] == pytest.approx([-1 + np.log(2), 0.7], abs=1e-5)


def test_under_separation_the_tolerance_decides_the_slope():
    loose, tight = (
        logistic(C=np.inf, tol=tol).fit(X[:, None], SEPARABLE).coef_.item() for tol in (1e-3, 1e-8)
    )
    assert tight > 2 * loose


def test_under_separation_the_wald_p_value_tends_to_one():
    def p_value(slope):
        Z, weights = course.with_ones(X), expit(slope * X) * expit(-slope * X)
        error = np.sqrt(np.linalg.inv(Z.T * weights @ Z)[1, 1])
        return 2 * stats.norm.sf(slope / error)

    assert p_value(2) < 0.05 < p_value(20) < 0.99 < p_value(200)


def test_with_ties_the_trapezoids_can_exceed_average_precision():
    precision, recall, _ = metrics.precision_recall_curve(LABELS, np.zeros(4))
    assert metrics.auc(recall, precision) > metrics.average_precision_score(LABELS, np.zeros(4))


def test_the_trapezoid_slip_is_the_trapezoid_area():
    for names, posed in zip(
        course.draws(FOLDER, "ap-by-hand"), course.every_posing(FOLDER, "ap-by-hand"), strict=True
    ):
        curve = metrics.precision_recall_curve(
            *calculations.ranked(int(names["first"]), int(names["second"]))
        )
        precision, recall, _ = curve
        assert "trapezoid" in judge(posed, f"{metrics.auc(recall, precision):.6f}").message


@course.each_language
def test_the_first_review_asks_the_chapters_own_example(language):
    gradient = pose(course.cards(FOLDER, language)["hand-gradient"], 0)
    assert "x = (-1, 1)" in gradient.question
    assert judge(gradient, "-0.5").outcome == "right"
    assert "= 0.05$" in gradient.answer
    optimum = pose(course.cards(FOLDER, language)["weighted-optimum"], 0)
    assert all(given in optimum.question for given in ("p = 0.5", "w_1 = 2", "w_0 = 1"))
    assert judge(optimum, "2/3").outcome == "right"
