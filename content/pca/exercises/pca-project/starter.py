import numpy as np


def reconstruct(X_train: np.ndarray, X_new: np.ndarray, k: int) -> np.ndarray:
    # en: Return X_new as rebuilt from k components of X_train,
    # en: in the same shape.
    # zh: 用 X_train 的 k 个主成分重构 X_new，返回的形状与 X_new 相同。
    raise NotImplementedError
