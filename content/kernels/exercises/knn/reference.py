import numpy as np


def knn_proba(X: np.ndarray, y: np.ndarray, X_new: np.ndarray, k: int) -> np.ndarray:
    """Squaring keeps the order of the distances, and a stable sort keeps the order of ties."""
    squared = np.sum((X_new[:, None, :] - X[None, :, :]) ** 2, axis=2)
    nearest = np.argsort(squared, axis=1, kind="stable")[:, :k]
    return np.asarray(y[nearest].mean(axis=1))
