import numpy as np


def sandwich(Z: np.ndarray, pushes: np.ndarray) -> np.ndarray:
    """Each row of `pushes` is one independent push on the fit, so their variances add."""
    bread = np.linalg.inv(Z.T @ Z)
    return bread @ (pushes.T @ pushes) @ bread


def hc1_cov(Z: np.ndarray, resid: np.ndarray) -> np.ndarray:
    """Every row pushes on its own."""
    n, d = Z.shape
    return n / (n - d) * sandwich(Z, Z * resid[:, None])


def cluster_cov(Z: np.ndarray, resid: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The rows of a group push together, so they are added up before they are squared."""
    n, d = Z.shape
    pushes = Z * resid[:, None]
    totals = np.array([pushes[groups == label].sum(axis=0) for label in np.unique(groups)])
    G = len(totals)
    return G / (G - 1) * (n - 1) / (n - d) * sandwich(Z, totals)
