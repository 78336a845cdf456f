from collections.abc import Callable
from functools import partial

import numpy as np

Predictor = Callable[[np.ndarray], np.ndarray]


def fit_best(X: np.ndarray, y: np.ndarray, kept: int) -> Predictor:
    # en: Least squares on the columns that correlate most with y.
    # zh: 只用与 y 相关性最强的几列做最小二乘。
    mean = X.mean(axis=0)
    centred = X - mean
    strength = np.abs(y @ centred) / np.linalg.norm(centred, axis=0)
    best = np.argsort(-strength)[:kept]
    w = np.linalg.lstsq(centred[:, best], y)[0]
    return lambda rows: y.mean() + (rows - mean)[:, best] @ w


def held_out_errors(fit: Callable[..., Predictor], X: np.ndarray, y: np.ndarray) -> np.ndarray:
    folds = np.arange(len(y)) % 5
    errors = np.empty(len(y))
    for fold in range(5):
        held = folds == fold
        errors[held] = y[held] - fit(X[~held], y[~held])(X[held])
    return errors


def fit_tuned(X: np.ndarray, y: np.ndarray) -> Predictor:
    fits = [partial(fit_best, kept=kept) for kept in (3, 6, 12)]
    best = min(fits, key=lambda fit: np.mean(held_out_errors(fit, X, y) ** 2))
    return best(X, y)


def forecast(
    X: np.ndarray, y: np.ndarray, X_new: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    # en: Each fold chooses anew both how many columns to keep and which.
    # zh: 保留几列、保留哪几列，都在每一折里重新选择。
    errors = held_out_errors(fit_tuned, X, y)
    margin = np.quantile(np.abs(errors), 0.9)
    pred = fit_tuned(X, y)(X_new)
    return pred, pred - margin, pred + margin, np.sqrt(np.mean(errors**2))
