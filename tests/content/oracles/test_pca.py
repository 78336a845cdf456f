import numpy as np
from scipy.optimize import minimize
from sklearn.covariance import ledoit_wolf
from sklearn.decomposition import PCA

WIDE = np.random.default_rng(0).normal(size=(4, 6))


def test_pca(agrees):
    def oracle(X, k):
        fit = PCA(k, svd_solver="full").fit(X)
        return fit.components_, fit.explained_variance_

    agrees("pca-fit", "pca", oracle)
    agrees("pca-fit", "pca", oracle, (WIDE, 3), (WIDE.T, 4))


def test_reconstruct(agrees):
    def oracle(X_train, X_new, k):
        fit = PCA(k, svd_solver="full").fit(X_train)
        return fit.inverse_transform(fit.transform(X_new))

    agrees("pca-project", "reconstruct", oracle)
    agrees("pca-project", "reconstruct", oracle, (WIDE[:3], WIDE[3:], 2))


def test_ledoit_wolf(agrees):
    capped = np.array([[6.0, 2], [0, 2], [3, 6], [3, -2]])
    agrees("shrink-covariance", "ledoit_wolf", ledoit_wolf)
    agrees("shrink-covariance", "ledoit_wolf", ledoit_wolf, (WIDE,), (WIDE[:, :1],), (capped,))


def test_min_variance(agrees):
    def oracle(cov):
        return minimize(
            lambda w: w @ cov @ w,
            np.ones(len(cov)) / len(cov),
            jac=lambda w: 2 * cov @ w,
            constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
            tol=1e-15,
        ).x

    agrees("minimum-variance", "min_variance", oracle, tolerance=1e-6)
