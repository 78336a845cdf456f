import numpy as np


def ridge_fit(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[float, np.ndarray]:
    """Centring removes the intercept, so that the penalty falls on the slopes alone."""
    n, k = X.shape
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    w = np.linalg.solve(Xc.T @ Xc + n * lam * np.eye(k), Xc.T @ yc)
    return float(y.mean() - X.mean(axis=0) @ w), w
