from collections.abc import Callable

import numpy as np

Predict = Callable[[np.ndarray], np.ndarray]


def with_column(X: np.ndarray, j: int, values: np.ndarray | float) -> np.ndarray:
    """A copy in floats, so that X stays as it is and an integer X truncates nothing."""
    changed = X.astype(float)
    changed[:, j] = values
    return changed


def permutation_importance(
    predict: Predict, X: np.ndarray, y: np.ndarray, orders: np.ndarray
) -> np.ndarray:
    """How much the error rises when one column at a time is parted from its rows."""

    def error(rows: np.ndarray) -> float:
        return float(np.mean((y - predict(rows)) ** 2))

    shuffled = [
        [error(with_column(X, j, X[order, j])) for j in range(X.shape[1])] for order in orders
    ]
    return np.mean(shuffled, axis=0) - error(X)


def partial_dependence(predict: Predict, X: np.ndarray, j: int, grid: np.ndarray) -> np.ndarray:
    """The mean prediction if every row had this value of feature j, and kept its others."""
    return np.array([np.mean(predict(with_column(X, j, value))) for value in grid])
