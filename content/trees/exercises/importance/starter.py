from collections.abc import Callable

import numpy as np

Predict = Callable[[np.ndarray], np.ndarray]


def permutation_importance(
    predict: Predict, X: np.ndarray, y: np.ndarray, orders: np.ndarray
) -> np.ndarray:
    # en: Return each feature's mean rise in mean squared error,
    # en: of shape (k,).
    # zh: 返回打乱每个特征后均方误差的平均上升量，形状为 (k,)。
    raise NotImplementedError


def partial_dependence(predict: Predict, X: np.ndarray, j: int, grid: np.ndarray) -> np.ndarray:
    # en: Return the mean prediction with column j set to each grid value.
    # zh: 把第 j 列依次设为 grid 中的每个值，返回各次的平均预测。
    raise NotImplementedError
