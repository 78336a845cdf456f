import numpy as np

from study.grading.sharing import borrow

best_split = borrow(__file__, "../../../trees/exercises/best-split/reference.py").best_split


def boost_logits(
    X: np.ndarray, y: np.ndarray, X_new: np.ndarray, rounds: int, rate: float, min_leaf: int
) -> np.ndarray:
    """The gradient chooses each split, and a Newton step sets each leaf.

    The new rows are stacked under the training rows, so one step updates both.
    """
    n, rows = len(y), np.vstack([X, X_new])
    z = np.full(len(rows), np.log(y.mean() / (1 - y.mean())))
    for _ in range(rounds):
        p = 1 / (1 + np.exp(-z[:n]))
        residuals, curvatures = y - p, p * (1 - p)
        feature, threshold = best_split(X, residuals, min_leaf)
        if feature < 0:
            break  # No single step for all the rows can improve on the start.
        left = rows[:, feature] <= threshold
        for leaf in left, ~left:
            z[leaf] += rate * residuals[leaf[:n]].sum() / curvatures[leaf[:n]].sum()
    return z[n:]
