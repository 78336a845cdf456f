"""Each exercise is sound, and its reference agrees with the notes, SciPy and scikit-learn."""

import sys

import numpy as np
import pytest
from scipy import optimize, special
from sklearn import metrics

from study.errors import StudyError
from study.grading.api.suite import load_suite
from study.grading.diagnosis.general_mistakes import general
from study.grading.sharing import borrow
from study.grading.source_code import reference_code, starter_code
from study.grading.worker.known_solutions import exercise_faults
from study.grading.worker.verdict import grade_code

FOLDERS = borrow(__file__, "solutions/corpus.py").FOLDERS
logistic = borrow(__file__, "conftest.py").logistic
data = borrow(__file__, "../../content/shared/data.py")
Z, Y, THETA = data.ordinary(np.random.default_rng(1), 41)
approx = pytest.approx


def reference(exercise, name):
    """From the text that the learner is shown."""
    defined = {}
    exec(reference_code(FOLDERS[exercise]), defined)
    return defined[name]


def minimiser(loss_grad, *settings):
    return optimize.minimize(
        lambda t: loss_grad(Z, Y, t, *settings), 0 * THETA, jac=True, tol=1e-9
    ).x


def fitted(X, y, **settings):
    return logistic(tol=1e-10, solver="newton-cholesky", **settings).fit(X, y)


def coefficients(model):
    return np.append(model.intercept_, model.coef_)


