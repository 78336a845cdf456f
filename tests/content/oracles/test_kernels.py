"""The references of the chapter on neighbours and kernels, against SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import hinge_loss
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from study.grading.sharing import borrow

hinge = borrow(__file__, "../../../content/kernels/exercises/hinge/reference.py").hinge_loss_grad


def test_distances(agrees):
    def oracle(A, B):
        return cdist(A, B, "sqeuclidean")

    far = 1e6 + np.random.default_rng(0).normal(size=(2, 9, 3))
    agrees("distances", "sq_distances", oracle)
    agrees("distances", "sq_distances", oracle, tuple(far))


def test_knn(agrees):
    def oracle(X, y, X_new, k):
        return KNeighborsClassifier(k, algorithm="brute").fit(X, y).predict_proba(X_new)[:, 1]

    agrees("knn", "knn_proba", oracle)


def test_the_earlier_row_wins_a_tie(agrees):
    X, y = np.tile([[1.0], [-1]], (20, 1)), (np.arange(40) < 3).astype(int)
    cases = [(X, y, np.zeros((1, 1)), k) for k in (1, 3, 4, 30)]
    agrees("knn", "knn_proba", lambda X, y, X_new, k: [min(k, 3) / k], *cases)


def test_kernel_ridge(agrees):
    def oracle(X, y, X_new, gamma, lam):
        return KernelRidge(alpha=len(X) * lam, kernel="rbf", gamma=gamma).fit(X, y).predict(X_new)

    agrees("kernel-ridge", "rbf", rbf_kernel)
    agrees("kernel-ridge", "kernel_ridge", oracle)


def test_hinge(agrees):
    def oracle(Z, y, theta, lam):
        def loss(theta):
            return hinge_loss(y, Z @ theta) + lam / 2 * theta[1:] @ theta[1:]

        return loss(theta), approx_fprime(theta, loss, 1e-7)

    agrees("hinge", "hinge_loss_grad", oracle, tolerance=1e-6)


def test_descending_the_hinge_reaches_the_minimum_that_svc_finds():
    rng, lam = np.random.default_rng(0), 0.1
    y = (np.arange(40) < 15).astype(int)
    Z = np.column_stack([np.ones(40), rng.normal(size=(40, 2)) + y[:, None]])
    svc = SVC(kernel="linear", C=1 / (len(y) * lam), tol=1e-8).fit(Z[:, 1:], y)
    least, _ = hinge(Z, y, np.r_[svc.intercept_, svc.coef_[0]], lam)
    theta, losses = np.zeros(3), []
    for step in range(3000):
        loss, grad = hinge(Z, y, theta, lam)
        theta = theta - 0.997**step * grad
        losses.append(loss)
    assert min(losses) == pytest.approx(least, abs=1e-5)
