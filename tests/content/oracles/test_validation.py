import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.calibration import calibration_curve
from sklearn.impute import SimpleImputer
from sklearn.isotonic import IsotonicRegression
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder


class Fitted(RegressorMixin, BaseEstimator):
    """An exercise's `fit` as an estimator."""

    def __init__(self, learn, settings=()):
        self.learn, self.settings = learn, settings

    def fit(self, X, y):
        self.predictor_ = self.learn(X, y, *self.settings)
        return self

    def predict(self, X):
        return self.predictor_(X)


def test_out_of_fold(agrees):
    def ids(n, k):
        folds = enumerate(KFold(k).split(range(n)))
        return np.concatenate([np.full(len(held), fold) for fold, (_, held) in folds])

    def predictions(fit, X, y, ids):
        return cross_val_predict(Fitted(fit), X, y, groups=ids, cv=LeaveOneGroupOut())

    agrees("out-of-fold", "fold_ids", ids)
    agrees("out-of-fold", "out_of_fold", predictions)


def test_prepare(agrees):
    def oracle(X_train, X_new):
        steps = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
        return steps.fit(X_train).transform(X_new)

    agrees("preprocess", "prepare", oracle)
    agrees("preprocess", "prepare", oracle, (np.full((7, 1), 0.1), np.array([[2], [np.nan]])))


def test_target_encode(agrees):
    def oracle(category, y, ids, smooth):
        encoder, folds = TargetEncoder(target_type="continuous", smooth=smooth), LeaveOneGroupOut()
        X, code = category[:, None], np.empty(len(y))
        for rest, held in folds.split(y, groups=ids):
            code[held] = encoder.fit(X[rest], y[rest]).transform(X[held]).ravel()
        return code

    agrees("preprocess", "target_encode", oracle)
    loner = np.array([0, 1, 0, 2, 0, 1]), np.arange(6.0), np.arange(6) // 2
    agrees("preprocess", "target_encode", oracle, (*loner, 2.0), (*loner, 0.0))


def test_nested(agrees):
    def oracle(fit, X, y, grid, outer, inner):
        settings = {"settings": [(setting,) for setting in grid]}
        search = GridSearchCV(Fitted(fit), settings, cv=inner, scoring="neg_mean_squared_error")
        return cross_val_predict(search, X, y, cv=outer)

    def constant(X, y, setting):
        return lambda rows: np.full(len(rows), setting)

    agrees("nested", "nested_predictions", oracle)
    X, y = np.zeros((11, 1)), np.arange(11.0) ** 2
    tie, unequal = (constant, X, 0 * y, [1, -1], 3, 2), (constant, X, y, [*range(15, 60, 3)], 2, 4)
    agrees("nested", "nested_predictions", oracle, tie, unequal)


def test_reliability(agrees):
    def oracle(y, p, bins):
        return calibration_curve(y, p, n_bins=bins, strategy="uniform")

    agrees("reliability", "reliability", oracle)
    on_edges = np.array([0, 1, 1, 0, 1]), np.array([0, 0.25, 0.3, 0.5, 1]), 4
    agrees("reliability", "reliability", oracle, on_edges)
    agrees("reliability", "isotonic", IsotonicRegression().fit_transform)
