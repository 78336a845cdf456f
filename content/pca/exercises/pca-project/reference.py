import numpy as np


def reconstruct(X_train: np.ndarray, X_new: np.ndarray, k: int) -> np.ndarray:
    """The training rows fix the origin and the axes. New rows are only measured against them."""
    mean = X_train.mean(axis=0)
    _, _, Vt = np.linalg.svd(X_train - mean, full_matrices=False)
    components = Vt[:k]
    scores = (X_new - mean) @ components.T
    return mean + scores @ components
