import numpy as np


def kmeans(X: np.ndarray, centres: np.ndarray, steps: int) -> tuple[np.ndarray, np.ndarray]:
    # en: X is (n, k) and centres is (K, k).
    # en: Return the final centres, and each row's nearest.
    # zh: X 的形状是 (n, k)，centres 是 (K, k)。
    # zh: 返回最终的中心，以及每一行最近的中心的编号。
    raise NotImplementedError
