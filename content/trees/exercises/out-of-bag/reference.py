import numpy as np


def oob_predict(pred: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """Each row's mean prediction from the trees that never saw it, or nan if they all did."""
    unseen = np.ones(pred.shape, dtype=bool)
    for tree, rows in enumerate(samples):
        unseen[tree, rows] = False
    totals, counts = np.sum(pred, axis=0, where=unseen), unseen.sum(axis=0)
    return np.where(counts > 0, totals / np.maximum(counts, 1), np.nan)
