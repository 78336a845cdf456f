import numpy as np


def newton_stump(
    x: np.ndarray, grad: np.ndarray, hess: np.ndarray, lam: float
) -> tuple[float, float, float]:
    # en: Return the best threshold, then the left and right leaves' values.
    # zh: 依次返回最优阈值、左叶子的值和右叶子的值。
    raise NotImplementedError
