import numpy as np


def soft_threshold(a: float | np.ndarray, t: float) -> float | np.ndarray:
    """Take t off the size, but no more than there is, and keep the sign."""
    return np.sign(a) * np.maximum(np.abs(a) - t, 0)


def lasso_cd(X: np.ndarray, y: np.ndarray, lam: float, sweeps: int) -> tuple[float, np.ndarray]:
    """Each slope in turn is a one-feature lasso, fitted to what the others leave over."""
    n, k = X.shape
    Xc, residuals = X - X.mean(axis=0), y - y.mean()
    w = np.zeros(k)
    for _ in range(sweeps):
        for j, x in enumerate(Xc.T):
            partial = residuals + w[j] * x
            w[j] = soft_threshold(x @ partial / n, lam) / (x @ x / n)
            residuals = partial - w[j] * x
    return float(np.mean(y - X @ w)), w
