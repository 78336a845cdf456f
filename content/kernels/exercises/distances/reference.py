import numpy as np


def sq_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Subtracting first keeps the numbers small, and a sum of squares cannot be negative."""
    differences = A[:, None, :] - B[None, :, :]
    return np.asarray(np.sum(differences**2, axis=2))
