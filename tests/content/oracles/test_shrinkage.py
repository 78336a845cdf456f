import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import Lasso, Ridge, RidgeCV, lasso_path


def fitted(model, X, y):
    model.fit(X, y)
    return model.intercept_, model.coef_


def test_ridge_fit(agrees):
    agrees("ridge-fit", "ridge_fit", lambda X, y, lam: fitted(Ridge(len(y) * lam), X, y))


def test_soft_threshold(agrees):
    def minimum(a, t):
        return optimize.brent(lambda w: (w - a) ** 2 / 2 + t * abs(w), tol=1e-12)

    agrees("lasso", "soft_threshold", np.vectorize(minimum), tolerance=1e-6)


def test_lasso_at_convergence(agrees):
    def oracle(X, y, lam, sweeps):
        return fitted(Lasso(lam, tol=1e-12, max_iter=10_000), X, y)

    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 5)) * [1, 2, 0.5, 3, 1] + rng.normal(2, size=(30, 1))
    y = X @ [1, -1, 0, 0.5, 0] + rng.normal(size=30)
    agrees("lasso", "lasso_cd", oracle, *((X, y, lam, 300) for lam in (0.05, 0.5, 2.0, 50.0)))


@pytest.mark.filterwarnings("ignore:Objective did not converge")
def test_lasso_sweep_by_sweep(agrees):
    def oracle(X, y, lam, sweeps):
        plain = {"max_iter": sweeps, "tol": 0, "do_screening": False}
        w = lasso_path(X - X.mean(axis=0), y - y.mean(), alphas=[lam], **plain)[1][:, 0]
        return np.mean(y - X @ w), w

    agrees("lasso", "lasso_cd", oracle)


def test_ridge_loo(agrees):
    def oracle(X, y, lams):
        return RidgeCV(len(y) * lams, store_cv_results=True).fit(X, y).cv_results_.mean(axis=0)

    agrees("ridge-loo", "ridge_loo_mse", oracle)


def test_lam_max(agrees):
    def oracle(X, y):
        return lasso_path(X - X.mean(axis=0), y - y.mean(), alphas=2, eps=0.5)[0][0]

    agrees("choose-penalty", "lam_max", oracle)


def test_one_se(agrees):
    def oracle(lams, errors):
        best = min(errors, key=sum)
        limit = best.mean() + stats.sem(best)
        return max(lam for lam, row in zip(lams, errors, strict=True) if row.mean() <= limit)

    agrees("choose-penalty", "one_se", oracle)
    errors = np.array([[2.0, 5, 5, 6], [1, 5, 5, 5], [3, 5, 5, 6], [4, 6, 6, 6]])
    agrees("choose-penalty", "one_se", lambda *_: 0.4, (np.array([0.1, 0.2, 0.4, 0.8]), errors))
