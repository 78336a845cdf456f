import numpy as np


def best_split(X: np.ndarray, y: np.ndarray, min_leaf: int) -> tuple[int, float]:
    """The feature and threshold that remove the most squared error, or (-1, 0) if there is none.

    A split's gain needs only each side's size and mean, which a running sum gives for every cut.
    """
    best, best_gain = (-1, 0.0), -np.inf
    if np.all(y == y[0]):
        return best
    n = len(y)
    for feature, column in enumerate(X.T):
        order = np.argsort(column)
        x, sums = column[order], np.cumsum(y[order])
        for left in range(min_leaf, n - min_leaf + 1):
            right = n - left
            gap = sums[left - 1] / left - (sums[-1] - sums[left - 1]) / right
            gain = left * right / n * gap**2
            # No threshold parts equal values, and a tie stays with the earlier candidate.
            if x[left - 1] < x[left] and gain > best_gain + 1e-9:
                best, best_gain = (feature, float(x[left - 1] + x[left]) / 2), gain
    return best
