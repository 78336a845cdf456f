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
    # en: fit(X, y, setting) returns a function that predicts.
    # en: Return shape (n,).
    # zh: fit(X, y, setting) 返回一个做预测的函数。结果的形状为 (n,)。
    raise NotImplementedError
