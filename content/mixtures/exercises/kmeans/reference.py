import numpy as np


def nearest(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The index of each row's nearest centre. Of equal distances, argmin takes the first."""
    return ((X[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)


def kmeans(X: np.ndarray, centres: np.ndarray, steps: int) -> tuple[np.ndarray, np.ndarray]:
    """Takes turns: the best labels for these centres, then the best centres for those labels."""
    centres = centres.astype(float)  # A copy, and one that can hold a mean.
    for _ in range(steps):
        labels = nearest(X, centres)
        for cluster in np.unique(labels):  # An empty cluster is not among these, so it stays.
            centres[cluster] = X[labels == cluster].mean(axis=0)
    return centres, nearest(X, centres)
