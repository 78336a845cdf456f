import numpy as np


def r_squared(y: np.ndarray, pred: np.ndarray, baseline: np.ndarray) -> float:
    """The share of the baseline's squared error that pred removes. Below 0, pred adds to it."""
    error = np.sum((y - pred) ** 2)
    baseline_error = np.sum((y - baseline) ** 2)
    return float(1 - error / baseline_error)
