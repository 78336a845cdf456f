import numpy as np


def lam_max(X: np.ndarray, y: np.ndarray) -> float:
    """Every slope stays at 0 as long as no covariance with y gets past the threshold."""
    covariances = (X - X.mean(axis=0)).T @ (y - y.mean()) / len(y)
    return float(np.abs(covariances).max())


def one_se(lams: np.ndarray, errors: np.ndarray) -> float:
    """The strongest penalty whose mean error is within a standard error of the best."""
    means = errors.mean(axis=1)
    best = errors[means.argmin()]
    standard_error = best.std(ddof=1) / np.sqrt(len(best))
    return float(lams[means <= means.min() + standard_error].max())
