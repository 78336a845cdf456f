import numpy as np

from study.grading.sharing import borrow

best_split = borrow(__file__, "../best-split/reference.py").best_split


def tree_predict(
    X: np.ndarray, y: np.ndarray, X_new: np.ndarray, depth: int, min_leaf: int
) -> np.ndarray:
    """A tree is a leaf, or a split with a smaller tree on each side.

    The new rows go down with the training rows, so the tree need never be stored.
    """
    pred = np.full(len(X_new), y.mean())
    feature, threshold = best_split(X, y, min_leaf) if depth > 0 else (-1, 0)
    if feature >= 0:
        left, new_left = X[:, feature] <= threshold, X_new[:, feature] <= threshold
        for rows, new in (left, new_left), (~left, ~new_left):
            pred[new] = tree_predict(X[rows], y[rows], X_new[new], depth - 1, min_leaf)
    return pred
