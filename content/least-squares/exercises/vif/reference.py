import numpy as np


def vif(X: np.ndarray) -> np.ndarray:
    """Each feature's variation, over the part of it that the other features cannot predict."""
    # Centring every column does the work of an intercept.
    centred = X - X.mean(axis=0)
    factors = []
    for j, feature in enumerate(centred.T):
        others = np.delete(centred, j, axis=1)
        slopes, *_ = np.linalg.lstsq(others, feature)
        residuals = feature - others @ slopes
        factors.append((feature @ feature) / (residuals @ residuals))
    return np.array(factors)
