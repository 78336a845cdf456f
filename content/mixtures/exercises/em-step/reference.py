import numpy as np


def log_density(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """The log of the normal density at each row."""
    centred = X - mean
    distances = np.sum(centred * np.linalg.solve(cov, centred.T).T, axis=1)
    return -(distances + np.linalg.slogdet(2 * np.pi * cov)[1]) / 2


def em_step(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray, reg: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Shares each row among the components by Bayes' rule, then refits each to its shares."""
    densities = [log_density(X, mean, cov) for mean, cov in zip(means, covs, strict=True)]
    scores = np.log(weights) + np.column_stack(densities)
    # With each row's largest score at 0, even a distant row has something to divide by.
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)

    counts = shares.sum(axis=0)
    new_means = shares.T @ X / counts[:, None]
    new_covs = []
    for share, count, mean in zip(shares.T, counts, new_means, strict=True):
        centred = X - mean
        new_covs.append((share * centred.T) @ centred / count + reg * np.eye(X.shape[1]))
    return counts / len(X), new_means, np.array(new_covs)
