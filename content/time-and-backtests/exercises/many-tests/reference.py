import numpy as np


def holm(p: np.ndarray) -> np.ndarray:
    """From the smallest up: multiply by the number of tests still left, and never fall."""
    order = np.argsort(p)
    tests_left = np.arange(len(p), 0, -1)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * tests_left)
    return np.minimum(adjusted, 1)


def benjamini_hochberg(p: np.ndarray) -> np.ndarray:
    """From the largest down: divide by the share of tests this small, and never rise."""
    order = np.argsort(p)[::-1]
    share = np.arange(len(p), 0, -1) / len(p)
    adjusted = np.empty(len(p))
    # The largest p-value stays as it is, so nothing can exceed 1.
    adjusted[order] = np.minimum.accumulate(p[order] / share)
    return adjusted
