import numpy as np


def ridge_loo_mse(X: np.ndarray, y: np.ndarray, lams: np.ndarray) -> np.ndarray:
    """Ridge's fitted values are linear in y, so e / (1 - h) works with ridge's own leverages."""
    n, k = X.shape
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    errors = []
    for lam in lams:
        to_slopes = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(k), Xc.T)
        residuals = yc - Xc @ (to_slopes @ yc)
        leverages = 1 / n + np.sum(Xc * to_slopes.T, axis=1)
        errors.append(np.mean((residuals / (1 - leverages)) ** 2))
    return np.array(errors)
