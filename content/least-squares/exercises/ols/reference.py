import numpy as np


def ols(Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The shortest theta for which Z @ theta is the projection of y onto the columns of Z."""
    # Unlike the textbook formula, lstsq needs no inverse of ZᵀZ, which may not exist.
    theta, *_ = np.linalg.lstsq(Z, y)
    return theta
