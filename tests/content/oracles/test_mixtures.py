import numpy as np
import pytest
from scipy.cluster.vq import kmeans2, vq
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB

X = np.array([[0.0], [0], [2], [2], [4], [6]])


def test_lda(agrees):
    def oracle(X, y):
        model = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
        return model.intercept_[0], model.coef_[0]

    agrees("lda", "lda", oracle)


def test_naive_bayes(agrees):
    def oracle(X, y, X_new):
        return GaussianNB(var_smoothing=0).fit(X, y).predict_log_proba(X_new)

    agrees("naive-bayes", "nb_log_proba", oracle)
    agrees("naive-bayes", "nb_log_proba", oracle, (X, np.array([7, 7, 7, 7, -2, -2]), 100 * X))


def test_kmeans(agrees):
    def oracle(X, centres, steps):
        model = KMeans(len(centres), init=centres, n_init=1, max_iter=steps, tol=0).fit(X)
        return model.cluster_centers_, model.labels_

    agrees("kmeans", "kmeans", oracle)


@pytest.mark.filterwarnings("ignore:One of the clusters is empty")
def test_kmeans_keeps_an_empty_clusters_centre_as_scipy_does(agrees):
    def oracle(X, centres, steps):
        moved, _ = kmeans2(X, centres, steps, minit="matrix")
        return moved, vq(X, moved)[0]

    agrees("kmeans", "kmeans", oracle, (X, np.array([[1.0], [50], [5]]), 2), (X, X[:3], 3))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_em_step(agrees):
    def oracle(X, weights, means, covs, reg):
        start = {"weights_init": weights, "means_init": means}
        model = GaussianMixture(
            len(weights), max_iter=1, reg_covar=reg, precisions_init=np.linalg.inv(covs), **start
        ).fit(X)
        return model.weights_, model.means_, model.covariances_

    agrees("em-step", "em_step", oracle)
    far = np.vstack([X, [[80]]]), np.array([0.3, 0.7]), X[3:5], np.ones((2, 1, 1)), 0.0
    agrees("em-step", "em_step", oracle, far)
