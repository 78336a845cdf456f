"""What the chapter on validation says in words, and its lab, tried out."""

import numpy as np
import pytest
from scipy import optimize, special
from sklearn import model_selection as selection
from sklearn.calibration import calibration_curve
from sklearn.feature_selection import SelectKBest
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder

from study.grading.sharing import borrow

course = borrow(__file__, "../../course.py")
out_of_fold_codes = borrow(__file__, "recomputed.py").out_of_fold_codes
logistic = borrow(__file__, "../../conftest.py").logistic
approx = pytest.approx
LAB = "selection-leak"


def test_cross_validation_tracks_the_procedure_and_its_standard_error_is_too_small():
    """Least squares on 40 rows of 15 features, where the true slopes are 0."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(1000, 40, 15)), rng.normal(size=(1000, 40, 1))

    def fit(rows):
        Z = X[:, rows]
        return np.linalg.solve(Z.mT @ Z, Z.mT @ y[:, rows])

    def true_error(theta):
        return 1 + np.sum(theta**2, axis=(1, 2))

    folds = [(fit(rest), held) for rest, held in selection.KFold(10).split(range(40))]
    scores = np.array([np.mean((y - X @ theta)[:, held] ** 2, (1, 2)) for theta, held in folds])
    assert scores.mean() == approx(true_error(folds[0][0]).mean(), rel=0.03)
    assert scores.mean() > true_error(fit(np.arange(40))).mean()
    assert scores.var(axis=0, ddof=1).mean() / 10 < 0.8 * scores.mean(axis=0).var()


def test_which_target_codes_give_the_label_away():
    y, one_category = np.random.default_rng(0).integers(2, size=40), np.zeros((40, 1))
    customer = np.arange(40)[:, None]
    encoder = TargetEncoder(smooth=5)
    assert roc_auc_score(y, encoder.fit(customer, y).transform(customer)) == 1
    assert roc_auc_score(y, make_pipeline(encoder).fit_transform(customer, y)) < 0.6
    assert roc_auc_score(y, out_of_fold_codes(one_category, y, 40, smooth=0)) == 0


def test_the_encoders_own_folds_put_a_patient_on_both_sides():
    patient = np.repeat(np.arange(40), 5)
    codes = TargetEncoder(smooth=1).fit_transform(patient[:, None], patient % 2)
    assert roc_auc_score(patient % 2, codes) > 0.95


def test_a_number_of_folds_does_not_shuffle_but_a_single_split_does():
    rows = np.arange(20)
    for classifier in False, True:
        folds = selection.check_cv(2, rows % 2, classifier=classifier).split(rows, rows % 2)
        assert next(folds)[1].tolist() == list(range(10))
    assert np.diff(selection.train_test_split(rows, random_state=0)[0]).min() < 0


def test_codes_made_beforehand_carry_held_out_labels_into_training_rows():
    labels = np.array([[0, 0, 1, 1, 0, 0], [1, 0, 1, 1, 0, 0]])
    before, after = (out_of_fold_codes(np.zeros((6, 1)), y, 3, smooth=2) for y in labels)
    assert (before != after).ravel().tolist() == [False] * 2 + [True] * 4


def test_the_winners_luck_grows_with_the_settings_and_shrinks_with_their_likeness():
    own, shared = np.random.default_rng(0).normal(size=(2, 2000, 20))
    alike = 0.9 * shared[:, :1] + np.sqrt(1 - 0.9**2) * own
    assert 0.3 < own[:, :2].max(axis=1).mean() < own.max(axis=1).mean()
    assert 0.3 < alike.max(axis=1).mean() < own.max(axis=1).mean()


def test_isotonic_regression_flatters_its_own_rows_and_not_new_ones():
    rng, changes, infinite, platt_wins = np.random.default_rng(0), [], 0, 0
    for _ in range(20):
        score = rng.normal(size=240)
        y = rng.random(240) < special.expit(score)
        own, new = slice(40), slice(40, None)
        p = IsotonicRegression(out_of_bounds="clip").fit(score[own], y[own]).predict(score)
        observed, predicted = calibration_curve(y[own], p[own], n_bins=7, strategy="uniform")
        assert observed == approx(predicted)
        assert roc_auc_score(y[own], p[own]) >= roc_auc_score(y[own], score[own]) - 1e-12
        changes.append(roc_auc_score(y[new], p[new]) - roc_auc_score(y[new], score[new]))
        infinite += np.any(p[new] == 1 - y[new])
        platt = logistic(C=1e6).fit(score[own, None], y[own])
        platt_loss = log_loss(y[new], platt.predict_proba(score[new, None]))
        platt_wins += platt_loss < log_loss(y[new], p[new])
    assert min(changes) < 0 < max(changes)
    assert min(infinite, platt_wins) > 12


def test_new_scores_are_interpolated_and_beyond_the_ends_need_clipping():
    for settings, beyond in ({}, np.nan), ({"out_of_bounds": "clip"}, 1):
        fitted = IsotonicRegression(**settings).fit([0, 4], [0, 1])
        assert fitted.predict([1, 5]) == approx([0.25, beyond], nan_ok=True)


@pytest.mark.parametrize("loss", [lambda p: (1 - p) ** 2, lambda p: -np.log(p)])
def test_both_scores_are_lowest_at_the_true_probability(loss):
    best = optimize.minimize_scalar(lambda p: 0.3 * loss(p) + 0.7 * loss(1 - p), bounds=(0, 1))
    assert best.x == approx(0.3, abs=1e-4)


@pytest.mark.exhaustive
def test_the_colleagues_script_finds_a_signal_in_noise_and_the_repaired_one_does_not():
    names = {"np": np, **vars(selection)}
    for tool in SelectKBest, make_pipeline, StandardScaler, RidgeClassifier:
        names[tool.__name__] = tool
    exec(course.CODE.findall(course.sections("validation", "en")["review"])[-1], names)
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(60), 4)
    X = np.exp(rng.normal(size=(60, 2000))[patient] + rng.normal(size=(240, 2000)) / 2)
    assert names["evaluate"](X, patient % 2) > 0.95
    model = make_pipeline(SelectKBest(k=20), StandardScaler(), RidgeClassifier())

    def auc(y, folds, groups=None):
        return selection.cross_val_score(
            model, np.log1p(X), y, groups=groups, cv=folds, scoring="roc_auc"
        ).mean()

    by_row = selection.StratifiedKFold(5, shuffle=True, random_state=0)
    assert auc(patient % 2, by_row) > 0.8
    # Shuffling single rows hides the patients' leak.
    assert auc(rng.permutation(patient % 2), by_row) < 0.62
    shuffled = [rng.permutation(60)[patient] % 2 for _ in range(8)]
    by_patient = [auc(y, selection.StratifiedGroupKFold(5), patient) for y in shuffled]
    assert np.mean(by_patient) == approx(0.5, abs=0.07)


@pytest.mark.parametrize("early", [0, 1])
def test_the_labs_readouts_match_a_plain_cross_validation(early):
    fold, y, _ = np.indices((5, 2, 5)).reshape(3, -1)
    means = []
    for seed in range(10):
        X, aucs = course.script(LAB).noise(50, 100, seed).reshape(50, 100), []
        for rest, held in selection.PredefinedSplit(fold).split():
            weights = X[rest].T @ (2 * y[rest] - 1)
            kept = np.argsort(abs(X.T @ (2 * y - 1) if early else weights))[-5:]
            aucs.append(roc_auc_score(y[held], X[held][:, kept] @ weights[kept]))
        means.append(np.mean(aucs))
    sliders = {"early": early, "rows": 50, "features": 100, "kept": 5}
    shown = course.read(LAB, **sliders)
    assert list(shown.values()) == approx([np.mean(means), min(means), max(means)])
    roc = course.view(LAB, **sliders).plots[0].series[0]
    assert np.trapezoid(roc.y, roc.x) == approx(np.mean(means))


def test_the_labs_text():
    def auc(**moved):
        return course.read(LAB, **moved)["Mean AUC"]

    leaky = [auc(early=1, rows=rows) for rows in (50, 200, 400)]
    course.assert_printed(LAB, *course.fixed(2, auc(), leaky))
    assert auc(early=1, features=50, kept=50) == approx(auc(features=50, kept=50))


def test_scaling_on_all_the_rows_shifts_the_score_very_little():
    X, y = np.random.default_rng(0).normal(size=(200, 20)), np.arange(200) % 2
    early = selection.cross_val_score(
        LogisticRegression(), StandardScaler().fit_transform(X), y, scoring="roc_auc"
    )
    model = make_pipeline(StandardScaler(), LogisticRegression())
    inside = selection.cross_val_score(model, X, y, scoring="roc_auc")
    assert early.mean() == approx(inside.mean(), abs=0.005)
