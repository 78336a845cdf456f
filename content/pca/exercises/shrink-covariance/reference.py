import numpy as np


def ledoit_wolf(X: np.ndarray) -> tuple[np.ndarray, float]:
    """Give up as much of the sample's pattern as noise alone would have supplied."""
    n, d = X.shape
    centred = X - X.mean(axis=0)
    S = centred.T @ centred / n
    plain = np.trace(S) / d * np.eye(d)
    pattern = np.sum((S - plain) ** 2)
    # S is the mean of the rows' outer products, and this is its squared standard error.
    noise = sum(np.sum((np.outer(x, x) - S) ** 2) for x in centred) / n**2
    shrinkage = float(min(noise / pattern, 1)) if pattern > 0 else 0.0
    return (1 - shrinkage) * S + shrinkage * plain, shrinkage
