import numpy as np


def lda(X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """With one covariance for both classes, the squares cancel and the log odds are linear."""
    means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
    within = X - means[y]
    pooled = within.T @ within / len(X)
    w = np.linalg.solve(pooled, means[1] - means[0])
    # Halfway between the means the densities are equal, and only the priors count.
    midpoint, prior = means.mean(axis=0), y.mean()
    return float(np.log(prior / (1 - prior)) - midpoint @ w), w
