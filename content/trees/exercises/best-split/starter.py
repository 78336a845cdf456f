import numpy as np


def best_split(X: np.ndarray, y: np.ndarray, min_leaf: int) -> tuple[int, float]:
    # en: X is (n, k). Return (feature, threshold), or (-1, 0) for no split.
    # zh: X 的形状是 (n, k)。返回 (特征编号, 阈值)；不切分时返回 (-1, 0)。
    raise NotImplementedError
