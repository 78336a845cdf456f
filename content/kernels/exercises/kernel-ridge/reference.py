import numpy as np


def rbf(A: np.ndarray, B: np.ndarray, gamma: float) -> np.ndarray:
    """1 for equal points, falling towards 0 as they move apart."""
    squared = np.sum((A[:, None, :] - B[None, :, :]) ** 2, axis=2)
    return np.asarray(np.exp(-gamma * squared))


def kernel_ridge(
    X: np.ndarray, y: np.ndarray, X_new: np.ndarray, gamma: float, lam: float
) -> np.ndarray:
    """One bump on each training row. The factor n is there because the loss is a mean."""
    n = len(X)
    heights = np.linalg.solve(rbf(X, X, gamma) + n * lam * np.eye(n), y)
    return np.asarray(rbf(X_new, X, gamma) @ heights)
