from collections.abc import Callable

import numpy as np

from study.grading.sharing import borrow

fold_ids = borrow(__file__, "../out-of-fold/reference.py").fold_ids
out_of_fold = borrow(__file__, "../out-of-fold/reference.py").out_of_fold


def nested_predictions(
    fit: Callable[..., Callable[..., np.ndarray]],
    X: np.ndarray,
    y: np.ndarray,
    grid: list[object],
    outer: int,
    inner: int,
) -> np.ndarray:
    """Tuning and refitting make up one procedure, which is cross-validated like any other."""

    def tune_and_refit(X: np.ndarray, y: np.ndarray) -> Callable[..., np.ndarray]:
        ids = fold_ids(len(y), inner)

        def error(setting: object) -> float:
            squares = (y - out_of_fold(lambda X, y: fit(X, y, setting), X, y, ids)) ** 2
            return float(np.mean([squares[ids == fold].mean() for fold in range(inner)]))

        return fit(X, y, min(grid, key=error))

    return out_of_fold(tune_and_refit, X, y, fold_ids(len(y), outer))
