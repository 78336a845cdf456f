import numpy as np


def knn_proba(X: np.ndarray, y: np.ndarray, X_new: np.ndarray, k: int) -> np.ndarray:
    # en: For each row of X_new,
    # en: return the share of 1s among its k nearest rows of X.
    # zh: 对 X_new 的每一行，返回 X 中离它最近的 k 行里标签为 1 的比例。
    raise NotImplementedError
