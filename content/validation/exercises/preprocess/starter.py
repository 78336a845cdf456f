import numpy as np


def prepare(X_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    # en: Return X_new, filled and scaled with X_train's statistics.
    # zh: 用 X_train 的统计量填补、缩放 X_new，返回结果。
    raise NotImplementedError


def target_encode(
    category: np.ndarray, y: np.ndarray, ids: np.ndarray, smooth: float
) -> np.ndarray:
    # en: Return each row's code from the other folds, of shape (n,).
    # zh: 用其他各折算出每个样本的编码，形状为 (n,)。
    raise NotImplementedError
