"""The answers and figures of the chapter on validation, from scikit-learn and SciPy."""

from fractions import Fraction
from itertools import product

import numpy as np
from scipy import optimize, stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.dummy import DummyRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder

from ...course import fixed, plain, read

Y = np.array([1, 3, 2, 6, 4, 8])
P, LABELS = np.array([0.1, 0.2, 0.6, 0.7, 0.8, 0.9]), np.array([0, 0, 1, 1, 0, 1])
SQUARED = "neg_mean_squared_error"


def column(values):
    return np.array(values, float)[:, None]


def fractions(*values):
    return [str(Fraction(value).limit_denominator(100)) for value in np.hstack(values)]


def errors(model, y, folds):
    return -cross_val_score(model, column(y), y, cv=folds, scoring=SQUARED)


def prepared(median, mean, sd):
    scaler = StandardScaler().fit(column([mean - sd, mean + sd]))
    imputer = SimpleImputer(strategy="median").fit(column([median - 1, median, median + 5]))
    return scaler.transform(imputer.transform([[np.nan]])).item()


def code(count, total, prior, m):
    return np.mean([1] * int(total) + [0] * int(count - total) + [prior] * int(m))


def out_of_fold_codes(category, y, folds, smooth):
    """TargetEncoder's own `cv` takes a splitter only from scikit-learn 1.9."""
    encoder = TargetEncoder(smooth=smooth, target_type="continuous")
    return np.vstack(
        [
            encoder.fit(category[rest], y[rest]).transform(category[held])
            for rest, held in KFold(folds).split(y)
        ]
    )


def fit_count(outer, inner, settings):
    fits = 0
    for rest, _ in KFold(int(outer)).split(range(100)):
        fits += len([*product(range(int(settings)), KFold(int(inner)).split(rest)), "refit"])
    return fits


def best_of(m, gap):
    return np.mean([max(scores) for scores in product([50 - gap, 50 + gap], repeat=int(m))])


def left_out(n, m, y):
    """Builds targets with this mean, of which the first is y."""
    rest = optimize.brentq(lambda v: np.mean([y] + [v] * (int(n) - 1)) - m, -1e4, 1e4)
    return DummyRegressor().fit(np.zeros((int(n) - 1, 1)), [rest] * (int(n) - 1)).constant_.item()


def of_the_base_rate(metric, p):
    return metric([1, 0], [p, p], sample_weight=[p, 1 - p])


def larger_folds(size, k, extra):
    folds = KFold(int(k)).split(range(int(k * size + extra)))
    return sum(len(held) > size for _, held in folds)


CALCULATIONS = {
    "cv-fold-size": larger_folds,
    "cv-by-hand": lambda a, b: errors(DummyRegressor(), [a, a + 2, b, b + 4], 2).mean(),
    "cv-prepare": prepared,
    "cv-code": code,
    "cv-winner": best_of,
    "cv-fit-count": fit_count,
    "cv-pooling": lambda first, high, second, low: optimize.isotonic_regression(
        [high] * int(first) + [low] * int(second)
    ).x[0],
}

FORMULAS = {
    "cv-loo-mean": left_out,
    "cv-base-loss": lambda p: stats.bernoulli(p).entropy(),
    "cv-base-brier": lambda p: of_the_base_rate(metrics.brier_score_loss, float(p)),
}


def opening_figures():
    yield fixed(2, read("selection-leak", early=1)["Mean AUC"])


def out_of_fold_figures():
    pred = cross_val_predict(DummyRegressor(), column(Y), Y, cv=3)
    scores = errors(DummyRegressor(), Y, 3)
    for fold, (rest, held) in enumerate(KFold(3).split(Y)):
        yield plain(fold, Y[held], Y[rest], pred[held[0]], scores[fold])
    yield plain(scores.mean()) + fixed(2, Y.var())
    one_out = cross_val_predict(DummyRegressor(), column(Y), LABELS, cv=6)
    yield plain([metrics.roc_auc_score(LABELS, each) for each in (one_out, np.ones(6))])


def preprocess_figures():
    train, new = column([1, 3, np.nan, 9]), column([np.nan, 10])
    steps = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(train)
    yield plain(steps[0].statistics_, steps[1].mean_, steps[1].scale_)
    both = np.vstack([train, new])
    yield fractions(steps[0].transform(both).ravel(), steps.transform(both).ravel())
    shop, y = column([0, 1, 0, 2, 0, 1]), np.array([1, 0, 1, 1, 0, 0])
    naive = TargetEncoder(smooth=0).fit(shop, y).transform(shop)
    codes = out_of_fold_codes(shop, y, 3, smooth=2)
    for i in range(6):
        yield fractions(i // 2, y[i], naive[i], codes[i])


def nested_figures():
    yield plain(best_of(2, 10), 50)
    model, grid = DummyRegressor(constant=3), {"strategy": ["mean", "constant"]}

    def search(y, folds):
        return GridSearchCV(model, grid, cv=folds, scoring=SQUARED).fit(column(y), y)

    mean, constant = -search(Y, 3).cv_results_["mean_test_score"]
    yield plain(mean) + fixed(2, constant, constant)
    outer = []
    for rest, held in KFold(3).split(Y):
        inner = search(Y[rest], 2)
        outer.append(-inner.score(column(Y[held]), Y[held]))
        yield plain(Y[held], -inner.cv_results_["mean_test_score"], inner.predict([[0]]), outer[-1])
    yield fixed(2, np.mean(outer))


def reliability_figures():
    yield ["0.4", "2", *fixed(3, of_the_base_rate(metrics.log_loss, 0.5)), "0.1"]
    yield fixed(3, of_the_base_rate(metrics.log_loss, 0.1))
    yield plain(of_the_base_rate(metrics.brier_score_loss, 0.1))
    yield plain(P, LABELS)
    counts, edges = np.histogram(P, 4, (0, 1))
    points = zip(*calibration_curve(LABELS, P, n_bins=4, strategy="uniform")[::-1], strict=True)
    for i, count in enumerate(counts):
        yield plain(edges[i : i + 2], count, next(points) if count else [])
    yield plain(stats.binom(25, 0.5).std() / 25)
    fitted = optimize.isotonic_regression(LABELS).x
    yield fractions(fitted)
    yield fractions([metrics.roc_auc_score(LABELS, each) for each in (P, fitted)])


def review_figures():
    # The colleague's claim is an input. test_claims.py runs the script on noise.
    yield plain(60 * 4, 0.97)
    yield plain(metrics.roc_auc_score(LABELS, np.ones(6)))


FIGURES = {
    "validation": opening_figures,
    "out-of-fold": out_of_fold_figures,
    "preprocess": preprocess_figures,
    "nested": nested_figures,
    "reliability": reliability_figures,
    "review": review_figures,
}

TERMS = [
    ("out-of-fold prediction", "折外预测"),
    ("procedure", "流程"),
    ("stratified", "分层"),
    ("pool", "汇总"),
    ("preprocessing", "预处理"),
    ("imputation", "填补"),
    ("leakage", "信息泄漏"),
    ("target encoding", "目标编码"),
    ("prior", "先验"),
    ("tuning", "调参"),
    ("setting", "设置"),
    ("grid", "网格"),
    ("nested cross-validation", "嵌套交叉验证"),
    ("base rate", "基准比例"),
    ("Brier score", "Brier 分数"),
    ("bins", "分箱"),
    ("isotonic regression", "保序回归"),
]