@pytest.mark.parametrize("exercise", FOLDERS)
def test_the_starter_fails_and_the_reference_passes(exercise, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    folder = FOLDERS[exercise]
    for code, is_right in (starter_code(folder), False), (reference_code(folder), True):
        report = grade_code(load_suite(folder), code, tmp_path / "mine.py", seed=0)
        assert (report.passed, report.ready_made) == (is_right, False)
        assert "study" not in code


@pytest.mark.exhaustive
@pytest.mark.parametrize("exercise", FOLDERS)
def test_each_wrong_implementation_fails_under_its_own_name(exercise, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    assert list(exercise_faults(load_suite(FOLDERS[exercise]))) == []


@pytest.mark.parametrize("exercise", FOLDERS)
def test_an_id_means_one_mistake(exercise):
    """Any further message for an id has to say, with `same_as`, that it is the same mistake."""
    pitfalls = load_suite(FOLDERS[exercise]).pitfalls()
    ids = [id for id, _ in {(p.id, p.en) for p in pitfalls if not p.same_as}]
    assert len(ids) == len(set(ids))
    for id in ids:
        with pytest.raises(StudyError):
            general(id)


def test_two_wrong_signs_are_two_mistakes(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    code = reference_code(FOLDERS["decision"]) + (
        "def expected_return(p, gain, loss, cost):\n    return p * gain + (1 - p) * loss + cost"
    )
    report = grade_code(load_suite(FOLDERS["decision"]), code, tmp_path / "mine.py", seed=0)
    assert [mistake.id for mistake in report.mistakes] == ["loss-added", "cost-added"]


def test_every_figure_of_the_run_record():
    theta, history = reference("logistic-transfer", "logistic_gd")(
        data.NOTES_Z, data.NOTES_Y, 0.2, 500
    )
    assert theta == approx([0.3184732197603453, 1.3411988071129484], abs=1e-14)
    assert history[[0, -1]] == approx([0.6931471805599453, 0.48090523464636775], abs=1e-14)
    ends = special.expit(data.NOTES_Z[[0, -1]] @ theta)
    assert ends == approx([0.08596533259294216, 0.9526134526916358], abs=1e-14)
    loss_grad = reference("logistic-transfer", "logistic_loss_grad")
    assert loss_grad(np.array([[-1.0], [1.0]]), np.array([0, 1]), np.zeros(1))[1] == [-0.5]


@pytest.mark.parametrize(
    ("steps", "norm", "loss"),
    [(300, 3.1216, 0.12357), (3000, 7.1018, 0.05190), (30_000, 15.9090, 0.01785)],
)
def test_the_figures_on_separable_data(steps, norm, loss):
    gd = reference("gradient-descent", "logistic_gd")
    theta, _ = gd(data.NOTES_Z, data.SEPARABLE_Y, 0.1, steps)
    final = metrics.log_loss(data.SEPARABLE_Y, special.expit(data.NOTES_Z @ theta))
    assert (round(np.linalg.norm(theta), 4), round(final, 5)) == (norm, loss)


def test_loss_and_gradient():
    loss_grad = reference("loss-grad", "logistic_loss_grad")
    assert loss_grad(Z, Y, THETA)[0] == approx(metrics.log_loss(Y, special.expit(Z @ THETA)))
    assert minimiser(loss_grad) == approx(coefficients(fitted(Z[:, 1:], Y, C=1e12)), abs=1e-6)
    for rows, y, theta in data.extreme():
        loss, grad = loss_grad(rows, y, theta)
        assert loss == approx(-special.log_expit((2 * y - 1) * (rows @ theta)).mean(), abs=1e-12)
        assert grad == approx(rows.T @ (special.expit(rows @ theta) - y) / len(y), abs=1e-12)


def test_differences_and_hessian():
    point = np.array([0.5, -1, 2])
    difference = reference("gradcheck", "finite_difference")
    assert difference(optimize.rosen, point) == approx(optimize.rosen_der(point))
    loss_grad = reference("loss-grad", "logistic_loss_grad")
    numerical = optimize.approx_fprime(THETA, lambda theta: loss_grad(Z, Y, theta)[1])
    assert reference("hessian", "logistic_hessian")(Z, THETA) == approx(numerical, abs=1e-6)


@pytest.mark.parametrize("C", [0.05, 1, 30])
def test_ridge(C):
    lam = reference("ridge", "lam_from_c")(C, len(Y))
    theta = minimiser(reference("ridge", "ridge_loss_grad"), lam)
    assert theta == approx(coefficients(fitted(Z[:, 1:], Y, C=C)), abs=1e-6)


def test_class_weights():
    weighted = reference("class-weights", "weighted_loss_grad")
    settings = {"C": 1e12, "class_weight": {0: 0.5, 1: 3}}
    assert minimiser(weighted, 0.5, 3) == approx(
        coefficients(fitted(Z[:, 1:], Y, **settings)), abs=1e-6
    )
    total = metrics.log_loss(
        Y, special.expit(Z @ THETA), sample_weight=np.where(Y, 3, 0.5), normalize=False
    )
    assert weighted(Z, Y, THETA, 0.5, 3)[0] == approx(total / len(Y))
    q = optimize.brentq(
        lambda q: weighted(Z[:, :1], Y, special.logit([q]), 0.5, 3)[1][0], 0.01, 0.99
    )
    assert reference("class-weights", "unweight")(q, 0.5, 3) == approx(Y.mean())


@pytest.mark.parametrize("levels", [1, 3, 10, 10**9])
def test_ranking(levels):
    score = np.random.default_rng(levels).integers(levels, size=len(Y)) / levels
    assert reference("ranking", "roc_auc")(Y, score) == approx(metrics.roc_auc_score(Y, score))
    precision = metrics.average_precision_score(Y, score)
    assert reference("ranking", "average_precision")(Y, score) == approx(precision)


def test_sigmoid_and_softmax():
    z, p = np.linspace(-1000, 1000, 4001), np.geomspace(1e-300, 0.999999)
    assert reference("sigmoid", "sigmoid")(z) == approx(special.expit(z), abs=1e-14)
    assert reference("sigmoid", "logit")(p) == approx(special.logit(p), abs=1e-12)
    for logits in Z, 500 * Z:
        assert reference("softmax", "softmax")(logits) == approx(special.softmax(logits, axis=1))
        loss = -special.log_softmax(logits, axis=1)[np.arange(len(Y)), Y].mean()
        assert reference("softmax", "cross_entropy")(logits, Y) == approx(loss)


def test_classifier():
    X, y = data.NOTES_Z[:, 1:], data.NOTES_Y
    ours, theirs = reference("classifier", "LogisticClassifier")(1.0, 500), fitted(X, y, C=1e12)
    ours.fit(X, y)
    assert ours.predict_proba(X) == approx(theirs.predict_proba(X)[:, 1])
    assert (ours.predict(X) == theirs.predict(X)).all()


def test_calibration():
    score, is_dev = Z[:, 1], np.arange(len(Y)) % 4 > 0
    theirs = fitted(score[is_dev, None], Y[is_dev], C=1e12).predict_proba(score[:, None])[:, 1]
    assert reference("calibration", "platt_scale")(score, Y, is_dev) == approx(theirs)


def test_decision():
    expected_return = reference("decision", "expected_return")
    assert expected_return(0.6, 2, 1, 0.1) == approx(np.average([1.9, -1.1], weights=[0.6, 0.4]))
    root = optimize.brentq(expected_return, 0, 1, args=(2, 1, 0.1))
    assert reference("decision", "break_even")(2, 1, 0.1) == approx(root)
