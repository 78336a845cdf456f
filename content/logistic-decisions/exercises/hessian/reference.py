import numpy as np


def logistic_hessian(Z: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The Hessian of the mean loss: Zᵀ W Z / n, with p(1 - p) on the diagonal of W."""
    p = np.exp(-np.logaddexp(0, -(Z @ theta)))
    return (Z.T * (p * (1 - p))) @ Z / len(Z)
