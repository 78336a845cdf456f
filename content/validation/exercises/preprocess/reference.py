import numpy as np


def prepare(X_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Every statistic is learnt from the training rows, and only applied to the new ones."""
    median = np.nanmedian(X_train, axis=0)
    train = np.where(np.isnan(X_train), median, X_train)
    new = np.where(np.isnan(X_new), median, X_new)
    # Rounding can leave a constant column a tiny standard deviation, but its range is exactly 0.
    scale = np.where(np.ptp(train, axis=0) == 0, 1, train.std(axis=0))
    return (new - train.mean(axis=0)) / scale


def target_encode(
    category: np.ndarray, y: np.ndarray, ids: np.ndarray, smooth: float
) -> np.ndarray:
    """The category's mean in the other folds, with `smooth` imaginary rows at those folds' mean."""
    code = np.empty(len(y))
    for i in range(len(y)):
        outside = ids != ids[i]
        prior = y[outside].mean()
        alike = y[outside & (category == category[i])]
        code[i] = (alike.sum() + smooth * prior) / (len(alike) + smooth) if len(alike) else prior
    return code
