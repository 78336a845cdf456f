import numpy as np

from study.grading.sharing import borrow

tree_predict = borrow(__file__, "../../../trees/exercises/grow-tree/reference.py").tree_predict


def boost(
    X: np.ndarray,
    y: np.ndarray,
    X_new: np.ndarray,
    rounds: int,
    rate: float,
    depth: int,
    min_leaf: int,
) -> np.ndarray:
    """Each tree is fitted to what is still wrong, and a share of it is added.

    The new rows are stacked under the training rows, so one call updates both.
    """
    n, rows = len(y), np.vstack([X, X_new])
    pred = np.full(len(rows), y.mean())
    for _ in range(rounds):
        pred += rate * tree_predict(X, y - pred[:n], rows, depth, min_leaf)
    return pred[n:]
