from collections.abc import Callable

import numpy as np


def fold_ids(n: int, k: int) -> np.ndarray:
    """Blocks of neighbouring rows. The first folds take one each of the rows left over."""
    folds = np.arange(k)
    return np.repeat(folds, n // k + (folds < n % k))


def out_of_fold(
    fit: Callable[..., Callable[..., np.ndarray]], X: np.ndarray, y: np.ndarray, ids: np.ndarray
) -> np.ndarray:
    """Each fold is predicted by a fresh model, which has seen every row but that fold's."""
    pred = np.empty(len(y))
    for fold in np.unique(ids):
        held = ids == fold
        predict = fit(X[~held], y[~held])
        pred[held] = predict(X[held])
    return pred
