from collections.abc import Callable

import numpy as np


def fold_ids(n: int, k: int) -> np.ndarray:
    # en: Return each row's fold, from 0 to k - 1, of shape (n,).
    # zh: 返回每个样本所在的折（0 到 k - 1），形状为 (n,)。
    raise NotImplementedError


def out_of_fold(
    fit: Callable[..., Callable[..., np.ndarray]], X: np.ndarray, y: np.ndarray, ids: np.ndarray
) -> np.ndarray:
    # en: fit(X, y) returns a function that predicts. Return shape (n,).
    # zh: fit(X, y) 返回一个做预测的函数。结果的形状为 (n,)。
    raise NotImplementedError
