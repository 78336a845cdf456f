import numpy as np


def nb_log_proba(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Adds each feature's log density to the class's log prior, and never leaves the logs."""
    scores = []
    for label in np.unique(y):
        rows = X[y == label]
        mean, variance = rows.mean(axis=0), rows.var(axis=0)
        log_density = -(np.log(2 * np.pi * variance) + (X_new - mean) ** 2 / variance) / 2
        scores.append(np.log(len(rows) / len(X)) + log_density.sum(axis=1))
    joint = np.column_stack(scores)
    # With each row's largest score at 0, the sum of the exponentials is at least 1.
    shifted = joint - joint.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
